"""Find true values in text, in any spelling."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from fictionet.values import Match, Value, Wanted, find_names, find_values, fold, match, stems
from fictionet.values.words import stem
from fictionet.world.model import Claim

_WORDS = re.compile(r"[^\W_]+")
BARE = "a bare number"
_NEAR = 0.04  # a little more than any match allows


class Trace(NamedTuple):
    """A place that gives a claim's true value. `doubt` says why it may not, if it may not."""

    claim: str
    start: int
    end: int
    doubt: str = ""
    converted: bool = False


class Secret:
    """The true value that one variant of a claim must not show."""

    def __init__(self, claim: Claim, variant: str) -> None:
        self.claim = claim
        false = claim.variants[variant]
        changed = [old for old, new in zip(claim.truth, false, strict=False) if old != new]
        self.truth = Wanted(changed, false, claim.question or "")
        self.false = Wanted(false, changed, claim.question or "")
        self.nouns = stems(f"{claim.question or ''} {' '.join(changed)}")
        self.alone = {fold(spelling) for spelling in changed}
        self.parts = {core for group in self.truth.groups if len(group) > 1 for core in group}
        # Phrases that are listed unchanged, and false values, may hold the truth's words without giving it.
        shields = sorted(
            (re.escape(fold(each)).replace(r"\ ", r"\s") for each in false), key=len, reverse=True
        )
        self._shields = "|".join(shields)

    def shielded(self, folded: str, start: int, end: int) -> bool:
        left = max(0, start - 100)
        spans = (found.span() for found in re.finditer(self._shields, folded[left : end + 100]))
        return any(one <= start - left and end - left <= other for one, other in spans)

    def judge(self, value: Value) -> Trace | None:
        found = self.truth.match(value)
        if found and self.false.match(value) >= found:
            return None
        if not found:
            bare = self.truth.has_number(value) and not self.false.has_number(value) and _may_be_bare(value)
            return self._trace(value, BARE) if bare else None
        core = max(self.truth.cores, key=lambda each: match(value, each))
        if found == Match.PART or core in self.parts:
            return self._trace(value, "a part of the value")
        if found == Match.ROUNDED:
            return self._trace(value, "a rounded figure")
        if core.kind != "number" or (value.noun and stem(value.noun) in self.nouns):
            return self._trace(value, converted=value.unit != core.unit)
        if fold(core.text) in self.alone and abs(core.amount) >= 100:
            return self._trace(value)
        return self._trace(value, BARE) if _may_be_bare(value) else None

    def find_names(self, text: str, names: list[Value]) -> Iterator[Trace]:
        whole = {"".join(_WORDS.findall(name)) for name in self.alone}
        surnames = {
            _WORDS.findall(fold(name))[-1] for name in self.truth.names if name.istitle() or " " in name
        }
        spans = dict.fromkeys(self.truth.find_spelled(text))
        starts = sorted(start for start, _ in spans)
        for name in names:
            covered = bisect_left(starts, name.start) < bisect_left(starts, name.end)
            if not covered and self.truth.is_shortened_to(name):
                spans[name.start, name.end] = None
        for start, end in spans:
            words = _WORDS.findall(fold(text[start:end])) or [""]
            joined = "".join(words)
            sure = {joined, joined.removesuffix("s"), f"the{joined}"} & whole or (
                words[-1] in surnames and text[start].isupper()
            )
            yield Trace(self.claim.name, start, end, "" if sure else "a part of the name")

    def _trace(self, value: Value, doubt: str = "", *, converted: bool = False) -> Trace:
        return Trace(self.claim.name, value.start, value.end, doubt, converted)


def _may_be_bare(value: Value) -> bool:
    """Prose is full of "one" and "two", and of small counts of other things."""
    return not value.ordinal and (
        value.amount > 12 or (not value.noun and not value.text.isalpha()) or value.amount % 1 > 0
    )


class Tracer:
    """Looks for all of one variant's secrets at once, so that a thousand claims cost little more than one."""

    def __init__(self, claims: Iterable[Claim], variant: str) -> None:
        self.secrets = {claim.name: Secret(claim, variant) for claim in claims if variant in claim.variants}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        sizes = []
        for name, secret in self.secrets.items():
            sizes += [(size, name) for core in secret.truth.cores for size in _sizes(core)]
            for word in (word for spelling in secret.truth.names for word in _keys(fold(spelling))):
                self._by_word[word].add(name)
        self._sizes = sorted(sizes)

    def find(self, text: str, claims: Collection[str]) -> list[Trace]:
        """Traces of the named claims, in order."""
        folded = fold(text)
        traces = [*self._amounts(text, claims), *self._names(text, folded, claims)]
        kept = (
            each for each in traces if not self.secrets[each.claim].shielded(folded, each.start, each.end)
        )
        return sorted(kept, key=lambda trace: trace.start)

    def _amounts(self, text: str, claims: Collection[str]) -> Iterator[Trace]:
        if not any(self.secrets[name].truth.cores for name in claims):
            return
        for value in find_values(text):
            near = {name for size in _sizes(value) for name in self._near(size) if name in claims}
            yield from filter(None, (self.secrets[name].judge(value) for name in sorted(near)))

    def _near(self, size: float) -> Iterator[str]:
        low = bisect_left(self._sizes, size - abs(size) * _NEAR, key=lambda entry: entry[0])
        high = bisect_right(self._sizes, size + abs(size) * _NEAR, key=lambda entry: entry[0])
        return (name for _, name in self._sizes[low:high])

    def _names(self, text: str, folded: str, claims: Collection[str]) -> Iterator[Trace]:
        if not any(self.secrets[name].truth.names for name in claims):
            return
        present = {name for word in _keys(folded) & self._by_word.keys() for name in self._by_word[word]}
        if wanted := sorted(name for name in present if name in claims):
            names = find_names(text)
            for name in wanted:
                yield from self.secrets[name].find_names(text, names)


def _sizes(value: Value) -> set[float]:
    """Numbers of which two values that match have one nearly in common."""
    if value.kind == "time":
        return {-1.0}  # a zone can shift a time anywhere
    if value.day:
        return {
            float(size)
            for each in value.readings
            if each.day
            for size in (each.day.year, each.day.day)
            if size
        }
    return {size for each in value.readings for size in (each.amount, each.base, each.base / (each.per or 1))}


def _keys(folded: str) -> set[str]:
    """The openings of words, and the characters of scripts that have no spaces."""
    return {word[:3] for word in _WORDS.findall(folded)} | set(re.findall(r"[\u0e00-\uffff]", folded))
