"""A page's prose without its tables and notes, whole or cut short, as TextExtracts gives it."""

import copy
import html
import re
from collections.abc import Iterator

from lxml import etree

from fictionet.web.mediawiki.content import HEADINGS, Element, is_aside, text_of, to_html
from fictionet.web.mediawiki.forms import forms
from fictionet.world.page import Page

_SENTENCE_END = re.compile(
    r"(?<![A-Z])(?<!\b[SM][tr])(?<!\bDr)(?<!\bc)[.!?][\"”')]?(?=\s+[^\sa-z]|$)|[。！？]"
)


def plain(page: Page, *, intro: bool = False, headings: str = "wiki") -> str:
    """`headings` is an exsectionformat: wiki, plain or raw."""
    parts = []
    for block in _prose(page, intro):
        if block.tag not in HEADINGS:
            parts.append(text_of(block))
            continue
        level, name = max(int(block.tag[1]), 2), text_of(block)
        forms = {"wiki": f"{'=' * level} {name} {'=' * level}", "raw": f"\x01\x02{level}\x02\x01{name}"}
        parts.append("\n\n" + forms.get(headings, name))
    return "\n".join(parts)


def limited_html(page: Page, *, intro: bool = False) -> str:
    return "\n".join(to_html(block) for block in _prose(page, intro))


def first_paragraph(page: Page) -> tuple[str, str]:
    """As text and as HTML."""
    block = next((block for block in _prose(page, False) if block.tag not in HEADINGS), None)
    return ("", "") if block is None else (text_of(block), to_html(block))


def first_sentences(text: str, count: int) -> str:
    for number, end in enumerate(_SENTENCE_END.finditer(text), 1):
        if number == count:
            return text[: end.end()]
    return text


def first_characters(text: str, count: int) -> str:
    """Cut at the end of the word that holds the last character."""
    end = re.compile(r"\w*(?:[.,]\d+)*", re.ASCII).match(text, count)
    return text[: end.end()] + "..." if end and end.end() < len(text) else text


def paragraphs(text: str) -> str:
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.split("\n") if line)


def _prose(page: Page, intro: bool) -> Iterator[Element]:
    whole = forms(page).sections
    for section in whole[:1] if intro else whole:
        for block in section.blocks:
            if not is_aside(block) and (cleaned := _cleaned(block)).text_content().strip():
                yield cleaned


def _cleaned(block: Element) -> Element:
    block = copy.deepcopy(block)
    for element in [each for each in block.iterdescendants() if is_aside(each)]:
        element.drop_tree()
    etree.strip_tags(block, "a", "span")
    for element in block.iter():
        element.attrib.clear()
    return block
