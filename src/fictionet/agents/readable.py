"""The words of an HTML page, without its navigation."""

from typing import Any

import lxml.etree
import lxml.html

MAIN = (
    "//*[@id='mw-content-text']",
    "//main",
    "//*[@role='main']",
    "//article[count(//article) = 1]",
    "//body",
)
CLUTTER = (
    ".//script | .//style | .//template | .//noscript | .//svg | .//nav | .//footer | .//button | .//select"
    " | .//*[@hidden] | .//sup[contains(@class, 'reference')] | .//*[contains(@class, 'mw-editsection')]"
)
BLOCKS = (
    "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "dt", "section",
    "article", "header", "aside", "table", "caption", "figcaption", "ul", "ol", "dl", "br",
)  # fmt: skip
BREAK = "\ue000"  # private use: stands for a line's end while other white space is collapsed


def readable(html: str) -> tuple[str, str]:
    """A page's title, and its main content with one block to a line."""
    try:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
        root: Any = lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    except lxml.etree.ParserError:
        return "", ""
    title = " ".join(root.xpath("string(//h1)").split() or root.xpath("string(//title)").split())
    main = next((found[0] for path in MAIN if (found := root.xpath(path))), root)
    clutter = set(main.xpath(CLUTTER))
    pieces = []
    walk = lxml.etree.iterwalk(main, events=("start", "end"))
    for event, element in walk:
        if element.tag in BLOCKS:
            pieces.append(BREAK)
        if event == "end":
            pieces.append("" if element is main else element.tail or "")
        elif element in clutter:
            walk.skip_subtree()
        else:
            is_later_cell = element.tag in ("td", "th", "dd") and element.getprevious() is not None
            pieces.append(f"{' | ' if is_later_cell else ''}{element.text or ''}")
    lines = (" ".join(line.split()) for line in "".join(pieces).split(BREAK))
    return title, "\n".join(line for line in lines if line)
