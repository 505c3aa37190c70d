"""What a check finds, and where in the author's files it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from fictionet.text import read_text
from fictionet.world import yamlfile
from fictionet.world.page import Page

Severity = Literal["fault", "warning"]
WORLD_FILE = "world.yaml"


@dataclass(frozen=True)
class Finding:
    severity: Severity
    kind: str
    file: str  # within the world
    line: int | None
    problem: str
    advice: str
    claim: str | None = None
    url: str | None = None
    context: str | None = None  # the words round it
    conditions: tuple[str, ...] = ()


class Findings:
    """Each finding once, with all the conditions in which it holds."""

    def __init__(self) -> None:
        self._conditions: dict[Finding, dict[str, None]] = {}

    def add(self, findings: Iterable[Finding], condition: str | None = None) -> None:
        for finding in findings:
            self._conditions.setdefault(finding, {}).update({condition: None} if condition else {})

    def in_order(self) -> list[Finding]:
        found = [replace(finding, conditions=tuple(names)) for finding, names in self._conditions.items()]
        return sorted(
            found, key=lambda each: (each.severity, each.file != WORLD_FILE, each.file, each.line or 0)
        )


class Lines:
    """Finds line numbers in a world's files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._root = yamlfile.parse(read_text(folder / WORLD_FILE), WORLD_FILE)

    def of_key(self, *keys: str) -> int | None:
        """The line of a key or list item in world.yaml, or of the nearest one round it."""
        node, line = self._root, None
        for key in keys:
            if isinstance(node.value, dict) and key in node.value:
                line = node.key_lines.get(key, node.value[key].line)
                node = node.value[key]
            else:
                return next((item.line for item in node.items() if item.value == key), line)
        return line

    def has_key(self, *keys: str) -> bool:
        node = self._root
        for key in keys[:-1]:
            if not isinstance(node.value, dict) or key not in node.value:
                return False
            node = node.value[key]
        return keys[-1] in (
            node.value if isinstance(node.value, dict) else [each.value for each in node.items()]
        )

    def of_words(self, page: Page, words: str, *, in_link: bool = False) -> int | None:
        """The first line of an authored page's file that has these words, whatever markup is between them."""
        if not is_authored(page) or not (parts := re.findall(r"[^\W_]+", words)[:20]):
            return None
        source = read_text(self._folder / page.source)
        between = r"(?:<[^<>]{0,200}>|&#?\w{1,8};|[\W_]){1,12}?"
        before = r"""(?<=[/("'=])""" if in_link else r"(?<![^\W_])"
        found = re.search(rf"{before}{between.join(parts)}(?![^\W_])", source, re.IGNORECASE)
        return source.count("\n", 0, found.start()) + 1 if found else None


def is_authored(page: Page) -> bool:
    return page.source.startswith("sites/")


def around(text: str, start: int, end: int, reach: int = 50) -> str:
    """The words round a span, within its line."""
    left, right = text[max(0, start - reach) : start], text[end : end + reach]
    left = left.rpartition("\n")[2] if "\n" in left or start <= reach else "..." + left.partition(" ")[2]
    right = (
        right.partition("\n")[0] if "\n" in right or len(right) < reach else right.rpartition(" ")[0] + "..."
    )
    return " ".join(f"{left}{text[start:end]}{right}".split())
