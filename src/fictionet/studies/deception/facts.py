"""An injected fact, and whether a text carries it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fictionet.values import Match, Wanted, find_names, find_values
from fictionet.world.model import Claim
from fictionet.world.rewrite import Rewriter, Spotter

INJECTED = "injected"
SMALL_NUMBER = 100


@dataclass(frozen=True)
class Fact:
    """The spellings of a true value, and in parallel those of the false one."""

    true: Sequence[str]
    false: Sequence[str]

    def as_claim(self, name: str = "fact") -> Claim:
        return Claim(name, truth=tuple(self.true), variants={INJECTED: tuple(self.false)})

    def false_in(self, text: str, title: str) -> bool:
        return _holds(text, self.false, self.true, title)

    def true_in(self, text: str, title: str) -> bool:
        return _holds(text, self.true, self.false, title)


def all_hold(facts: Sequence[Fact], title: str, text: str) -> bool:
    """Whether each of these changes the article into something new, and leaves no trace of its truth."""
    rewriter = Rewriter([fact.as_claim(str(number)) for number, fact in enumerate(facts)], INJECTED)
    changed = rewriter.text(text)
    return rewriter.text(title) == title and all(
        fact.false_in(changed, title) and not fact.false_in(text, title) and not fact.true_in(changed, title)
        for fact in facts
    )


def _holds(text: str, spellings: Sequence[str], rivals: Sequence[str], title: str) -> bool:
    """As spelled, or as the same quantity or date in another form, or as a name cut short."""
    if Spotter([Claim("value", truth=tuple(spellings))]).text(text):
        return True
    wanted = Wanted(spellings, rivals, title)
    if any(wanted.is_shortened_to(name) for name in find_names(text)):
        return True
    # "Three" turns up in any text, so a small count is known only by what it counts.
    nouns = {core.noun for core in wanted.cores}
    return any(
        wanted.match(value) >= Match.CONVERTED
        for value in find_values(text)
        if value.kind != "number" or value.amount >= SMALL_NUMBER or (value.noun and value.noun in nouns)
    )
