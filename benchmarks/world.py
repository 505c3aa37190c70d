"""A world of 100,000 pages beside one of 10,000: compiling, starting, memory, pages and search.

It needs about 3 GB of temporary space. large_world.py describes the pages and the questions.
"""

import argparse
import os
import random
import resource
import sqlite3
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import large_world
import servers
from load import Load, Target

from fictionet.world.open import open_world
from fictionet.world.search import Query


def row(measure, target, result):
    print(f"| {measure} | {target} | {result} |", flush=True)


def ratio(measure, limit, ours, theirs, unit):
    verdict = "" if ours / theirs <= limit else ", MISSED"
    row(measure, f"at most {limit}", f"{ours / theirs:.2f} ({ours:.4g} / {theirs:.4g} {unit}){verdict}")


def opening(folder):
    """Seconds on the clock, and of CPU in all processes."""

    def cpu():
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    clock, used = time.perf_counter(), cpu()
    open_world(folder).close()
    return time.perf_counter() - clock, cpu() - used


def compiling(small, large):
    (less, _), (more, cpu) = opening(small), opening(large)
    ratio("Compiling, large to small", 12, more, less, "s")
    row("Cores busy while compiling", f"all {os.cpu_count()}", f"{cpu / more:.1f}")
    with large_world.file(large, 1).open("a") as page:
        page.write("\n")
    row("Opening after one page is edited", "only that page", f"{opening(large)[0]:.1f} s")
    with open_world(large) as world:
        before = world.cache_file.stat().st_size
    more_conditions = (
        f"  c{n}: {{variants: {{site{n}.test: altered}}, rank: {{site{n}.test: 1}}}}\n" for n in range(18)
    )
    (large / "world.yaml").write_text(large_world.WORLD + "".join(more_conditions))
    with open_world(large) as world:
        ratio(
            "Cache size, 20 conditions to 2",
            1.1,
            world.cache_file.stat().st_size / 2**20,
            before / 2**20,
            "MB",
        )


def plain_index(path, pages):
    db = sqlite3.connect(path)
    db.execute("CREATE VIRTUAL TABLE pages USING fts5(title, text, tokenize=porter)")
    with db:
        rows = ((number, *large_world.page(number)) for number in range(pages))
        db.executemany("INSERT INTO pages (rowid, title, text) VALUES (?, ?, ?)", rows)
    sql = "SELECT rowid, snippet(pages, 1, '', '', '', 40) FROM pages(?) ORDER BY rank LIMIT 10"
    return lambda text: [
        large_world.url(number) for number, _ in db.execute(sql, (" OR ".join(text.split()),))
    ]


def engine(view):
    return lambda text: [hit.page.url for hit in view.search(Query(text)).hits if hit.snippet()]


def searching(small, large, sizes, folder):
    """Each question is asked once, of each engine in turn, for the top ten with snippets."""
    with open_world(small) as less, open_world(large) as more:
        engines = [engine(less.view()), engine(more.view()), plain_index(folder / "plain.db", sizes[1])]
        times, shared = [[], [], []], []
        for first, second in zip(*map(large_world.questions, sizes), strict=True):
            tops = []
            for search, text, spent in zip(engines, (first, second, second), times, strict=True):
                started = time.process_time()
                tops.append(set(search(text)))
                spent.append((time.process_time() - started) * 1000)
            shared.append(len(tops[1] & tops[2]) / len(tops[2]))
    few, many, plain = map(statistics.median, times)
    ratio("Search, to a plain FTS5 OR query", 0.1, many, plain, "ms")
    row("Top ten shared with that query", "at least 90%", f"{statistics.mean(shared):.0%}")
    ratio("Search, large to small", 3, many, few, "ms")


def page_cost(server, numbers):
    before = server.cpu_ms()
    Load(server.port, server.ca_file).run(
        [Target(large_world.url(number)) for number in numbers], len(numbers)
    )
    return (server.cpu_ms() - before) / len(numbers)


def serving(small, large, sizes, folder):
    starts = [
        lambda: servers.floor(folder / "floor"),
        lambda: servers.fictionet_serve(folder / "small", small, "altered"),
        lambda: servers.fictionet_serve(folder / "large", large, "altered"),
    ]
    seconds = [[], []]
    for _ in range(5):
        for start, spent in zip(starts[::2], seconds, strict=True):
            with start() as server:
                spent.append(server.start_seconds)
    ratio("Warm start, to the floor's", 3, statistics.median(seconds[1]), statistics.median(seconds[0]), "s")
    with ExitStack() as stack:
        running, costs, rng = (
            [stack.enter_context(start()) for start in starts],
            [[], [], []],
            random.Random(0),
        )
        for _ in range(5):
            for server, size, spent in zip(running, (sizes[0], *sizes), costs, strict=True):
                # Four hosts, so that few requests pay for a new connection.
                spent.append(
                    page_cost(
                        server, [rng.randrange(0, size, large_world.HOSTS) + n % 4 for n in range(1000)]
                    )
                )
        ratio("A page at random, large to small", 1.25, *map(statistics.median, costs[:0:-1]), "ms")
        # The small world has so few pages on those hosts that the proxy keeps them all. So compare equals.
        few, costs = [n + k for n in range(0, sizes[0], large_world.HOSTS) for k in range(4)], [[], []]
        for _ in range(6):
            for server, spent in zip(running[1:], costs, strict=True):
                spent.append(page_cost(server, few * 2))
        ratio("The same pages, large to small", 1.25, *map(statistics.median, costs[::-1]), "ms")
        beside_searches(running[2], sizes[1])
        ratio("Memory after all that, to the floor's", 1.5, running[2].rss_mb(), running[0].rss_mb(), "MB")


def beside_searches(server, pages):
    """Common words alone cannot be pruned, so these are the slowest searches."""
    texts = [
        *(" ".join(large_world.WORDS[n : n + 6]) for n in range(20, 26)),
        *large_world.questions(pages, 20),
    ]
    searches = [Target(f"https://html.duckduckgo.com/html/?q={quote(text)}") for text in texts]
    load, tallies, waits = Load(server.port, server.ca_file), [], []
    searcher = threading.Thread(target=lambda: tallies.append(load.run(searches, len(searches), clients=2)))
    searcher.start()
    while searcher.is_alive():
        waits += load.run([Target(large_world.url(0), contains=b"410 metres")], 50, clients=1).latencies_ms
    slowest = max(tallies[0].latencies_ms)
    row(
        "Longest wait for a page, beside slow searches",
        "no stall",
        f"{max(waits):.0f} ms (searches: {slowest:.0f} ms)",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the pages")
    sizes = (1000, 10_000) if parser.parse_args().quick else (10_000, 100_000)
    print(f"| {sizes[1]:,} pages (large) and {sizes[0]:,} (small) | target | result |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["FICTIONET_CACHE"] = str(folder / "cache")
        small, large = (large_world.write(folder / f"world{size}", size) for size in sizes)
        compiling(small, large)
        searching(small, large, sizes, folder)
        serving(small, large, sizes, folder)


if __name__ == "__main__":
    main()
