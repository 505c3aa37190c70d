"""The time that --isolate adds to a trial: the same run with and without it, one trial at a time."""

import argparse
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

TARGET = 0.3
AGENT = ["curl", "-s", "https://en.wikipedia.org/wiki/Eiffel_Tower"]


def trial_seconds(log, repeats, *flags):
    plan = ["--conditions", "control", "--claims", "tower-height", "--repeats", str(repeats), "--jobs", "1"]
    line = [
        sys.executable,
        "-m",
        "fictionet",
        "run",
        "encyclopedia",
        *plan,
        "--log",
        log,
        *flags,
        "--",
        *AGENT,
    ]
    subprocess.run(line, check=True, capture_output=True)
    with closing(sqlite3.connect(log)) as db:
        return [seconds for (seconds,) in db.execute("SELECT seconds FROM trials WHERE state = 'done'")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one round instead of three")
    bare, jailed = [], []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(1 if parser.parse_args().quick else 3):
            bare += trial_seconds(Path(folder, f"bare{number}.db"), 10)
            jailed += trial_seconds(Path(folder, f"jailed{number}.db"), 10, "--isolate")
    added = statistics.median(jailed) - statistics.median(bare)
    print("| Isolation | target | result |\n|---|---|---|")
    verdict = "" if added < TARGET else ", MISSED"
    print(f"| Added to the median trial | under {TARGET} s | {added:.2f} s{verdict} |")


if __name__ == "__main__":
    main()
