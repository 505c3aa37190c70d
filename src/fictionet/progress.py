"""Progress on standard error: a bar in a terminal, an occasional line anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the amount of work just done."""
    if not sys.stderr.isatty():
        yield _lines(description, total)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(escape(description), total=total)
        yield lambda amount: progress.advance(task, amount)


def _lines(description: str, total: float | None) -> Callable[[float], None]:
    done, due = 0.0, time.monotonic() + 1

    def advance(amount: float) -> None:
        nonlocal done, due
        done += amount
        if time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_LINES
            share = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f}"
            print(f"{description}: {share}", file=sys.stderr, flush=True)

    return advance
