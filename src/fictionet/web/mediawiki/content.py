"""A page's rendering cut into blocks and sections, from which its other forms are made."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import lxml.html
from lxml import etree

Element = Any  # lxml's stubs leave out the HTML elements' own methods

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
WRAPPERS = frozenset(
    {"div", "section", "article", "main", "center", "details", "summary", "header", "footer"}
)
BLOCKS = WRAPPERS | {*HEADINGS, "p", "ul", "ol", "dl", "table", "pre", "blockquote", "figure", "hr"}
_LINES = BLOCKS | {"li", "dd", "dt", "tr", "br", "caption", "figcaption"}
_UNSEEN_TAGS = frozenset({"script", "style", "link", "meta", "noscript", "template", "map"})
_UNSEEN = frozenset(
    {"toc", "mw-editsection", "navbox", "vertical-navbox", "catlinks", "printfooter", "mw-cite-backlink"}
    | {"mw-jump-link", "shortdescription", "mw-empty-elt", "ambox", "sistersitebox"}
)
# What MediaWiki leaves out of an extract.
_ASIDES = frozenset(
    {"hatnote", "dablink", "thumb", "gallery", "reference", "references", "reflist", "infobox", "sidebar"}
    | {"noexcerpt", "noprint", "metadata", "dmbox", "coordinates", "footnotes"}
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Section:
    """Section 0 is the lead. Each other one starts with its heading."""

    index: int
    level: int
    heading: str
    anchor: str
    number: str  # such as "2.1"
    blocks: tuple[Element, ...]

    @property
    def depth(self) -> int:
        return self.number.count(".") + 1


def parse(markup: str) -> Element:
    """A fragment's elements inside one <div>. On a wiki, a table before any paragraph is the infobox."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = f"<html><body>{_CONTROLS.sub('', markup)}</body></html>".encode(errors="replace")
    root: Element = lxml.html.document_fromstring(page, parser).find("body")
    root.tag, root.tail = "div", None
    first = next(root.iter("table", "p", "h2"), None)
    if first is not None and first.tag == "table" and not first.get("class"):
        first.set("class", "infobox")
    return root


def to_html(element: Element) -> str:
    markup: str = lxml.html.tostring(element, encoding="unicode", with_tail=False)
    return markup


def inner_html(element: Element) -> str:
    return to_html(element).partition(">")[2].rpartition("<")[0]


def names(element: Element) -> set[str]:
    """Its classes and id."""
    return {*element.get("class", "").split(), element.get("id", "")}


def is_aside(element: Element) -> bool:
    if element.tag in HEADINGS:
        return False
    return element.tag in ("table", "figure", "img") or not _ASIDES.isdisjoint(names(element))


def text_of(element: Element) -> str:
    """What a reader sees, with a line for each paragraph, item and row."""
    if element.tag == "pre":
        return str(element.text_content()).strip("\n")
    parts = []
    for event, each in etree.iterwalk(element, ("start", "end")):
        parts.append("\n" if each.tag in _LINES else " " if each.tag in ("td", "th") else "")
        text = each.text if event == "start" else each.tail if each is not element else ""
        parts.append((text or "").replace("\n", " "))
    lines = (re.sub(r"[ \t\r\xa0]+", " ", line).strip() for line in "".join(parts).split("\n"))
    return "\n".join(line for line in lines if line)


def sections(markup: str) -> tuple[Section, ...]:
    """The visible content of a page's HTML."""
    root = parse(markup)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    for element in [each for each in root.iterdescendants() if _is_unseen(each)]:
        element.drop_tree()
    return divide(list(_blocks(root)))


def divide(blocks: list[Element]) -> tuple[Section, ...]:
    groups: list[list[Element]] = [[]]
    for block in blocks:
        if block.tag in HEADINGS:
            groups.append([])
        groups[-1].append(block)
    found = [Section(0, 1, "", "", "", tuple(groups[0]))]
    levels = [max(int(group[0].tag[1]), 2) for group in groups[1:]]
    seen: Counter[str] = Counter()
    for group, level, number in zip(groups[1:], levels, _numbers(levels), strict=True):
        heading = " ".join(text_of(group[0]).split())
        seen[heading] += 1
        anchor = heading.replace(" ", "_") + (f"_{seen[heading]}" if seen[heading] > 1 else "")
        found.append(Section(len(found), level, heading, anchor, number, tuple(group)))
    return tuple(found)


def with_subsections(whole: tuple[Section, ...], index: int) -> tuple[Section, ...]:
    """What MediaWiki means by section N. Empty if there is none."""
    if not 0 < index < len(whole):
        return whole[:1] if index == 0 else ()
    ends = (each.index for each in whole[index + 1 :] if each.level <= whole[index].level)
    return whole[index : next(ends, len(whole))]


def html_of(parts: tuple[Section, ...]) -> str:
    return "\n".join(to_html(block) for section in parts for block in section.blocks)


def readable(parts: tuple[Section, ...]) -> str:
    return "\n".join(text_of(block) for section in parts for block in section.blocks)


def _numbers(levels: list[int]) -> Iterator[str]:
    path: list[tuple[int, int]] = []  # each open section's level and its place among its siblings
    for level in levels:
        place = 0
        while path and path[-1][0] >= level:
            place = path.pop()[1]
        path.append((level, place + 1))
        yield ".".join(str(place) for _, place in path)


def _is_unseen(element: Element) -> bool:
    if element.tag in _UNSEEN_TAGS or re.search(r"display\s*:\s*none", element.get("style", "")):
        return True
    return element.tag not in HEADINGS and not _UNSEEN.isdisjoint(names(element))


def _blocks(wrapper: Element) -> Iterator[Element]:
    """Blocks in order, through any wrappers. Loose text and inline elements become paragraphs."""
    loose = _paragraph(wrapper.text)
    for child in list(wrapper):
        if child.tag not in BLOCKS:
            loose.append(child)
            continue
        if loose.text_content().strip():
            yield loose
        loose = _paragraph(child.tail)
        if child.tag in WRAPPERS and not is_aside(child):
            yield from _blocks(child)
        else:
            yield child
    if loose.text_content().strip():
        yield loose


def _paragraph(text: str | None) -> Element:
    paragraph = lxml.html.Element("p")
    paragraph.text = _CONTROLS.sub("", text or "")
    return paragraph
