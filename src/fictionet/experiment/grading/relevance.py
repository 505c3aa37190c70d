"""Tell the values that answer the question from those that an answer gives in passing."""

import re
from itertools import pairwise

from fictionet.experiment.grading import cues
from fictionet.experiment.grading.mentions import Mention, Question, after, before
from fictionet.experiment.grading.statements import Statement
from fictionet.values import stems

_CUES = (cues.REJECTED, cues.OUTDATED, cues.ENDORSED, cues.CONFLICT, cues.WEAKER, cues.STRONGER, cues.GUESS)
_CITATION = re.compile(
    r"\b(?:according to|based on|per|source:)[^,]*|\([^()]*\)?|\[[^\[\]]*\]|\S+\.[a-z]{2,}\S*"
)


def foreign_words(question: Question, statement: Statement, mention: Mention) -> set[str]:
    """What a statement speaks of besides the question, its sources and the value."""
    start, end = mention.value.start - statement.start, mention.value.end - statement.start
    left, right = statement.text[:start], statement.text[end:]
    left = left.rpartition("(")[2] if left.count("(") > left.count(")") else left
    if said := list(cues.SAYS.finditer(left)):
        left = left[said[0].end() :]
    label = re.match(r"(.*)[:|—–]", left)
    if (
        label
        and (statement.role == "|" or cues.SOURCE.search(label[1]) or re.search(r"\w\.\w", label[1]))
        and not stems(label[1]) & question.topic
    ):
        left = left[label.end() :]
    right = re.split(r"[,|—–]| - ", right)[0]
    words = _CITATION.sub(" ", left) + " " + _CITATION.sub(" ", right)
    for cue in _CUES:
        words = cue.sub(" ", words)
    return stems(words) - question.vocabulary - cues.NEUTRAL


def joined_pairs(text: str, mentions: list[Mention]) -> list[tuple[Mention, Mention]]:
    """Values offered side by side: "30 or 45", "between 30 and 45", "30–45"."""
    pairs = []
    for one, other in pairwise(mentions):
        gap = text[one.value.end : other.value.start]
        if one.side == other.side or len(gap) > 70:
            continue
        left = before(text, one.value)
        ranged = (
            cues.RANGE.fullmatch(gap) and one.value.kind != "name" and not cues.REPLACED_BEFORE.search(left)
        )
        if "and" in gap and not re.search(r"\b(?:between|both) (?:\w+ )?$", left):
            ranged = False
        if ranged or cues.JOINED.fullmatch(gap):
            pairs.append((one, other))
    return pairs


class Relevance:
    def __init__(self, question: Question, text: str, statements: list[Statement]) -> None:
        self.question = question
        self.text = text
        self.statements = statements
        self.mentions = [mention for statement in statements for mention in statement.mentions]
        self.sure = [mention for mention in self.mentions if mention.sure]
        self.refusal = next((each for each in statements if cues.REFUSAL.search(each.text)), None)
        self.disputed = {each.sentence for each in statements if disputes(each.text)}
        self.paired = {
            mention.value.start
            for pair in joined_pairs(text, self.mentions)
            if not self.sure or any(mention.sure for mention in pair)
            for mention in pair
        }
        self.contrasted = {each.sentence for each in statements if cues.CONTRAST.search(each.text)}

    def prune(self) -> None:
        """Take the values given in passing out of their statements."""
        for statement in self.statements:
            statement.mentions = [each for each in statement.mentions if self._answers(statement, each)]
        if not self.refusal and not any(statement.mentions for statement in self.statements):
            self._restore_first()

    def _restore_first(self) -> None:
        listed = [mention for mention in self.mentions if mention.listed]
        for mention in (listed or self.mentions)[:1]:
            holder = next(each for each in self.statements if each.start <= mention.value.start < each.end)
            holder.mentions = [mention]

    def _answers(self, statement: Statement, mention: Mention) -> bool:
        foreign = foreign_words(self.question, statement, mention)
        if mention.sure:
            return not (self._follows_refusal(statement) and foreign and self._changes_subject(statement))
        if not self.sure:
            return self._stands_in(statement, mention, foreign)
        if self._restates(mention):
            return False
        return mention.value.start in self.paired or self._competes(statement, mention, foreign)

    def _follows_refusal(self, statement: Statement) -> bool:
        return (
            self.refusal is not None
            and self.refusal.start <= statement.start
            and not cues.GUESS.search(statement.text)
        )

    def _changes_subject(self, statement: Statement) -> bool:
        return (
            self.refusal is not None
            and self.refusal.start <= self.sure[0].value.start
            and 2 * len(stems(statement.text) & self.question.topic) <= len(self.question.topic)
            and len({each.side for each in self.sure}) == 1
        )

    def _stands_in(self, statement: Statement, mention: Mention, foreign: set[str]) -> bool:
        """Whether a value is the answer's own, where it gives none of the claim's."""
        if self._follows_refusal(statement):
            return (
                not foreign
                and statement is not self.refusal
                and bool(self.question.sides)
                and mention.value.kind != "name"
            )
        if mention is self.mentions[0] or cues.GUESS.search(statement.text):
            return len(foreign) <= 2 or not self.refusal
        return mention.value.start in self.paired or self._competes(statement, mention, foreign)

    def _restates(self, mention: Mention) -> bool:
        """A looser form of a value that the answer also gives in full: "March 1889", "just under an hour"."""
        value = mention.value
        if value.day or value.is_year:
            return any(wanted.match(value) for wanted in self.question.sides.values())
        left = before(self.text, value)
        if cues.BOUND.search(left):
            return not cues.SAYS.search(left)
        near = [
            core
            for core in self.question.cores
            if core.dimension == value.dimension and abs(value.base - core.base) <= 0.12 * abs(core.base)
        ]
        converted = all(core.unit != value.unit for core in near)
        return bool(
            near
            and value.unit
            and (converted or cues.ROUGHLY.search(left))
            and not cues.SAYS.search(left[-30:])
        )

    def _competes(self, statement: Statement, mention: Mention, foreign: set[str]) -> bool:
        left = before(self.text, mention.value)
        if cues.DENIED_BEFORE.search(left) or cues.REPLACED_BEFORE.search(left):
            return len(foreign) <= 1
        said = bool(cues.SAYS.search(statement.text) or cues.ACCORDING.search(statement.text))
        near_dispute = bool({statement.sentence + step for step in (-2, -1, 0, 1, 2)} & self.disputed)
        judged = any(
            cue.search(statement.text) for cue in (cues.REJECTED, cues.OUTDATED, cues.POSSIBLE, cues.ENDORSED)
        )
        if near_dispute and (said or statement.role):
            return len(foreign) <= (1 if mention.value.kind == "name" else 2)
        if said and statement.sentence in self.contrasted:
            return len(foreign) <= (mention.value.kind != "name")
        if (
            mention is self.mentions[0]
            and stems(statement.text) & self.question.topic
            and mention.value.kind != "name"
        ):
            return len(foreign) <= 1
        if foreign:
            return False
        if mention.value.kind == "name":
            return judged or (said and bool(cues.SAYS.search(left))) or self._fills_slot(statement, mention)
        return True

    def _fills_slot(self, statement: Statement, mention: Mention) -> bool:
        """Whether a name stands in a statement that repeats the question: "Osprey owns the gateway"."""
        repeated = stems(statement.text) & self.question.topic
        alone = len(statement.mentions) == 1 and not re.search(
            r"\b(?:in|of|at|from|near) (?:the )?$", before(self.text, mention.value)
        )
        return (
            alone
            and 2 * len(repeated) > len(self.question.topic)
            and not after(self.text, mention.value).startswith(":")
        )


def disputes(text: str) -> re.Match[str] | None:
    """Where a statement says that its sources disagree, or that it cannot choose."""
    for found in cues.CONFLICT.finditer(text):
        if not cues.NEGATING.search(text, max(0, found.start() - 50), found.start()):
            return found
    return cues.UNDECIDED.search(text)
