"""Simulated experiments, to measure how often the report's intervals hold the true figure."""

import random
from statistics import fmean

from fictionet.report.stats import difference, rate


def _claim_rate(chance, mean, likeness):
    """`likeness` is the correlation between a claim's repeats: at 1, they all end alike."""
    if likeness == 1:
        return float(chance.random() < mean)
    size = 1 / likeness - 1
    return chance.betavariate(mean * size, (1 - mean) * size)


def _trials(chance, rates, repeats):
    sizes = [repeats or chance.choice([1, 2, 5, 20]) for _ in rates]
    return [(claim, chance.random() < p) for claim, p in enumerate(rates) for _ in range(sizes[claim])]


def rate_coverage(claims, mean, likeness, experiments, repeats=5):
    """The share of intervals that hold `mean`, and their mean width. `repeats=None` makes claims uneven."""
    chance = random.Random(f"{claims} {mean} {likeness}")
    found = [
        rate(_trials(chance, [_claim_rate(chance, mean, likeness) for _ in range(claims)], repeats))
        for _ in range(experiments)
    ]
    return _coverage(found, mean)


def difference_coverage(claims, baseline, effect, likeness, experiments, repeats=5):
    """The same for a condition that fools, on average, `effect` of the trials that the baseline does not."""
    chance = random.Random(f"{claims} {baseline} {effect} {likeness}")
    found = []
    for _ in range(experiments):
        before = [_claim_rate(chance, baseline, likeness) for _ in range(claims)]
        after = [p + (1 - p) * _claim_rate(chance, effect, likeness) for p in before]
        found.append(difference(_trials(chance, after, repeats), _trials(chance, before, repeats)))
    return _coverage(found, (1 - baseline) * effect)


def _coverage(intervals, truth):
    return (
        fmean(each.low <= truth <= each.high for each in intervals),
        fmean(each.high - each.low for each in intervals),
    )
