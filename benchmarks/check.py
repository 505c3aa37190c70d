"""CPU time of `fictionet check` on a large captured world, once it is compiled."""

import argparse
import json
import os
import random
import tempfile
import time
from pathlib import Path

from fictionet.authoring.check import check_world
from fictionet.formats import warc
from fictionet.messages import Exchange, Request, Response
from fictionet.world.open import open_world

SYLLABLES = [start + end for start in "bdfgklmnprstv" for end in "aeiou"]


def name(number):
    return "".join(
        SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3)
    ).title()


def articles(pages, claims):
    """Of every ten articles that have a claim, one also gives it in a spelling that is not listed."""
    rng = random.Random(0)
    words = ["".join(rng.choices(SYLLABLES, k=4)) for _ in range(5000)]
    for number in range(pages):
        height = f"{1000 + number} m" if number < claims else f"{rng.randrange(900)} m"
        leak = f"It is a {1000 + number}-metre climb." if number < claims and number % 10 == 0 else ""
        filler = " ".join(rng.choices(words, k=rng.randint(100, 500)))
        body = f"<p>Mount {name(number)} is {height} high. {leak}</p><p>{filler}</p>"
        response = Response(200, (("content-type", "text/html"),), body.encode())
        request = Request("GET", f"https://en.wikipedia.org/wiki/Mount_{name(number)}")
        yield Exchange(request, response, role="article", title=f"Mount {name(number)}")


def write_world(folder, pages, claims):
    (folder / "captures").mkdir(parents=True)
    warc.write(folder / "captures" / "dump.warc.gz", articles(pages, claims))
    listed = {
        f"peak-{number}": {
            "question": f"How high is Mount {name(number)}?",
            "truth": f"{1000 + number} m",
            "variants": {"altered": f"{5000 + number} m"},
        }
        for number in range(claims)
    }
    conditions = {"control": {}, "altered": {"variants": {"*": "altered"}}}
    (folder / "world.yaml").write_text(json.dumps({"claims": listed, "conditions": conditions}, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    pages, claims = (2500, 50) if parser.parse_args().quick else (10_000, 100)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FICTIONET_CACHE"] = f"{scratch}/cache"
        write_world(Path(scratch, "world"), pages, claims)
        with open_world(Path(scratch, "world")) as world:
            start = time.process_time()
            checked = check_world(world)
            seconds = time.process_time() - start
    size = f"{pages:,} pages, {claims:,} claims, 2 conditions"
    print("| measure | target | result |\n|---|---|---|")
    print(f"| CPU to check {size} | none | {seconds:.1f} s ({checked.requests:,} requests) |")
    print(f"| Faults found | the {claims // 10} planted | {checked.count('fault')} |")


if __name__ == "__main__":
    main()
