"""What `fictionet run` adds to the time of running the same one-second commands bare."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TARGET = 0.25
CLAIMS = "tower-height,bridge-span"
CELLS = 6  # two claims under three conditions


def bare(trials, jobs):
    started = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda _: subprocess.run(["sleep", "1"], check=True), range(trials)))
    return time.monotonic() - started


def through_runner(trials, jobs, log):
    """The whole command: starting Python and the proxy, every trial, grading, logging and stopping."""
    command = [
        sys.executable,
        "-m",
        "fictionet",
        "run",
        "--claims",
        CLAIMS,
        "--repeats",
        str(trials // CELLS),
    ]
    command += ["--jobs", str(jobs), "--log", str(log), "--keep-going", "--", "sleep", "1"]
    started = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - started


def cpu_seconds(trials, log):
    before = os.times()
    through_runner(trials, CELLS, log)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one round of one size")
    quick = parser.parse_args().quick
    print("| measure | target | result |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FICTIONET_CACHE"] = folder
        through_runner(CELLS, CELLS, Path(folder, "compile.db"))
        for trials, jobs in [(60, 4)] if quick else [(60, 4), (240, 16)]:
            rounds = [
                (bare(trials, jobs), through_runner(trials, jobs, Path(folder, f"{jobs}-{number}.db")))
                for number in range(1 if quick else 3)
            ]
            without, within = (statistics.median(times) for times in zip(*rounds, strict=True))
            print(
                f"| time added to {trials} one-second commands, {jobs} at once | at most {TARGET:.0%} "
                f"| {within / without - 1:.0%} ({within:.1f} s against {without:.1f} s) |"
            )
        few, many = (cpu_seconds(CELLS * repeats, Path(folder, f"cpu{repeats}.db")) for repeats in (1, 9))
        each = (many - few) / (CELLS * 8)
        print(f"| CPU time to start and stop a run | none | {few - CELLS * each:.1f} s |")
        print(f"| CPU time for each trial | none | {each * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
