"""A Document as plain tables in the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from fictionet.report.blocks import Cell, Document, Note, Section, Table
from fictionet.text import printable

GAP = 2
PROSE_WIDTH = 100
PIPE_WIDTH = 200  # With no screen to fit, a row stays on one line, for grep.
WIDEST_CELL = 60


class Column(NamedTuple):
    heading: Text
    cells: list[Text]
    is_label: bool


def print_document(document: Document, *, brief: bool = False, console: Console | None = None) -> None:
    """`brief` prints only the first section."""
    console = console or open_console()
    _prose(console, document.title, "bold")
    _prose(console, document.subtitle)
    for section in document.sections[: 1 if brief else None]:
        if not section.page_only:
            print_section(section, console)


def open_console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    return console


def print_section(section: Section, console: Console) -> None:
    console.print()
    _prose(console, section.title, "bold underline")
    _prose(console, section.intro, "dim")
    for block in section.blocks:
        if isinstance(block, Note):
            _prose(
                console, f"! {block.text}" if block.warning else block.text, "yellow" if block.warning else ""
            )
        elif isinstance(block, Table) and not block.page_only:
            for position, part in enumerate(_fitted(block, console.width)):
                console.print()
                _prose(console, "" if position else block.caption, "dim")
                console.print(part)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _prose(console: Console, text: str, style: str = "") -> None:
    if text:
        for line in Text(_one_line(text), style).wrap(console, min(console.width, PROSE_WIDTH)):
            line.rstrip()
            console.print(line)


def _fitted(table: Table, width: int) -> Iterator[RichTable]:
    """The table, with its cells folded and then in parts if need be. Figures are never cut short."""
    columns = _columns(table, folded=False)
    repeated = min(table.labels, 2)  # the columns that name a row, in every part
    if _width(columns) > width:
        columns = _columns(table, folded=True)
    if _width(columns) > width and table.labels == 2 < len(columns):
        columns, repeated = _nested(columns), 1
    parts = [columns[: repeated + 1]]
    for column in columns[repeated + 1 :]:
        if _width([*parts[-1], column]) > width:
            parts.append(columns[:repeated])
        parts[-1].append(column)
    return map(_draw, parts)


def _columns(table: Table, *, folded: bool) -> list[Column]:
    rows = table.cells()
    columns = []
    for position, name in enumerate(table.columns):
        is_label = position < table.labels
        cells = [(_label if is_label else _figure)(row[position], folded) for row in rows]
        heading = _one_line(name)
        if folded:
            room = max([1, *map(_text_width, cells), *map(cell_len, heading.split())])
            heading = textwrap.fill(heading, room)
        columns.append(Column(Text(heading), cells, is_label))
    return columns


def _nested(columns: Sequence[Column]) -> list[Column]:
    """The same, narrower: each value of the first column heads its rows instead of standing beside them."""
    outer, inner, *figures = columns
    nested = [Column(Text(f"{outer.heading}\n  {inner.heading}"), [], True)]
    nested += [Column(column.heading, [], False) for column in figures]
    for position, group in enumerate(outer.cells):
        name = Text(textwrap.indent(inner.cells[position].plain, "  "))
        rows = [[name, *(column.cells[position] for column in figures)]]
        if position == 0 or group != outer.cells[position - 1]:
            rows.insert(0, [group, *(Text() for _ in figures)])
        for row in rows:
            for column, cell in zip(nested, row, strict=True):
                column.cells.append(cell)
    return nested


def _label(cell: Cell, folded: bool) -> Text:
    words = _one_line(cell.text)
    return Text(words.replace(" (", "\n(") if folded else words)


def _figure(cell: Cell, folded: bool) -> Text:
    words = _one_line(cell.text)
    text = Text(words.replace(", ", ",\n") if folded else words)
    if cell.note:
        text.append("\n" if folded else " ")
        text.append(f"[{_one_line(cell.note)}]", "dim")
    return text


def _text_width(text: Text) -> int:
    return min(WIDEST_CELL, max(map(cell_len, text.plain.split("\n"))))


def _width(columns: Sequence[Column]) -> int:
    return sum(max(map(_text_width, [column.heading, *column.cells])) + GAP for column in columns) - GAP


def _draw(columns: Sequence[Column]) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0))
    for heading, _, is_label in columns:
        table.add_column(
            heading, justify="left" if is_label else "right", overflow="fold", max_width=WIDEST_CELL
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*row)
    return table
