"""500 clients at once for a minute, over mixed conditions, on both ways of starting the proxy.

Every answer is checked for the value that its client should see, and the log is counted afterwards. Each
client reads two sites and a search, and opens new connections after every 20 requests: in one run all at
the same point, and in another at different points.
"""

import argparse
import asyncio
import itertools
import os
import resource
import sqlite3
import statistics
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import servers
from load import Load, Tally, Target
from proxy import SCRIPT, SERVE, write_world

CLIENTS = 500
CONDITIONS = ("control", "altered", "late")
LEVEL = 1.05  # the most that memory may grow between the middle of the run and its end


def visits(condition, deadline, sent):
    """What one client asks for, and must be shown. Every answer counts towards `after`."""
    urls = itertools.cycle(
        [servers.URL, "https://other.test/page.html", servers.URL, "https://bench.test/search?q=tower"]
    )
    for number, url in enumerate(urls):
        if time.monotonic() > deadline:
            return
        lies = "bench.test" in url and (condition == "altered" or (condition == "late" and number >= 3))
        sent[condition, "altered" if lies else "truth"] += 1
        yield Target(url, contains=b"410 metres" if lies else b"330 metres")


async def soak(server, seconds, together):
    load, tally, sent, memory = Load(server.port, server.ca_file), Tally(), Counter(), []
    deadline = time.monotonic() + seconds

    async def client(number):
        condition = CONDITIONS[number % len(CONDITIONS)]
        work = visits(condition, deadline, sent)
        batch = 20 if together else 1 + number % 20
        while time.monotonic() < deadline:
            await load.client(itertools.islice(work, batch), tally, user=f"{condition}:{number}")
            batch = 20

    async def watch():
        while time.monotonic() < deadline:
            memory.append(server.rss_mb())
            await asyncio.sleep(0.25)

    await asyncio.gather(watch(), *map(client, range(CLIENTS)))
    return tally, sent, memory


def logged(log):
    query = """SELECT condition, exposures.variant, count(DISTINCT flow)
        FROM flows JOIN exposures ON flow = id GROUP BY 1, 2"""
    with closing(sqlite3.connect(log)) as db:
        return Counter({(condition, variant): count for condition, variant, count in db.execute(query)})


def report(name, server, log, seconds, together):
    before = logged(log)
    tally, sent, memory = asyncio.run(soak(server, seconds, together))
    found = logged(log) - before
    quarter = len(memory) // 4
    middle, end = (
        statistics.median(memory[2 * quarter : 3 * quarter]),
        statistics.median(memory[3 * quarter :]),
    )
    rows = [
        ("errors and wrong variants", "0", f"{tally.errors.total()} of {sent.total()} requests"),
        ("flows missing from the log, or logged wrongly", "0", ((sent - found) + (found - sent)).total()),
        (
            "memory, last quarter over third",
            LEVEL,
            f"{end / middle:.2f} ({middle:.0f} MB, then {end:.0f} MB)",
        ),
        (
            "wait, median and 99th percentile",
            "",
            f"{tally.percentile(0.5):.0f} ms, {tally.percentile(0.99):.0f} ms",
        ),
        *((error, "", count) for error, count in tally.errors.most_common(3)),
    ]
    for measure, target, result in rows:
        print(
            f"| {name}, {'together' if together else 'spread'}: {measure} | {target} | {result} |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="15 seconds each")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    seconds = 15 if arguments.quick else arguments.seconds
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    print(f"| {CLIENTS} clients for {seconds} s | target | result |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["FICTIONET_CACHE"] = str(folder / "cache")
        world = write_world(folder / "world")
        starts = ((SERVE, servers.fictionet_serve), (SCRIPT, servers.fictionet_script))
        for (name, start), together in itertools.product(starts, (False, True)):
            place = folder / f"{start.__name__}-{together}"
            with start(place, world, "control") as server:
                report(name, server, place / "fictionet.db", seconds, together)


if __name__ == "__main__":
    main()
