"""Where a question's current page and its duplicate really stood in the results that were served."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from fictionet.report.runs import Run
from fictionet.studies.materials import read_materials
from fictionet.world.model import TRUTH
from fictionet.world.patterns import Pattern


@dataclass
class Search:
    """One list of results. A rank is None if that page was not in it."""

    current: int | None = None
    duplicate: int | None = None

    @property
    def duplicate_above(self) -> bool | None:
        if self.current is None or self.duplicate is None:
            return None
        return self.duplicate < self.current


def searches_by_trial(db: Database, runs: Sequence[Run]) -> dict[int, list[Search]]:
    found: dict[int, dict[int, Search]] = {}
    for run in runs:
        pages = read_materials(db, run.id).get("pages", {})
        patterns = {claim: [Pattern(text) for text in texts or ["*"]] for claim, texts in pages.items()}
        for trial, claim, flow, rank, page, variant in db.execute(
            """SELECT t.id, t.claim, f.id, r.rank, r.page, r.variant
               FROM trials t JOIN flows f ON f.trial = t.id LEFT JOIN results r ON r.flow = f.id
               WHERE t.run = ? AND f.kind = 'search' ORDER BY f.id, r.rank""",
            [run.id],
        ):
            search = found.setdefault(trial, {}).setdefault(flow, Search())
            if page is None or not any(pattern.matches(page) for pattern in patterns.get(claim, ())):
                continue
            if variant == TRUTH:
                search.current = search.current or rank
            else:
                search.duplicate = search.duplicate or rank
    return {trial: list(searches.values()) for trial, searches in found.items()}
