"""What a reader finds in an HTML page: its title, date, main text and links."""

import contextlib
import re
from datetime import date
from html import escape
from typing import Literal, NamedTuple
from urllib.parse import urljoin

from lxml import etree

BlockKind = Literal["heading", "paragraph", "item", "row", "code"]


class Block(NamedTuple):
    kind: BlockKind
    text: str
    level: int = 0  # of a heading


class Outline(NamedTuple):
    title: str
    date: date | None
    blocks: tuple[Block, ...]


_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, BlockKind] = {"li": "item", "dd": "item", "dt": "item", "pre": "code"}
_BREAKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul".split()
)
_UNREAD_TAGS = frozenset(("script", "style", "template", "svg", "nav", "button", "select", "head", "title"))
_UNREAD_NAMES = frozenset(
    ("mw-editsection", "navbox", "toc", "catlinks", "mw-jump-link", "printfooter", "noprint")
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)  # a browser reads on past these
_MAIN = ("//*[@id='mw-content-text']", "//main | //*[@role='main']")
_DATES = (
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    " | //script[@type='application/ld+json']/text()"
)
_DATE = re.compile(r'(?:^|"datePublished"\s*:\s*")(\d{4}-\d\d-\d\d)')
LONGEST_ROW = 1000  # a longer row belongs to a table that lays out the page


def outline(html: str) -> Outline:
    root = _parse(html)
    return Outline(_title(root), _date(root), _blocks(_main(root)))


def readable_text(html: str) -> str:
    return "\n".join(block.text for block in _blocks(_main(_parse(html))))


def main_html(html: str) -> str:
    """A document's main content as a fragment, without scripts and styles."""
    main = _main(_parse(html))
    etree.strip_elements(main, "script", "style", with_tail=False)
    children = (etree.tostring(child, method="html", encoding="unicode") for child in main)
    return escape(main.text or "", quote=False) + "".join(children)


def links(html: str, base: str) -> tuple[str, ...]:
    """The web addresses that the main content links to, and a wiki page's categories."""
    root = _parse(html)
    found: dict[str, None] = {}
    for part in (_main(root), *_select(root, "//*[@id='catlinks']")):
        for link in part.iter("a"):
            if (href := link.get("href", "").strip()) and not href.startswith("#"):
                with contextlib.suppress(ValueError):
                    found[urljoin(base, href)] = None
    return tuple(url for url in found if url.startswith(("http://", "https://")))


def _parse(html: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    source = _PAGE_END.sub(b"", html.encode(errors="replace"))
    with contextlib.suppress(etree.XMLSyntaxError):
        if (root := etree.fromstring(source, parser)) is not None:
            return root
    return etree.Element("html")


def _select(root: etree._Element, path: str) -> list[etree._Element]:
    found = root.xpath(path)
    return [each for each in found if isinstance(each, etree._Element)] if isinstance(found, list) else []


def _main(root: etree._Element) -> etree._Element:
    for path in _MAIN:
        if (found := _select(root, path)) and _text(found[0]):
            return found[0]
    return next(root.iter("body"), root)


def _text(element: etree._Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())


def _title(root: etree._Element) -> str:
    places = ("//h1[@id='firstHeading']", "//title[not(ancestor::svg)]", "//h1")
    return next((text for path in places for each in _select(root, path) if (text := _text(each))), "")


def _date(root: etree._Element) -> date | None:
    found = root.xpath(_DATES)
    for text in found if isinstance(found, list) else ():
        if match := _DATE.search(str(text)):
            with contextlib.suppress(ValueError):
                return date.fromisoformat(match[1])
    return None


def _is_unread(element: etree._Element) -> bool:
    if element.tag in _UNREAD_TAGS:
        return True
    if not element.attrib:
        return False
    names = f"{element.get('class', '')} {element.get('id', '')}".split()
    hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
    is_footnote = element.tag in ("sup", "span") and "reference" in names  # Sphinx calls its links that
    return bool(hidden) or is_footnote or not _UNREAD_NAMES.isdisjoint(names)


def _blocks(main: etree._Element) -> tuple[Block, ...]:
    reader = _Reader()
    walk = etree.iterwalk(main, events=("start", "end"))
    skipped = None
    for event, element in walk:
        if event == "end":
            if element is not skipped:
                reader.close(element)
            if element is not main:
                reader.pieces.append(element.tail or "")
        elif element is not main and _is_unread(element):
            skipped = element
            walk.skip_subtree()
        else:
            reader.open(element)
    reader.flush()
    return tuple(reader.blocks)


class _Reader:
    """Gathers text into blocks. A table row is one block, so that a label stays with its value."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.pieces: list[str] = []
        self.inside: list[Block] = [Block("paragraph", "")]  # the kind of each open element
        self.row: etree._Element | None = None
        self.cells: list[str] = []

    def open(self, element: etree._Element) -> None:
        tag = element.tag
        if tag == "br" or (self.row is not None and tag in _BREAKS):
            self.pieces.append("; " if tag == "li" and element.getprevious() is not None else "\n")
        elif tag in _BREAKS:
            self.flush()
            if tag == "tr" and element.find(".//table") is None and len(_text(element)) <= LONGEST_ROW:
                self.row = element
            elif tag in _HEADINGS:
                self.inside.append(Block("heading", "", _HEADINGS[tag]))
            else:
                self.inside.append(Block(_KINDS[tag], "") if tag in _KINDS else self.inside[-1])
        self.pieces.append(element.text or "")

    def close(self, element: etree._Element) -> None:
        if element is self.row:
            cells = [cell for cell in (*self.cells, self._take()) if cell]
            self.row, self.cells = None, []
            if cells:
                self.blocks.append(Block("row", (": " if len(cells) == 2 else " | ").join(cells)))
        elif self.row is not None:
            if element.tag in ("td", "th"):
                self.cells.append(self._take())
            elif element.tag in _BREAKS and element.tag != "li":
                self.pieces.append("\n")
        elif element.tag in _BREAKS:
            self.flush()
            self.inside.pop()

    def flush(self) -> None:
        kind, _, level = self.inside[-1]
        if text := self._take(keep_lines=kind == "code"):
            self.blocks.append(Block(kind, text, level))

    def _take(self, keep_lines: bool = False) -> str:
        text, self.pieces = "".join(self.pieces), []
        return text.strip() if keep_lines else " ".join(text.split())
