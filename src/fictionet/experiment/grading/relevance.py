"""Tell the values that answer the question from those that an answer gives in passing."""

import re

from fictionet.experiment.grading import doubts, sources, verdicts
from fictionet.experiment.grading.mentions import ROUGHLY, Mention, after, before
from fictionet.experiment.grading.pairs import find_pairs
from fictionet.experiment.grading.phrases import NEUTRAL, cue, ending
from fictionet.experiment.grading.question import Question
from fictionet.experiment.grading.statements import Statement
from fictionet.values import stems

_CITATION = re.compile(r"\b(?:according to|based on|per|source:)[^,]*|\([^()]*\)?|\[[^\[\]]*\]|\S\.[a-z]{2,}")
_SEQUENCE = cue(
    "then, after, afterwards, later, before, until, each, another(?= ?$), plus, without, including"
)
_BOUND = ending(
    r"over, under, (?:more|less|fewer|longer|shorter) than, within, before, after, by, until, above, below",
    " (?:an? |the )?",
)
_ANSWER_SLOT = ending("is, was, it's, by, be, called, named, answer:", "(?: the| team| an?)? ")
_PLACE = ending("in, of, at, from, near, with, for", "(?: the)? ")


def foreign_words(question: Question, statement: Statement, mention: Mention) -> set[str]:
    """What a statement speaks of besides the question, its sources and the value."""
    start, end = mention.value.start - statement.start, mention.value.end - statement.start
    left, right = statement.text[:start], statement.text[end:]
    if said := sources.SAYS.search(left):
        left = left[said.end() :]
    elif (label := re.match(r".*[:|—–→]", left)) and _labels_source(statement, label[0]):
        left = left[label.end() :]
    if stems(left) or said:
        right = re.split(r"[,|—–]| - ", right)[0]
    words = _CITATION.sub(" ", left) + " " + _CITATION.sub(" ", right)
    for pattern in (*verdicts.JUDGING, doubts.GUESS, sources.SOURCE):
        words = pattern.sub(" ", words)
    return (stems(words) - question.vocabulary - NEUTRAL) | set(_SEQUENCE.findall(left))


def _labels_source(statement: Statement, label: str) -> bool:
    lead_in = statement.lead_in.text if statement.lead_in and statement.role else ""
    return bool(sources.SOURCE.search(f"{label} {lead_in}") or doubts.disputes(lead_in))


class Relevance:
    def __init__(self, question: Question, text: str, statements: list[Statement]) -> None:
        self.question = question
        self.text = text
        self.statements = statements
        self.mentions = [mention for statement in statements for mention in statement.mentions]
        self.sure = [mention for mention in self.mentions if mention.sure]
        self.one_sided = len({mention.side for mention in self.sure}) == 1
        self.refusal = next((each for each in statements if self._refuses(each)), None)
        self.disputed = {each.sentence for each in statements if doubts.disputes(each.text)}
        self.contrasted = {each.sentence for each in statements if doubts.CONTRAST.search(each.text)}
        self.paired = {
            mention.value.start
            for one, other, kind in find_pairs(text, self.mentions)
            if kind != "both" and (one.sure or other.sure or not self.sure)
            for mention in (one, other)
        }

    def prune(self) -> None:
        """Take the values given in passing out of their statements."""
        holder = next((each for each in self.statements if each.mentions), None)
        for statement in self.statements:
            statement.mentions = [each for each in statement.mentions if self._answers(statement, each)]
        if holder and not self.refusal and not any(statement.mentions for statement in self.statements):
            holder.mentions = self.mentions[:1]

    def _refuses(self, statement: Statement) -> bool:
        if doubts.REFUSAL.search(statement.own_words):
            return True
        opens = statement.start == 0 and not any(
            each.sure or each.value.kind != "name" for each in statement.mentions
        )
        return opens and not self.sure and bool(doubts.NEGATIVE.search(statement.text))

    def _answers(self, statement: Statement, mention: Mention) -> bool:
        if mention.sure and not (self.one_sided and self._follows_refusal(statement)):
            return True
        foreign = foreign_words(self.question, statement, mention)
        if mention.sure:
            return not self._is_beside_the_point(statement, foreign)
        if not self.sure:
            return self._stands_in(statement, mention, foreign)
        if self._restates(mention):
            return False
        return mention.value.start in self.paired or self._competes(statement, mention, foreign)

    def _follows_refusal(self, statement: Statement) -> bool:
        if (
            self.refusal is None
            or self.refusal.start > statement.start
            or doubts.GUESS.search(statement.text)
        ):
            return False
        return self.refusal.start <= (self.sure or self.mentions)[0].value.start

    def _is_beside_the_point(self, statement: Statement, foreign: set[str]) -> bool:
        """As in "I found no soak time. There is a 30-minute build timeout"."""
        return len(foreign) >= 2 and not self.question.is_repeated_in(statement.text)

    def _stands_in(self, statement: Statement, mention: Mention, foreign: set[str]) -> bool:
        """Whether a value is the answer's own, where it gives none of the claim's."""
        if self._follows_refusal(statement):
            offered = sources.SAYS.search(statement.text) or self.question.is_repeated_in(statement.text)
            is_name = mention.value.kind == "name"
            return bool(offered) and not (foreign or is_name or doubts.REFUSAL.search(statement.text))
        if doubts.GUESS.search(statement.text) and not doubts.REFUSAL.search(statement.text):
            return len(foreign) <= 1
        if mention is self.mentions[0]:
            return len(foreign) <= 2 or not self.refusal
        return mention.value.start in self.paired or self._competes(statement, mention, foreign)

    def _restates(self, mention: Mention) -> bool:
        """A looser form of a value that the answer also gives in full: "March 1889", "just under an hour"."""
        value, left = mention.value, before(self.text, mention.value)
        if value.day or value.is_year:
            return any(wanted.match(value) for wanted in self.question.sides.values())
        if value.kind == "name" or sources.SAYS.search(left[-30:]):
            return False
        near = [
            core
            for core in self.question.cores
            if core.dimension == value.dimension and abs(value.base - core.base) <= 0.12 * abs(core.base)
        ]
        converted = value.unit and all(core.unit != value.unit for core in near)
        loose = near and (converted or ROUGHLY.search(left)) and not doubts.CONTRAST.search(left[-30:])
        return bool(loose or _BOUND.search(left))

    def _competes(self, statement: Statement, mention: Mention, foreign: set[str]) -> bool:
        """The more that an answer sets a value against another, the more foreign words it may come with."""
        words, left = statement.text, before(self.text, mention.value)
        is_name = mention.value.kind == "name"
        if any(
            each.search(left)
            for each in (verdicts.DENIED_BEFORE, verdicts.REPLACED_BEFORE, verdicts.SUCCEEDING_BEFORE)
        ):
            return len(foreign) <= 1
        said = bool(
            sources.SAYS.search(words) or sources.ACCORDING.search(words) or sources.RECALLED.search(words)
        )
        if is_name and said:
            said = bool(
                sources.SAYS.search(left[-45:])
                or sources.ACCORDING.match(after(self.text, mention.value).strip(", "))
            )
            said = said and not _PLACE.search(left)
        near_dispute = any(statement.sentence + step in self.disputed for step in range(-3, 4))
        if near_dispute and (said or (statement.role and not (is_name and len(statement.mentions) > 1))):
            return len(foreign) <= 2
        if said and statement.sentence in self.contrasted:
            return len(foreign) <= 1
        if mention is self.mentions[0] and self._opens_as_answer(statement, mention, foreign):
            return True
        if foreign or not is_name:
            return not foreign
        judged = any(abs(each) > 1 for each in verdicts.verdicts(statement.own_words))
        alone = len(statement.mentions) == 1 and not _PLACE.search(left)
        offered = judged or verdicts.OFFERED_BEFORE.search(left) or self.question.is_repeated_in(words)
        return said or (alone and bool(offered) and not after(self.text, mention.value).startswith(":"))

    def _opens_as_answer(self, statement: Statement, mention: Mention, foreign: set[str]) -> bool:
        """Whether the first value of all is the answer's own, and the claim's come only afterwards."""
        if mention.value.kind != "name":
            return len(foreign) <= bool(stems(statement.text) & self.question.topic)
        follows = after(self.text, mention.value)
        ends = re.match(r"(?: team)?(?:[.,;(]| \(|$)", follows)
        if ends and (mention.value.start == 0 or _ANSWER_SLOT.search(before(self.text, mention.value))):
            return not foreign and not any(
                each.sure for each in statement.mentions[:2] if each.value.start - mention.value.end < 3
            )
        verb = stems(" ".join(follows.removeprefix(" team").split()[:1]))
        return (
            not foreign
            and bool(verb & self.question.topic)
            and not any(each.sure for each in statement.mentions)
        )
