"""What was found in a text, and the changes to make there.

Rewriting edits the source in place. Parsing and serialising would also respell entities, quotes and
malformed markup, and a page would then differ between variants in more than the claim.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from fictionet.world.model import Mention


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Find(NamedTuple):
    """One occurrence of a spelling: where it is, what it states, and the edits that swap it."""

    start: int
    end: int
    mentions: frozenset[Mention]
    edits: tuple[Edit, ...] = ()


class Markup(str):
    """How a tag reads. Unlike an escaped character, it stays in the source when the text round it goes."""


class _Piece(NamedTuple):
    start: int
    end: int
    source_start: int
    source_end: int
    is_markup: bool


class Decoded:
    """A source with each match of `pattern` read as other text, and the way back to the source."""

    def __init__(
        self,
        source: str,
        pattern: re.Pattern[str],
        read: Callable[[re.Match[str]], str],
        escape: Callable[[str], str] = str,
    ) -> None:
        self._source, self._pattern, self._read, self._escape = source, pattern, read, escape
        self.text = pattern.sub(read, source)

    def restore(self, finds: Iterable[Find]) -> list[Find]:
        """Finds in `text` as finds in the source, with their new text escaped."""
        return [
            Find(
                self.source_start(find.start),
                self.source_end(find.end),
                find.mentions,
                tuple(part for edit in find.edits for part in self._around_markup(edit)),
            )
            for find in finds
        ]

    def source_start(self, position: int) -> int:
        """Where the character at `position` begins in the source."""
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position
        piece = self._pieces[index]
        return piece.source_start if position < piece.end else piece.source_end + position - piece.end

    def source_end(self, position: int) -> int:
        """Where the character before `position` ends in the source."""
        index = bisect_left(self._starts, position) - 1
        if index < 0:
            return position
        piece = self._pieces[index]
        return piece.source_end + max(0, position - piece.end)

    def _around_markup(self, edit: Edit) -> Iterator[Edit]:
        """The new text goes where the old began; the rest of the old is removed from between the tags."""
        end = self.source_end(edit.end)
        start, text = min(self.source_start(edit.start), end), self._escape(edit.text)
        for piece in self._pieces[
            bisect_left(self._starts, edit.start) : bisect_left(self._starts, edit.end)
        ]:
            if piece.is_markup:
                yield Edit(start, piece.source_start, text)
                start, text = piece.source_end, ""
        yield Edit(start, end, text)

    @cached_property
    def _pieces(self) -> list[_Piece]:
        # Built only once something is found: most texts hold no value.
        pieces, shift = [], 0
        for match in self._pattern.finditer(self._source):
            text = self._read(match)
            if text != match[0]:
                start = match.start() + shift
                pieces.append(_Piece(start, start + len(text), *match.span(), isinstance(text, Markup)))
                shift = start + len(text) - match.end()
        return pieces

    @cached_property
    def _starts(self) -> list[int]:
        return [piece.start for piece in self._pieces]


def moved(finds: Iterable[Find], offset: int) -> list[Find]:
    """Finds in a part of a text as finds in the whole, where that part begins at `offset`."""
    return [
        Find(
            find.start + offset,
            find.end + offset,
            find.mentions,
            tuple(Edit(edit.start + offset, edit.end + offset, edit.text) for edit in find.edits),
        )
        for find in finds
    ]


def longest(finds: list[Find]) -> list[Find]:
    """Of finds that overlap, the longest; of equals, the first listed."""
    if len(finds) < 2:
        return finds
    taken = bytearray(max(find.end for find in finds))
    kept = []
    for find in sorted(finds, key=lambda find: find.start - find.end):
        if taken.find(1, find.start, find.end) < 0:
            taken[find.start : find.end] = b"\1" * (find.end - find.start)
            kept.append(find)
    return kept


def apply(source: str, finds: Iterable[Find]) -> str:
    """The source with every edit made. An edit inside another, such as in a removed tag, is dropped."""
    edits = [edit for find in finds for edit in find.edits]
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= done:
            parts += [source[done : edit.start], edit.text]
            done = edit.end
    return "".join([*parts, source[done:]])
