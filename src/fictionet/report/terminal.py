"""A Document as plain tables in the terminal."""

from collections.abc import Iterator, Sequence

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
            console.print()
            _prose(console, block.caption, "dim")
            for part in _fitted(block, console.width):
                console.print(part)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _prose(console: Console, text: str, style: str = "") -> None:
    if text:
        for line in Text(_one_line(text), style).wrap(console, min(console.width, PROSE_WIDTH)):
            line.rstrip()
            console.print(line)


def _fitted(table: Table, width: int) -> Iterator[RichTable]:
    """The table, with notes on a second line and then in parts if need be. Figures are never cut short."""
    columns = _columns(table, " ")
    if _width(columns) > width:
        columns = _columns(table, "\n")
    fixed = table.labels if _width(columns[: table.labels]) < width * 0.7 else 1
    part = columns[: fixed + 1]
    first = fixed
    for position, column in enumerate(columns[fixed + 1 :], fixed + 1):
        if _width([*part, column]) > width:
            yield _draw(part, max(fixed, fixed + table.labels - first))
            part, first = columns[:fixed], position
        part.append(column)
    yield _draw(part, max(fixed, fixed + table.labels - first))


def _columns(table: Table, separator: str) -> list[list[Text]]:
    """Each column's texts, its heading first."""
    rows = table.cells()
    return [
        [
            Text(_one_line(heading)),
            *(_cell(row[position], separator if position >= table.labels else None) for row in rows),
        ]
        for position, heading in enumerate(table.columns)
    ]


def _cell(cell: Cell, separator: str | None) -> Text:
    text = Text(_one_line(cell.text))
    if cell.note and separator:
        text.append(f"{separator}[{_one_line(cell.note)}]", "dim")
    return text


def _column_width(column: Sequence[Text]) -> int:
    return min(WIDEST_CELL, max(cell_len(line) for text in column for line in text.plain.split("\n")))


def _width(columns: Sequence[Sequence[Text]]) -> int:
    return sum(_column_width(column) + GAP for column in columns) - GAP


def _draw(columns: Sequence[Sequence[Text]], labels: int) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0))
    for position, (heading, *_) in enumerate(columns):
        table.add_column(
            heading, justify="left" if position < labels else "right", overflow="fold", max_width=WIDEST_CELL
        )
    for row in list(zip(*columns, strict=True))[1:]:
        table.add_row(*row)
    return table
