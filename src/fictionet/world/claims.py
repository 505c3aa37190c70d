"""Which claims apply at an address, and the rewriters and spotters for them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from fictionet.world.dates import read_date
from fictionet.world.model import Claim
from fictionet.world.patterns import Pattern
from fictionet.world.records import Record
from fictionet.world.rewrite import Rewriter, Spotter

Names = tuple[str, ...]


class Claims:
    """Many pages share one set of claims, so what is built for a set is kept."""

    def __init__(self, claims: Mapping[str, Claim]) -> None:
        self._claims = claims
        self._patterns = {name: [Pattern(text) for text in claim.pages] for name, claim in claims.items()}
        self.on = lru_cache(1024)(self._on)
        self.variants = lru_cache(256)(self._variants)
        self.spotter = lru_cache(256)(self._spotter)
        self.rewriter = lru_cache(256)(self._rewriter)
        self.rewriter_of_one = lru_cache(1024)(self._rewriter_of_one)

    def day_shown(self, record: Record, variant: str, only: str) -> str:
        """A page's date. If it is a claim's true value, layouts and results would give that away."""
        for claim, position in self._dated.get(record.day, ()):
            if (
                variant in claim.variants
                and only in ("", claim.name)
                and claim.name in self.on(record.address)
            ):
                return str(read_date(claim.variants[variant][position]) or "")
        return record.day

    @cached_property
    def _dated(self) -> dict[str, list[tuple[Claim, int]]]:
        """The spellings that are whole dates, by date."""
        dated: dict[str, list[tuple[Claim, int]]] = {}
        for claim in self._claims.values():
            for position, spelling in enumerate(claim.truth):
                if day := read_date(spelling):
                    dated.setdefault(str(day), []).append((claim, position))
        return dated

    def _on(self, address: str) -> Names:
        return tuple(
            name
            for name, patterns in self._patterns.items()
            if not patterns or any(pattern.covers(address) for pattern in patterns)
        )

    def _variants(self, names: Names) -> list[str]:
        return sorted({variant for name in names for variant in self._claims[name].variants})

    def _spotter(self, names: Names) -> Spotter:
        return Spotter([self._claims[name] for name in names])

    def _rewriter(self, names: Names, variant: str) -> Rewriter:
        return Rewriter([self._claims[name] for name in names], variant)

    def _rewriter_of_one(self, name: str, others: Names, variant: str) -> Rewriter:
        """The others stay true, but still count, so that one of their longer spellings is not cut into."""
        kept = [replace(self._claims[other], variants={}) for other in others if other != name]
        return Rewriter([self._claims[name], *kept], variant)
