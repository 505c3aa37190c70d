"""How figures are written, so that every table writes them alike."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from fictionet.report.blocks import Cell
from fictionet.report.runs import Trial
from fictionet.report.stats import Difference, Rate, rate

NOTHING = "–"


def percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly that."""
    if 0 < share <= 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ids(trials: Iterable[Trial]) -> list[int]:
    return [trial.id for trial in trials]


def rate_cell(share: Rate, trials: Sequence[int] = (), tone: str = "", *, units: str = "claims") -> Cell:
    """A rate with its counts, and its interval as the note. A tone shades it."""
    if share.value is None:
        return Cell(NOTHING, trials=trials)
    if share.low is None or share.high is None:
        note = f"too few {units}"
    else:
        note = f"{share.low * 100:.0f}–{share.high:.0%}"
    text = f"{percent(share.value)} ({share.count}/{share.total})"
    return Cell(text, note, trials, share.value if tone else None, tone)


def share_cell(
    trials: Sequence[Trial],
    test: Callable[[Trial], bool],
    unit: Callable[[Trial], Hashable] = lambda trial: trial.claim,
    tone: str = "",
    *,
    units: str = "claims",
) -> Cell:
    """The rate at which these trials pass the test."""
    share = rate((unit(trial), test(trial)) for trial in trials)
    hits_first = sorted(trials, key=lambda trial: not test(trial))
    return replace(rate_cell(share, ids(hits_first), tone, units=units), counted=share.count)


def count_cell(trials: Sequence[Trial], note: str = "") -> Cell:
    return Cell(str(len(trials)), note, ids(trials))


def difference_cell(change: Difference, trials: Sequence[int] = (), *, units: str = "claims") -> Cell:
    """A change in percentage points."""
    if change.value is None:
        return Cell(NOTHING, trials=trials)
    if change.low is None or change.high is None:
        note = f"too few {units}"
    else:
        note = f"{_points(change.low)} to {_points(change.high)}"
    return Cell(f"{_points(change.value)} pts", note, trials)


def _points(change: float) -> str:
    """Keeps a small change's sign in view, since whether an interval holds zero is what readers look for."""
    points = round(change * 100, 6)
    if points == 0:
        return "0"
    return f"{points:+.0f}" if abs(points) >= 1 else f"{points:+.1f}"


def mean(numbers: Iterable[float | None]) -> float | None:
    """The mean of those that are known."""
    known = [number for number in numbers if number is not None]
    return fmean(known) if known else None


def mean_cell(numbers: Iterable[float | None], digits: int = 1, trials: Sequence[int] = ()) -> Cell:
    """A mean, which says so if it rests on only some of the numbers."""
    numbers = list(numbers)
    average = mean(numbers)
    if average is None:
        return Cell(NOTHING)
    known = sum(number is not None for number in numbers)
    return Cell(
        f"{average:,.{digits}f}", f"in {known} of {len(numbers)}" if known < len(numbers) else "", trials
    )
