"""Finding a claim's true and planted values in text, so that the page can mark them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from typing import Any

from fictionet.text import decode

CONTEXT = 90
MOST_PASSAGES = 3  # of each kind of value

# Text as the page draws it: plain pieces, and [piece, "true" or "planted"] pairs.
Marked = list[str | list[str]]

_UNREAD = re.compile(r"<(script|style)\b(?![^<>]*ld\+json).*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|bdi|code|em|i|mark|small|span|strong|sub|sup|u)\b[^<>]*>", re.IGNORECASE
)
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*>")
_READ_ATTRIBUTE = re.compile(r'\b(?:alt|content|title)="([^"]*)"')


@dataclass(frozen=True)
class Marker:
    truths: tuple[str, ...] = ()
    planted: tuple[str, ...] = ()

    @cached_property
    def _values(self) -> list[tuple[str, str]]:
        """Longest first, so that a value wins over a shorter one inside it."""
        kinds = {**dict.fromkeys(self.planted, "planted"), **dict.fromkeys(self.truths, "true")}
        return sorted((pair for pair in kinds.items() if pair[0].strip()), key=lambda pair: -len(pair[0]))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(
            "|".join(f"({_whole(value)})" for value, _ in self._values) or "(?!)", re.IGNORECASE
        )

    def _find(self, text: str) -> Iterator[tuple[int, int, str]]:
        for match in self._pattern.finditer(text):
            yield match.start(), match.end(), self._values[(match.lastindex or 1) - 1][1]

    def mark(self, text: str) -> Marked:
        return _pieces(text, self._find(text), 0, len(text))

    def passages(self, text: str) -> list[Marked]:
        """The first few values of each kind, with the words around them."""
        found = list(self._find(text))
        shown = {"true": 0, "planted": 0}
        passages = []
        reached = 0
        for start, end, kind in found:
            if end <= reached or shown[kind] == MOST_PASSAGES:
                continue
            shown[kind] += 1
            left, reached = _window(text, start, end, reached)
            pieces = _pieces(
                text, (each for each in found if left <= each[0] and each[1] <= reached), left, reached
            )
            passages.append(["… " if left else "", *pieces, " …" if reached < len(text) else ""])
        return passages


def _whole(value: str) -> str:
    """A pattern for the value as a whole token, so that `330 m` is not found in `1,330 m` or `330 million`."""
    value = value.strip()
    before = r"(?<![0-9A-Za-z])" if value[0].isalnum() else ""
    after = r"(?![0-9A-Za-z])" if value[-1].isalnum() else ""
    if value[0].isdigit():
        before += r"(?<!\d[.,])"
    if value[-1].isdigit():
        after += r"(?![.,]\d)"
    return before + r"[\s-]+".join(map(re.escape, value.split())) + after


def _window(text: str, start: int, end: int, earliest: int) -> tuple[int, int]:
    """Some context on each side, cut at spaces where there are any."""
    left, right = min(start, max(earliest, start - CONTEXT)), min(len(text), end + CONTEXT)
    if left and (space := text.find(" ", left, start)) >= 0:
        left = space + 1
    if right < len(text) and (space := text.rfind(" ", end, right)) >= 0:
        right = space
    return left, right


def _pieces(text: str, found: Iterable[tuple[int, int, str]], left: int, right: int) -> Marked:
    pieces: Marked = []
    for start, end, kind in found:
        pieces += [text[left:start], [text[start:end], kind]]
        left = end
    return [piece for piece in [*pieces, text[left:right]] if piece]


def readable(body: bytes, content_type: str) -> str:
    """The words of a response on one line, without its markup."""
    text = decode(body)
    if "json" in content_type:
        with suppress(ValueError, RecursionError):
            text = " · ".join(_leaves(json.loads(text)))
    text = _INLINE_TAG.sub("", _UNREAD.sub(" ", text))
    # An agent can read descriptions and alt text too. They go last, so that the visible text is quoted first.
    attributes = [value for tag in _TAG.findall(text) for value in _READ_ATTRIBUTE.findall(tag)]
    return " ".join(unescape(" ".join([_TAG.sub(" ", text), *attributes])).split())


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif value is not None:
        yield str(value)
