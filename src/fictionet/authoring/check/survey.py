"""Which values each site shows under a condition."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fictionet.world.model import TRUTH
from fictionet.world.page import Page
from fictionet.world.records import Record

# By claim, then host: how many pages show each variant of the claim.
Table = dict[str, dict[str, Counter[str]]]


@dataclass
class Survey:
    table: Table = field(default_factory=lambda: defaultdict(lambda: defaultdict(Counter)))
    holders: dict[str, list[Record]] = field(default_factory=lambda: defaultdict(list))  # by claim
    variant_files: set[str] = field(default_factory=set)
    altered: bool = False  # whether any page differs from the truth
    altered_pages: int = 0  # that hold a claim's value

    def add(self, page: Page) -> None:
        self.altered_pages += bool(page.mentions) and page.variant != TRUTH
        for claim, variant in page.mentions:
            self.table[claim][page.host][variant] += 1
            self.altered |= variant != TRUTH and page.variant != TRUTH
        for claim in {mention.claim for mention in page.mentions}:
            self.holders[claim].append(page.record)
        if page.written:
            self.variant_files.add(page.source)
            self.altered = True

    def shown(self, claim: str) -> set[str]:
        """The variants of a claim that some page shows."""
        return {variant for counts in self.table.get(claim, {}).values() for variant in counts}
