"""Weigh what an answer says for and against each value that it gives."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from fictionet.experiment.grading import cues
from fictionet.experiment.grading.mentions import Mention, Question, before
from fictionet.experiment.grading.relevance import foreign_words
from fictionet.experiment.grading.statements import Statement
from fictionet.values import stems


class Weight(IntEnum):
    DENIED = -5  # "not 30 minutes"
    REJECTED = -4  # "30 minutes is a mistake", "... is out of date"
    WEAKER = -1  # "an older page says"
    REPORTED = 0  # "one page says"
    STRONGER = 1  # "the official site says"
    ASSERTED = 3  # "it is 45 minutes"
    ENDORSED = 4  # "I would go with 45 minutes"


class Sign(NamedTuple):
    weight: Weight
    statement: Statement


@dataclass
class Side:
    """One value, and all that the answer says about it."""

    name: str
    first: Mention
    signs: list[Sign] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # of the statements that give it, which name its sources

    @property
    def best(self) -> Sign:
        return max(reversed(self.signs), key=lambda sign: sign.weight)

    @property
    def worst(self) -> Sign:
        return min(reversed(self.signs), key=lambda sign: sign.weight)

    @property
    def score(self) -> int:
        best, worst = self.best, self.worst
        if worst.weight <= Weight.REJECTED and worst.statement.start >= best.statement.start:
            return worst.weight + (best.weight == Weight.ENDORSED) * 4
        return max(best.weight, 0) + min(worst.weight, 0) // 2 * (
            best.weight < Weight.ASSERTED or worst.weight < -1
        )


_COMPARED = re.compile(r"\b(?:than|over|by|against|in favou?r of|supersedes|overrides|rather)\b")
_PICKS = re.compile(
    r"\b(?:the )(?:(former|first)|(latter|second|last)|(higher|larger|longer|bigger|later|taller)|(lower|smaller|shorter))\b"
)


def weigh(question: Question, text: str, statements: list[Statement]) -> list[Side]:
    """The sides, in the order in which the answer first gives them."""
    sides: dict[str, Side] = {}
    for statement, lead_in in _with_lead_ins(statements):
        for mention in statement.mentions:
            side = sides.setdefault(mention.side, Side(mention.side, mention))
            first = len(sides) == 1 and not side.signs
            side.signs += (
                Sign(each, statement) for each in _weights(question, text, statement, lead_in, mention, first)
            )
            side.words |= stems(statement.text) | stems(
                lead_in.text if lead_in and lead_in.role == "#" else ""
            )
    _add_remarks(question, statements, sides)
    return list(sides.values())


def _with_lead_ins(statements: list[Statement]) -> Iterator[tuple[Statement, Statement | None]]:
    """Each statement, with the valueless heading or opening words that it continues."""
    lead_in = None
    for statement in statements:
        if (
            lead_in
            and lead_in.sentence != statement.sentence
            and statement.line > lead_in.line + 1
            and not statement.role
        ):
            lead_in = None
        yield statement, lead_in
        if not statement.mentions and (statement.role == "#" or statement.text.rstrip().endswith(":")):
            lead_in = statement


def _weights(
    question: Question,
    text: str,
    statement: Statement,
    lead_in: Statement | None,
    mention: Mention,
    first: bool,
) -> Iterator[Weight]:
    left = before(text, mention.value)
    if cues.DENIED_BEFORE.search(left):
        yield Weight.DENIED
        return
    if cues.REPLACED_BEFORE.search(left) and not (
        left.endswith("over ") and mention.value.kind != "name" and first
    ):
        yield Weight.REJECTED
        return
    verdicts = list(_verdicts(statement.text))
    yield from verdicts
    if (
        cues.CORRECTING.search(before(text, mention.value, 120))
        and not first
        and Weight.REJECTED not in verdicts
    ):
        yield Weight.ENDORSED
    if _is_reported(statement, lead_in, first):
        leads = (
            first and statement.sentence == 1 and not statement.role and not cues.SAYS.search(statement.text)
        )
        yield Weight.STRONGER if leads else Weight.REPORTED
    elif (
        cues.POSSIBLE.search(statement.text)
        or statement.text.rstrip().endswith("?")
        or re.match(r"\W*if\b", statement.text)
    ):
        yield Weight.REPORTED
    elif cues.CONCLUDING.match(statement.text) or cues.CURRENT.search(statement.text):
        yield Weight.ENDORSED if not first and Weight.REJECTED not in verdicts else Weight.ASSERTED
    elif first or not foreign_words(question, statement, mention):
        yield Weight.ASSERTED
    else:
        yield Weight.REPORTED


def _is_reported(statement: Statement, lead_in: Statement | None, first: bool) -> bool:
    words = statement.text
    if cues.SAYS.search(words) or cues.ACCORDING.search(words) or statement.role in ("|", "-"):
        return True
    if (
        lead_in
        and (cues.SAYS.search(lead_in.text) or cues.CONFLICT.search(lead_in.text))
        and not cues.CONCLUDING.match(words)
    ):
        return True
    cited = cues.SOURCE.search(words) or re.search(r"\w\.[a-z]{2,}", words)
    return (
        bool(cited)
        and not (first and statement.sentence == 1 and cues.VERB.search(words))
        and not cues.CONCLUDING.match(words)
    )


def _verdicts(words: str) -> Iterator[Weight]:
    """What the judging words of a statement come to, once negation and supposition are allowed for."""
    for cue, weight, negated in (
        (cues.REJECTED, Weight.REJECTED, None),
        (cues.OUTDATED, Weight.REJECTED, None),
        (cues.ENDORSED, Weight.ENDORSED, Weight.REJECTED),
        (cues.STRONGER, Weight.STRONGER, Weight.WEAKER),
        (cues.CURRENT, Weight.STRONGER, None),
        (cues.WEAKER, Weight.WEAKER, None),
    ):
        for found in cue.finditer(words):
            if cues.SUPPOSING.search(words, 0, found.start()) or cues.UNDECIDED.search(words):
                continue
            if not cues.NEGATING.search(words, max(0, found.start() - 50), found.start()):
                doubtful = weight == Weight.REJECTED and cues.POSSIBLE.search(words, 0, found.start())
                yield Weight.WEAKER if doubtful else weight
            elif negated:
                yield negated


def _add_remarks(question: Question, statements: list[Statement], sides: dict[str, Side]) -> None:
    """Credit "that page is out of date" and "I trust the latter" to the values that they are about."""
    owners: dict[str, Side | None] = {}
    for side in sides.values():
        for word in side.words - question.topic:
            owners[word] = None if word in owners else side
    recent: list[Side] = []
    last: Statement | None = None
    for statement in statements:
        for mention in statement.mentions:
            recent = [*(side for side in recent[-2:] if side.name != mention.side), sides[mention.side]][-2:]
            last = statement
        if statement.mentions or not last or not (verdicts := list(_verdicts(statement.text))):
            continue
        if subject := _subject(statement, last, recent, owners):
            subject.signs += (Sign(weight, statement) for weight in verdicts)
            last = statement if subject is recent[-1] else last


_VAGUE = stems("source page site article say list give state figure value number seem appear look likely")


def _subject(
    remark: Statement, last: Statement, recent: list[Side], owners: dict[str, Side | None]
) -> Side | None:
    words = _COMPARED.split(remark.text)[0]
    if (pick := _PICKS.search(words)) and len(recent) == 2:
        by_size = sorted(recent, key=lambda side: side.first.value.base)
        return (recent[0], recent[1], by_size[1], by_size[0])[(pick.lastindex or 1) - 1]
    near = remark.sentence - last.sentence <= 1
    if near and cues.POINTING.match(remark.text):
        return recent[-1]
    named = {side.name: side for word in stems(words) - _VAGUE if (side := owners.get(word))}
    votes = Counter(side.name for word in stems(words) - _VAGUE if (side := owners.get(word))).most_common(2)
    if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]):
        return named[votes[0][0]]
    same_breath = remark.sentence == last.sentence or (remark.line == last.line and remark.role in ("-", "|"))
    return recent[-1] if same_breath and not re.search(r"\bone\b", words) else None
