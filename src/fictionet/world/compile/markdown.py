"""Markdown to the HTML fragment that a site's layout wraps."""

import re
from urllib.parse import urljoin, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FILE_ENDING = re.compile(r"(?:(?<=/)index)?\.(?:md|markdown)(?=$|[#?])")


def render_markdown(text: str, url: str, title: str) -> tuple[str, str]:
    """The title and the fragment. The layout shows the title, so a heading that repeats it is dropped."""
    tokens = _MARKDOWN.parse(text)
    headings = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    top = next((at for at in headings if tokens[at].tag == "h1"), None)
    if top is not None and title in ("", heading := _plain(tokens[top + 1])):
        title = heading
        del tokens[top : top + 3]
    elif headings and not title and headings[0] == 0:
        title = _plain(tokens[1])
        del tokens[:3]
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs["href"] = _link(str(child.attrs["href"]), url)
    return title, _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})


def _plain(inline: Token) -> str:
    parts = (
        " " if each.type == "softbreak" else each.content for each in inline.children or () if _is_text(each)
    )
    return "".join(parts).strip()


def _is_text(token: Token) -> bool:
    return token.type in ("text", "code_inline", "softbreak")


def _link(href: str, base: str) -> str:
    """A link within the site, from its root, so that it works by whichever spelling the page was reached."""
    try:
        parts = urlsplit(href)
        if parts.scheme or parts.netloc or not parts.path:
            return href
        return _FILE_ENDING.sub("", urljoin(urlsplit(base).path, href))
    except ValueError:
        return href
