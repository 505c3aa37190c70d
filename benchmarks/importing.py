"""Import time and memory, as the input grows tenfold.

Each import is the real command in a child process. Its CPU time is compared, less that of importing a
single page, so that starting Python does not flatter the ratio. The inputs are deleted afterwards.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MB = 1_000_000
MAX_RATIO = 12
MAX_MEMORY = 300
_chance = random.Random(1)
WORDS = ["".join(_chance.choices("etaoinshrdlucmfw", k=_chance.randint(2, 10))) for _ in range(20_000)]
SENTENCES = [" ".join(_chance.choices(WORDS, k=18)).capitalize() + "." for _ in range(5000)]


def paragraphs(number, count=24):
    chance = random.Random(number)
    return [" ".join(chance.choices(SENTENCES, k=6)) for _ in range(count)]


def html(number):
    return f"<html><title>Page {number}</title><p>{'</p><p>'.join(paragraphs(number))}</p></html>"


def warc_record(number):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{html(number)}"
    head = (
        f"WARC-Type: response\r\nWARC-Target-URI: https://site.test/{number}\r\nContent-Length: {len(block)}"
    )
    return f"WARC/1.1\r\n{head}\r\n\r\n{block}\r\n\r\n"


def har_entry(number):
    request = {"method": "GET", "url": f"https://site.test/{number}"}
    response = {"status": 200, "content": {"mimeType": "text/html", "text": html(number)}}
    return "," * bool(number) + json.dumps({"request": request, "response": response})


def dump_page(number):
    """Each section has a heading, links, templates and a reference."""
    text = "\n".join(
        f"== Part {part} ==\n{prose} [[Page {part}|A link]] and [[Other]] are {{{{convert|{part + 3}|m|ft}}}}"
        f" apart.&lt;ref&gt;{{{{cite web|title=Source {part}|url=https://a.test/}}}}&lt;/ref&gt;"
        for part, prose in enumerate(paragraphs(number))
    )
    return f"<page><title>Page {number}</title><ns>0</ns><revision><text>{text}</text></revision></page>\n"


FORMATS = {
    "WARC": ("", warc_record, ""),
    "dump": ("<mediawiki><siteinfo><base>https://w.test/</base></siteinfo>", dump_page, "</mediawiki>"),
    "HAR": ('{"log": {"entries": [', har_entry, "]}}"),
}


class Cost(NamedTuple):
    seconds: float
    memory: float


def measure(name, size, folder):
    start, record, end = FORMATS[name]
    source, world, count = folder / "input", folder / "world", 0
    with source.open("w") as file:
        written = file.write(start)
        while not count or written < size:
            written += file.write(record(count))
            count += 1
        file.write(end)
    command = [sys.executable, "-m", "fictionet", "import", source, "--into", world, "--json"]
    environment = {**os.environ, "FICTIONET_CACHE": str(folder / "cache")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as child:
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    assert json.loads(output)["files"][0]["taken"] == {"page": count}
    shutil.rmtree(world)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, peak / MB)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="30 MB instead of 1 GB")
    parser.add_argument("--format", choices=FORMATS, action="append", help="only this format")
    options = parser.parse_args()
    size = 30 * MB if options.quick else 1000 * MB
    print("| measure | target | result |\n|---|---|---|")
    for name in options.format or FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            idle, small, large = (measure(name, each, Path(folder)) for each in (0, size // 10, size))
        less, more = small.seconds - idle.seconds, large.seconds - idle.seconds
        times = f"{more / less:.1f} times ({more:.1f} s against {less:.1f} s)"
        print(
            f"| {name}: CPU time, {size // MB:,} MB against a tenth | at most {MAX_RATIO} times | {times} |"
        )
        memory = f"{large.memory:.0f} MB ({small.memory:.0f} MB for a tenth)"
        print(f"| {name}: peak memory, {size // MB:,} MB | under {MAX_MEMORY} MB | {memory} |", flush=True)


if __name__ == "__main__":
    main()
