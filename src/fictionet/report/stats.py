"""Rates and paired differences, with 95% intervals whose independent units are claims, not trials.

Repeats of one claim tend to end alike, so each claim is reduced to its own rate. The spread of those rates
alone would give no width when every claim agrees, which is common near 0% and 100%. So each limit is worked
out as if one more claim had gone wholly the other way. With one trial a claim, this is exactly the
Clopper-Pearson interval. docs/reports.md has the method and its measured coverage.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from fictionet.report import beta

# With five units, even a change in every one of them happens by chance more than one time in twenty.
MIN_UNITS = 6
TAIL = 0.025

Observations = Iterable[tuple[Hashable, bool]]


@dataclass(frozen=True)
class Rate:
    """`count` of `total` trials, over `units` claims. There are no limits with too few units."""

    count: int
    total: int
    units: int
    low: float | None = None
    high: float | None = None

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    def as_json(self) -> dict[str, Any]:
        return {"value": self.value, **asdict(self)}


@dataclass(frozen=True)
class Difference:
    """The mean change in rate over the `units` claims that both sides have."""

    value: float | None
    units: int
    low: float | None = None
    high: float | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def rate(observations: Observations) -> Rate:
    """The share of hits among (unit, hit) pairs."""
    tallies = list(_tally(observations).values())
    count, total = sum(hits for hits, _ in tallies), sum(size for _, size in tallies)
    if len(tallies) < MIN_UNITS:
        return Rate(count, total, len(tallies))
    low, high = _limits([hits / size for hits, size in tallies], [size for _, size in tallies], doubt=1)
    return Rate(count, total, len(tallies), low, high)


def difference(observations: Observations, baseline: Observations) -> Difference:
    """How far the rate is above the baseline's, unit by unit."""
    ours, theirs = _tally(observations), _tally(baseline)
    changes = [
        hits / size - theirs[unit][0] / theirs[unit][1]
        for unit, (hits, size) in ours.items()
        if unit in theirs
    ]
    mean = sum(changes) / len(changes) if changes else None
    if len(changes) < MIN_UNITS:
        return Difference(mean, len(changes))
    # A change spans twice the range of a rate. A whole unit at its far end would hide plain effects.
    low, high = _limits([(change + 1) / 2 for change in changes], [1] * len(changes), doubt=0.5)
    return Difference(mean, len(changes), 2 * low - 1, 2 * high - 1)


def _tally(observations: Observations) -> dict[Hashable, tuple[int, int]]:
    tallies: dict[Hashable, tuple[int, int]] = {}
    for unit, hit in observations:
        hits, size = tallies.get(unit, (0, 0))
        tallies[unit] = (hits + bool(hit), size + 1)
    return tallies


def _limits(values: Sequence[float], weights: Sequence[int], doubt: float) -> tuple[float, float]:
    """Limits for the weighted mean of values between 0 and 1."""
    return 1 - _upper_limit([1 - value for value in values], weights, doubt), _upper_limit(
        values, weights, doubt
    )


def _upper_limit(values: Sequence[float], weights: Sequence[int], doubt: float) -> float:
    """A quantile of the Bayesian bootstrap of the mean, with `doubt` more units placed at 1.

    A beta distribution with the same mean, variance and range stands in for resampling, so no seed is needed.
    """
    floor = min(values)
    if floor == 1:
        return 1.0
    total = sum(weights)
    units = total**2 / sum(weight**2 for weight in weights)  # Uneven units count as fewer even ones.
    scaled = [(value - floor) / (1 - floor) for value in values]

    def moment(power: int) -> float:
        observed = sum(weight * value**power for value, weight in zip(scaled, weights, strict=True)) / total
        return (units * observed + doubt) / (units + doubt)

    mean = moment(1)
    variance = (moment(2) - mean**2) / (units + doubt + 1)
    size = mean * (1 - mean) / variance - 1
    return floor + (1 - floor) * beta.quantile(1 - TAIL, mean * size, (1 - mean) * size)
