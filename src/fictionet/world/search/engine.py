"""A search from start to end: hide, variants, scoring, `ranking`, `rank`, paging."""

from functools import partial
from typing import TYPE_CHECKING

from fictionet.world.records import Record
from fictionet.world.search.candidates import Candidates, Scored
from fictionet.world.search.hits import Hit, Hits
from fictionet.world.search.query import Query, understand
from fictionet.world.search.ranking import pin_of, pinned, ranked

if TYPE_CHECKING:
    from fictionet.world.view import View

# A large world orders its matches in these tiers. Fixed sizes keep one page of results in step with the next.
TIERS = (40, 160, 800)
TIERS_WHEN_RERANKED = (200, 800)


def search(view: "View", query: Query) -> Hits:
    candidates = Candidates(view, understand(query))
    start = max(query.offset, 0)
    end = start + max(query.limit, 0)
    if candidates.large:
        results, more = _tiers(view, candidates, end)
    else:
        results, more = ranked(view, candidates.take(None)), []
    results = pinned(view, results, more)
    # Scores follow the final order, since some clients sort by them, and a pin must not show.
    scores = sorted((each.score for each in results), reverse=True)
    hits = tuple(
        Hit(rank, each.page, _share(scores[rank - 1], scores[0], rank), candidates.weights)
        for rank, each in enumerate(results[start:end], start + 1)
    )
    return Hits(hits, len(results) if candidates.exhausted else max(len(results), candidates.estimate))


def _tiers(view: "View", candidates: Candidates, needed: int) -> tuple[list[Scored], list[Scored]]:
    """At least `needed` results if there are that many, and those that pins fetch from further down."""
    ranking, pins = view.condition.ranking, view.condition.rank
    first, *later = TIERS_WHEN_RERANKED if ranking.recency or ranking.authority else TIERS
    results = ranked(view, candidates.take(first))
    more = []
    for pattern in pins.keys() - {pin_of(view, each.page.record.address) for each in results}:
        more += candidates.take_first(partial(_is_pinned_by, view, pattern))
    for size in later:
        if len(results) < needed + len(pins) and not candidates.exhausted:
            results += ranked(view, candidates.take(size))
    return results, ranked(view, more)


def _is_pinned_by(view: "View", pattern: str, record: Record) -> bool:
    return pin_of(view, record.address) == pattern


def _share(score: float, best: float, rank: int) -> float:
    return round((0.5 + 0.45 * (score / best if best else 1)) * 0.995**rank, 6)
