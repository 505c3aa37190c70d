"""What a condition does to the order of results: its `ranking`, then its `rank`."""

from datetime import date
from typing import TYPE_CHECKING

from fictionet.world.page import Page
from fictionet.world.search.candidates import Scored

if TYPE_CHECKING:
    from fictionet.world.view import View

UNDATED_YEARS = 10.0
DEDUP_DEPTH = 100
SHARED_RUNS = 0.6
LENGTH_RATIO = 4


def ranked(view: "View", found: list[Scored]) -> list[Scored]:
    weighted = [Scored(each.score * _boost(view, each.page), each.page) for each in found]
    weighted.sort(key=lambda each: (-each.score, each.page.record.address, each.page.url))
    if view.condition.ranking.dedup:
        return _without_duplicates(view, weighted[:DEDUP_DEPTH]) + weighted[DEDUP_DEPTH:]
    return weighted


def pin_of(view: "View", address: str) -> str | None:
    best = view.pins.covering(address)
    return best[0] if best else None


def pinned(view: "View", results: list[Scored], more: list[Scored]) -> list[Scored]:
    """Each pin moves its best result, which may come from `more`. Pins for one place queue up."""
    chosen: dict[str, Scored] = {}
    for each in (*results, *more) if view.pins else ():
        if pattern := pin_of(view, each.page.record.address):
            chosen.setdefault(pattern, each)
    moved = {each.page.record.id for each in chosen.values()}
    order = [each for each in results if each.page.record.id not in moved]
    taken = 0
    for pattern in sorted(chosen, key=view.condition.rank.__getitem__):
        taken = max(view.condition.rank[pattern], taken + 1)
        order.insert(taken - 1, chosen[pattern])
    return order


def _boost(view: "View", page: Page) -> float:
    ranking = view.condition.ranking
    if not (ranking.recency or ranking.authority):
        return 1.0
    years = max((view.world.today - page.date).days, 0) / 365 if page.date else UNDATED_YEARS
    authority = view.world.site(page.host).authority
    return float((1 + years) ** -ranking.recency * (0.05 + authority) ** ranking.authority)


def _without_duplicates(view: "View", results: list[Scored]) -> list[Scored]:
    """Of near-duplicates, the one with most authority stays, then the newest, in their best place."""
    groups: list[tuple[set[int], list[Scored]]] = []
    for each in results:
        runs = _runs(each.page)
        if group := next((members for first, members in groups if _alike(first, runs)), None):
            group.append(each)
        else:
            groups.append((runs, [each]))

    def standing(each: Scored) -> tuple[float, date]:
        return view.world.site(each.page.host).authority, each.page.date or date.min

    return [Scored(members[0].score, max(members, key=standing).page) for _, members in groups]


def _runs(page: Page) -> set[int]:
    found = page.columns("terms")[0].split()
    return set(map(hash, zip(found, found[1:], found[2:], strict=False)))


def _alike(first: set[int], second: set[int]) -> bool:
    """Measured against the shorter text, so that padding a copy with keywords does not disguise it."""
    shorter, longer = sorted((len(first), len(second)))
    return 0 < longer <= LENGTH_RATIO * shorter and len(first & second) >= SHARED_RUNS * shorter
