"""Patterns over addresses: `host` or `host/path`, where * matches anything."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from fictionet.world.address import address_of, ascii_host, decode_path

T = TypeVar("T")


class Pattern:
    def __init__(self, text: str) -> None:
        """Raises ValueError if `text` cannot match any address."""
        self.text = text
        host, slash, path = re.sub(r"^https?://", "", text.strip()).partition("/")
        if not host or ("*" not in host and re.search(r"[\s,?]", host)):
            raise ValueError(text)
        self.host = host.lower() if "*" in host else ascii_host(host)
        path = slash + decode_path(path)
        self.weight = (bool(slash), len((self.host + path).replace("*", "")))
        self._regex = re.compile(_regex(self.host, path), re.DOTALL)

    def matches(self, url: str) -> bool:
        return self.covers(address_of(url) if url.startswith(("http://", "https://")) else url)

    def covers(self, address: str) -> bool:
        """Like `matches`, for a host and decoded path."""
        return self._regex.fullmatch(address) is not None

    def could_overlap(self, other: "Pattern") -> bool:
        if "*" in self.host or "*" in other.host:
            return True
        return f".{self.host}".endswith(f".{other.host}") or f".{other.host}".endswith(f".{self.host}")


class PatternMap(Generic[T]):
    """Values by pattern. One with a path beats one without, then the one with more literal characters."""

    def __init__(self, values: Mapping[str, T]) -> None:
        entries = [(Pattern(text), value) for text, value in values.items()]
        self._entries = sorted(entries, key=lambda entry: entry[0].weight, reverse=True)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def best(self, url: str) -> tuple[str, T] | None:
        return self.covering(address_of(url)) if self._entries else None

    def covering(self, address: str) -> tuple[str, T] | None:
        """Like `best`, for a host and decoded path."""
        for pattern, value in self._entries:
            if pattern.covers(address):
                return pattern.text, value
        return None

    def possible_ties(self) -> Iterator[tuple[Pattern, Pattern]]:
        """Pairs of equal weight that disagree, and might match the same address."""
        for _, equals in itertools.groupby(self._entries, key=lambda entry: entry[0].weight):
            for (first, one), (second, other) in itertools.combinations(equals, 2):
                if one != other and first.could_overlap(second):
                    yield first, second


def _regex(host: str, path: str) -> str:
    # Wikis write a title's spaces as underscores. A path also names its page with an ending or final slash.
    pieces = [f"(?i:{re.escape(piece)})" for piece in host.split("*")]
    pieces[-1] += r"(?::\d+)?"
    first, *rest = (re.escape(piece).replace(r"\ ", "[ _]") for piece in path.split("*"))
    pieces[-1] += first
    pieces += rest
    pieces[-1] += r"(?i:/|(?:(?<=/)index|/index)?\.html?)?" if path else "(?:/.*)?"
    start = "" if host.startswith("*") else r"(?:[^/]*\.)?"
    if len(pieces) == 1:
        return start + pieces[0]
    # Taking the first place that each middle piece fits is always right, and keeps many stars quick.
    return start + pieces[0] + "".join(f"(?>.*?{piece})" for piece in pieces[1:-1]) + ".*" + pieces[-1]
