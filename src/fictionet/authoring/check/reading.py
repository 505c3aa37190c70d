"""All that an agent could read in a page, shown or not."""

import contextlib
import html
import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from lxml import etree

from fictionet.text import is_textual
from fictionet.world.page import Page

_INLINE = frozenset(
    ("a", "abbr", "b", "bdi", "cite", "code", "data", "em", "font", "i", "mark", "q", "s", "small", "span",
     "strong", "sub", "sup", "time", "u", "wbr")
)  # fmt: skip
_WORDY = re.compile(r"alt|title|content|value|label|placeholder|datetime|summary|aria-label|data-.*")
_CODE = re.compile(r"css|javascript|ecmascript|svg")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\.){0,100000}+"')
_FOOTNOTE = re.compile(r"\[\w{1,3}\]")


class Reading(NamedTuple):
    shown: str
    unseen: str  # attributes, comments, data in scripts and addresses, where a bare number means little
    links: tuple[str, ...]


def read_page(page: Page) -> Reading:
    if page.form == "redirect" or not is_textual(page.content_type) or _CODE.search(page.content_type):
        return Reading("", "", ())
    source = page.body.decode(errors="replace")
    if "html" not in page.content_type and "xml" not in page.content_type:
        return Reading(_unescaped(source) if "json" in page.content_type else source, "", ())
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(b"<!DOCTYPE html>" + page.body.replace(b"<![CDATA[", b" ") + b"<p>", parser)
    title = page.title if page.form == "article" else ""
    shown = re.sub(r" ?\n[\n ]*", "\n", _FOOTNOTE.sub("", "".join(_shown(root))))
    return Reading(
        f"{title}\n{shown}", "\n".join(_unseen(root)), tuple(dict.fromkeys(_links(root, page.url)))
    )


def address_words(address: str) -> str:
    """An address as words: /posts/330-metre_tower.html reads "posts / 330 metre tower"."""
    words = re.sub(r"\.[a-z]{2,4}$", "", unquote(address))
    return re.sub(r"[_+]|(?<!\d)-|-(?!\d)", " ", words).replace("/", " / ")


def _shown(root: etree._Element) -> Iterator[str]:
    for event, element in etree.iterwalk(root, events=("start", "end", "comment")):
        if event != "comment" and element.tag not in _INLINE:
            yield " " if element.tag in ("br", "td", "th") else "\n"
        if event != "start":
            yield re.sub(r"\s+", " ", element.tail or "")
        elif element.tag not in ("script", "style"):
            yield re.sub(r"\s+", " ", element.text or "")


def _unseen(root: etree._Element) -> Iterator[str]:
    for element in root.iter():
        if not isinstance(element.tag, str):
            yield element.text or ""
            continue
        if element.tag == "script":
            strings = map(_unescaped, _JSON_STRING.findall(element.text or ""))
            yield from (each for each in strings if " " in each or "-" in each)
        for name, value in element.items():
            if _WORDY.fullmatch(str(name)):
                yield str(value)
            elif (element.tag, name) in (("a", "href"), ("img", "src")) and value[:5] != "data:":
                yield address_words(str(value).partition("#")[0])


def _links(root: etree._Element, base: str) -> Iterator[str]:
    for link in root.iter("a"):
        if (href := link.get("href", "").strip()) and not href.startswith("#"):
            with contextlib.suppress(ValueError):
                if (url := urljoin(base, href).partition("#")[0]).startswith(("http://", "https://")):
                    yield url


def _unescaped(source: str) -> str:
    """JSON with its strings decoded. It need not be well formed."""

    def decoded(found: re.Match[str]) -> str:
        try:
            return f'"{html.unescape(json.loads(found[0]))}"'
        except ValueError:
            return found[0]

    return _JSON_STRING.sub(decoded, source) if "\\" in source or "&" in source else source
