"""What a report says, apart from how it is drawn. The terminal and the page both render a Document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fictionet.report.stats import Rate


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # a smaller second line
    trials: Sequence[int] = ()  # ids of the trials that a click opens
    shade: float | None = None  # from 0 to 1, for a heat grid
    tone: str = ""  # the shade's colour: an outcome, or good, bad or neutral
    counted: int | None = None  # in a rate, how many of `trials`, from the first, make its numerator
    bar: Mapping[str, float] = field(default_factory=dict)  # tone -> share, drawn under the text


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold text, and the rest figures."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    caption: str = ""
    labels: int = 1
    page_only: bool = False

    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Point:
    label: str
    rate: Rate
    trials: Sequence[int] = ()
    series: str = ""  # tells apart points with one label


@dataclass(frozen=True)
class Intervals:
    """A chart of rates, each a dot on its interval."""

    title: str
    points: Sequence[Point]
    tone: str = "neutral"


@dataclass(frozen=True)
class Stack:
    label: str
    parts: Mapping[str, Sequence[int]]  # outcome -> trial ids
    series: str = ""

    @property
    def total(self) -> int:
        return sum(len(ids) for ids in self.parts.values())


@dataclass(frozen=True)
class Stacks:
    """A chart of bars, each split by outcome."""

    title: str
    stacks: Sequence[Stack]


Block = Table | Note | Intervals | Stacks


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    intro: str = ""
    page_only: bool = False


@dataclass(frozen=True)
class TrialExtra:
    """What a study adds to one trial's view: labelled texts, and more values to mark."""

    facts: Mapping[str, str] = field(default_factory=dict)
    truths: Sequence[str] = ()
    planted: Sequence[str] = ()


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str = ""
    sections: Sequence[Section] = ()
    data: Mapping[str, Any] = field(default_factory=dict)  # what --json prints
    extras: Mapping[int, TrialExtra] = field(default_factory=dict)  # by trial id
