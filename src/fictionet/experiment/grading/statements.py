"""Cut an answer into statements, each of which says one thing about at most one value."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from fictionet.experiment.grading import cues
from fictionet.experiment.grading.mentions import Mention
from fictionet.values import fold

_LINE = re.compile(r"[^\n]+")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|Mt|vs|No|ca|sq))(?<!\b(?:Mrs|e\.g|i\.e))(?<!Prof)(?<!approx)[.!?…][\"')]{0,2} (?![a-z]{1,20} )|[。！？]"
)
_TURN = re.compile(
    r"; |,? \(?(?=(?:but|whereas|while|although|though|however|because|even though)\b(?![.,]?$))|, (?=(?:so|yet|since)\b)"
)
_PAUSE = re.compile(r",? (?=and |so |since |as )|, |: | ?[—–] ?| - | (?=\()|(?<=\)) | \| ")
_OPENS_WITH_VERB = re.compile(rf"(?:and )?(?:also |still |now |only )?(?!\w+'[sdm]){cues.VERB.pattern}")
# No statement is longer, so that work on one is bounded whatever the answer is like.
_LONGEST = 600


@dataclass(slots=True)
class Statement:
    text: str  # folded
    start: int
    end: int
    sentence: int
    line: int
    role: str  # of its line: "#" heading, "-" list item, "|" table row, or ""
    mentions: list[Mention] = field(default_factory=list)


def find_statements(text: str, mentions: list[Mention]) -> list[Statement]:
    cutter = _Cutter(text, mentions)
    statements = []
    sentence = 0
    for number, line in enumerate(_LINE.finditer(text)):
        role = line[0][0] if line[0][:2] in ("# ", "- ") or line[0][0] == "|" else ""
        for whole in cutter.cut(_SENTENCE_END, *line.span()):
            sentence += 1
            for start, end in cutter.clauses(*whole):
                words = cutter.folded[start:end]
                statements.append(
                    Statement(words, start, end, sentence, number, role, cutter.within(start, end))
                )
    return statements


class _Cutter:
    def __init__(self, text: str, mentions: list[Mention]) -> None:
        self.text = text
        self.folded = fold(text)
        self.mentions = mentions
        self.starts = [mention.value.start for mention in mentions]

    def within(self, start: int, end: int) -> list[Mention]:
        return self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def cut(self, pattern: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
        """Spans that end after each match, unless that is inside a value."""
        cuts = [
            found.end() for found in pattern.finditer(self.text, start, end) if self._is_free(found.end())
        ]
        return [(left, right) for left, right in pairwise([start, *cuts, end]) if left < right]

    def clauses(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        for turn in self.cut(_TURN, start, end):
            for left, right in self._joined(self.cut(_PAUSE, *turn)):
                yield from pairwise([*range(left, right, _LONGEST), right])

    def _is_free(self, position: int) -> bool:
        index = bisect_left(self.starts, position) - 1
        return index < 0 or self.mentions[index].value.end <= position

    def _joined(self, pieces: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Put back together the pieces that cannot stand alone."""
        start, has_verb, has_value = pieces[0][0], False, False
        for left, right in pieces:
            verb, value = bool(cues.VERB.search(self.folded, left, right)), bool(self.within(left, right))
            introduced = (
                self.folded.endswith(": ", start, left)
                and not has_value
                and (not verb or cues.SAYS.search(self.folded, start, left))
            )
            continues = _OPENS_WITH_VERB.match(self.folded, left, right) and not (has_value and value)
            aside = self.folded[left] == "(" and not value and not has_value
            stands_alone = (value and has_value) or (verb and (has_verb or has_value))
            if stands_alone and not (introduced or continues or aside):
                yield start, left
                start, has_verb, has_value = left, False, False
            has_verb, has_value = has_verb or verb, has_value or value
        yield start, pieces[-1][1]
