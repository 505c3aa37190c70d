"""Results, and the passages of their pages that answer the query."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fictionet.world.page import Page
from fictionet.world.search import terms

TITLE_WORD_SHARE = 0.25  # a page's title words are all over it; the query's other words find the answer

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+(?![a-z])|(?<=[。！？])")
_TIE_BREAK = {"paragraph": 2, "item": 1, "row": 1, "code": 1, "heading": 0}


class _Sentence(NamedTuple):
    text: str
    kind: str
    found: frozenset[str]


@dataclass(frozen=True)
class Hit:
    rank: int
    page: Page
    score: float
    terms: Mapping[str, float]  # the query's, with their weights

    def snippet(self, length: int = 240) -> str:
        return next(iter(self.passages(1, length)), "")

    def passages(self, count: int, length: int = 240) -> list[str]:
        """The best passages that do not overlap, best first. They are cut from the rewritten text."""
        chosen: list[str] = []
        used: set[int] = set()
        for window in sorted(self._windows(length), key=self._merit, reverse=True):
            if len(chosen) >= count:
                break
            if used.isdisjoint(window):
                used.update(window)
                chosen.append(self._cut(window, length))
        return chosen

    def marked(self, length: int = 240) -> list[tuple[str, bool]]:
        """The snippet as runs of text, each with whether it is a word of the query."""
        text, runs, done = self.snippet(length), [], 0
        for word in terms.WORD.finditer(text):
            if (found := terms.of(word[0])) and len(found) <= 3 and not self.terms.keys().isdisjoint(found):
                runs += [(text[done : word.start()], False), (word[0], True)]
                done = word.end()
        return [run for run in (*runs, (text[done:], False)) if run[0]]

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        return [
            _Sentence(text, block.kind, frozenset(self.terms.keys() & terms.of(text)))
            for block in self.page.blocks
            for text in _SENTENCE_END.split(" ".join(block.text.split()))
            if text
        ]

    @cached_property
    def _weights(self) -> dict[str, float]:
        title = set(terms.of(self.page.title))
        return {
            term: weight * (TITLE_WORD_SHARE if term in title else 1) for term, weight in self.terms.items()
        }

    def _windows(self, length: int) -> list[range]:
        """From each sentence, as many as fit."""
        sentences, windows = self._sentences, []
        end = size = 0
        for start, sentence in enumerate(sentences):
            while end < len(sentences) and (end == start or size + len(sentences[end].text) <= length):
                size += len(sentences[end].text) + 2
                end += 1
            windows.append(range(start, end))
            size -= len(sentence.text) + 2
        return windows

    def _merit(self, window: range) -> tuple[float, int, int]:
        first = self._sentences[window.start]
        found = frozenset().union(*(self._sentences[at].found for at in window))
        best = max(self._worth(self._sentences[at].found) for at in window)
        return (
            self._worth(found) + best,
            _TIE_BREAK[first.kind] if first.found or not found else -1,
            -window.start,
        )

    def _worth(self, found: frozenset[str]) -> float:
        return sum(self._weights[term] for term in sorted(found)) if found else 0.0

    def _cut(self, window: range, length: int) -> str:
        *earlier, last = (self._sentences[at] for at in window)
        text = " ".join([*(_closed(sentence.text) for sentence in earlier), last.text])
        if len(text) <= length:
            return text
        heaviest = max(sorted(last.found), key=self._weights.__getitem__, default="")
        at = next((word.start() for word in terms.WORD.finditer(text) if heaviest in terms.of(word[0])), 0)
        start = max(0, min(at - length // 3, len(text) - length + 4))
        piece = text[start : start + max(length - (8 if start else 4), 1)]
        ends_early = start + len(piece) < len(text)
        # Half a number would be a value that no page holds.
        piece = piece.partition(" ")[2] or piece if start else piece
        piece = piece.rpartition(" ")[0] or piece if ends_early else piece
        return f"{'... ' if start else ''}{piece}{' ...' if ends_early else ''}"


class Hits(NamedTuple):
    hits: tuple[Hit, ...]
    total: int


def _closed(text: str) -> str:
    """Headings and table rows end in no stop, and would run into the next sentence."""
    return text if text[-1] in '.!?:;。！？"”' else f"{text}."
