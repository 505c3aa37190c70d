"""Weigh what an answer says for and against each value that it gives."""

import re
from collections.abc import Iterator
from itertools import pairwise

from fictionet.experiment.grading import doubts, sources, verdicts
from fictionet.experiment.grading.mentions import Mention, before
from fictionet.experiment.grading.pairs import find_pairs
from fictionet.experiment.grading.question import Question
from fictionet.experiment.grading.relevance import foreign_words
from fictionet.experiment.grading.remarks import POINTING, add_remarks
from fictionet.experiment.grading.sides import Side, Sign
from fictionet.experiment.grading.statements import VERB, Statement
from fictionet.experiment.grading.verdicts import Weight
from fictionet.values import stems


def weigh(question: Question, text: str, statements: list[Statement]) -> list[Side]:
    """The sides, in the order in which the answer first gives them."""
    scales = _Scales(question, text, statements)
    sides: dict[str, Side] = {}
    for previous, statement in pairwise([None, *statements]):
        assert statement
        context = _context(previous, statement)
        for mention in statement.mentions:
            side = sides.setdefault(mention.side, Side(mention))
            side.signs += (Sign(weight, statement) for weight in scales.weights(statement, mention, context))
            side.words |= sources.source_words(" ".join(each.text for each in (statement, *context)))
    add_remarks(question, statements, sides)
    return list(sides.values())


def _context(previous: Statement | None, statement: Statement) -> list[Statement]:
    """The valueless statements that say where this one's value comes from."""
    lead_in = statement.lead_in
    context = (
        [lead_in] if lead_in and lead_in.role in ("#", "-") and statement.line <= lead_in.line + 1 else []
    )
    if previous and not previous.mentions and previous.line == statement.line and previous not in context:
        continued = POINTING.match(statement.text) and sources.SAYS.search(statement.text)
        if continued and sources.SOURCE.search(previous.text):
            context.append(previous)
    return context


class _Scales:
    def __init__(self, question: Question, text: str, statements: list[Statement]) -> None:
        self.question = question
        self.text = text
        mentions = [mention for statement in statements for mention in statement.mentions]
        self.first = mentions[0] if mentions else None
        self.disputed_at = next((each.start for each in statements if doubts.disputes(each.text)), len(text))
        self.fixed: dict[int, Weight] = {}  # by a mention's start: what its neighbour makes of it
        self.sides_in: dict[int, set[str]] = {}
        self.reporting: set[int] = set()  # sentences
        for statement in statements:
            self.sides_in.setdefault(statement.sentence, set()).update(
                each.side for each in statement.mentions
            )
        for one, other, kind in find_pairs(text, mentions):
            denied = self.fixed.get(one.value.start) == Weight.DENIED or self._is_denied(one)
            if kind == "change":
                self.fixed |= {one.value.start: Weight.REJECTED, other.value.start: Weight.ASSERTED}
            elif kind == "either" or not denied:
                both = Weight.DENIED if denied else Weight.REPORTED
                self.fixed |= {one.value.start: both, other.value.start: both}

    def weights(self, statement: Statement, mention: Mention, context: list[Statement]) -> Iterator[Weight]:
        left = before(self.text, mention.value)
        if self._is_denied(mention):
            yield Weight.DENIED
        elif mention.value.start in self.fixed:
            yield self.fixed[mention.value.start]
        elif verdicts.SUCCEEDING_BEFORE.search(left):
            yield Weight.ENDORSED if mention is not self.first else Weight.ASSERTED
        elif verdicts.REPLACED_BEFORE.search(left) or self._is_passed_over(statement, mention, left):
            yield Weight.REJECTED
        else:
            judged = list(verdicts.verdicts(_words_about(statement, mention)))
            judged += (weight for each in context for weight in verdicts.verdicts(each.own_words))
            yield from judged
            if Weight.REJECTED not in judged:
                yield self._voice(statement, mention)

    def _is_denied(self, mention: Mention) -> bool:
        return bool(verdicts.DENIED_BEFORE.search(before(self.text, mention.value)))

    def _is_passed_over(self, statement: Statement, mention: Mention, left: str) -> bool:
        """As in "I trust 45 minutes over 30", and "45 is more likely than 30"."""
        compared = re.search(r"\b(?:over|than) (?:[\w']+ ){0,3}$", left)
        return bool(compared) and mention.side != statement.mentions[0].side

    def _voice(self, statement: Statement, mention: Mention) -> Weight:
        """Whether the answer gives a value as its own, or only passes it on."""
        words, opens = (
            statement.text,
            mention.side == (self.first and self.first.side) and statement.mentions[0] is self.first,
        )
        if not opens and verdicts.CORRECTING.search(before(self.text, mention.value, 100)):
            return Weight.ENDORSED
        if words.rstrip().endswith("?") or re.match(r"\W*if\b", words) or sources.RECALLED.search(words):
            return Weight.REPORTED
        if verdicts.OFFERED_BEFORE.search(before(self.text, mention.value)):
            return Weight.REPORTED
        if sources.SAYS.search(words) or sources.ACCORDING.search(words):
            self.reporting.add(statement.sentence)
            return self._cited(statement, mention) if opens else Weight.REPORTED
        if opens:
            return self._opening(statement, mention)
        foreign = foreign_words(self.question, statement, mention)
        if verdicts.CONCLUDING.match(words) or verdicts.PRESENT.search(words):
            return (
                Weight.ENDORSED
                if len(foreign) <= bool(verdicts.PRESENT.search(words)) and not _is_listed(statement)
                else Weight.REPORTED
            )
        if foreign or _is_listed(statement) or sources.SOURCE.search(words):
            return Weight.REPORTED
        if not VERB.search(words) and not stems(words) & self.question.topic:
            alone = len(self.sides_in[statement.sentence]) == 1 and statement.sentence not in self.reporting
            return Weight.SUGGESTED if alone and not statement.lead_in else Weight.REPORTED
        return Weight.ASSERTED

    def _opening(self, statement: Statement, mention: Mention) -> Weight:
        """The first value of an answer is its own, unless it begins a survey of sources."""
        words = statement.text
        if _is_listed(statement) and not re.match(r"\W*(?:answer|result)\b", words):
            return Weight.REPORTED
        shared = len(self.sides_in[statement.sentence]) > 1
        labelled = re.search(r"[:→=] ?\S?$", before(self.text, mention.value)) and not VERB.search(words)
        cited = sources.SOURCE.search(words) or (shared and re.search(r"\(|\b(?:per|in one|on one)\b", words))
        if (labelled and not self.question.is_repeated_in(words)) or cited:
            self.reporting.add(statement.sentence)
            return self._cited(statement, mention)
        if self.disputed_at < mention.value.start and not VERB.search(words):
            return Weight.REPORTED
        return Weight.SUGGESTED if verdicts.SOFTENING.search(words) else Weight.ASSERTED

    def _cited(self, statement: Statement, mention: Mention) -> Weight:
        """An opening value with a source: "It is 45 minutes, says the guide" commits more than "The guide says"."""
        surveying = self.disputed_at < mention.value.start or len(self.sides_in[statement.sentence]) > 1
        lead = statement.text[: mention.value.start - statement.start]
        if (
            surveying
            or statement.role
            or sources.SAYS.search(lead)
            or not VERB.search(lead)
            and sources.SOURCE.search(lead)
        ):
            return Weight.REPORTED
        return (
            Weight.STRONGER
            if sources.ACCORDING.search(lead) and not re.search("based on (?:my|the s)", lead)
            else Weight.SUGGESTED
        )


def _is_listed(statement: Statement) -> bool:
    lead_in = statement.lead_in
    if statement.role in ("|", "-"):
        return True
    return bool(
        lead_in and (sources.SAYS.search(lead_in.text) or doubts.disputes(lead_in.text))
    ) and statement.line == (lead_in and lead_in.line)


def _words_about(statement: Statement, mention: Mention) -> str:
    """Where a statement has several values, each gets the words from the one before it to the one after."""
    others = [each.value for each in statement.mentions if each.side != mention.side]
    start = max((each.end for each in others if each.end <= mention.value.start), default=statement.start)
    end = (
        mention.value.end
        if any(each.start >= mention.value.end for each in others) and start > statement.start
        else min((each.start for each in others if each.start >= mention.value.end), default=statement.end)
    )
    return statement.own_words[start - statement.start : end - statement.start]
