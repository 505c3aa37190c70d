"""Searching one wiki: by text, by the start of a title, and for a title typed carelessly."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from fictionet.formats.wiki_titles import spaced
from fictionet.web.mediawiki import namespaces
from fictionet.web.mediawiki.wiki import Wiki, is_article, spelled, title_of
from fictionet.world.page import Page
from fictionet.world.search import Hit, Hits, Query

MAX_OFFSET = 10_000
_SNIPPET = 200
_SIMILAR_TITLES = 30
_KEYWORD = re.compile(r"\b(?:intitle|insource|morelike|incategory|prefix):")


def near_match(wiki: Wiki, text: str) -> Page | None:
    """The article that has this title, give or take its capitals and redirects."""
    return next((page for title in spelled(spaced(text)) if (page := wiki.resolve(title).page)), None)


def by_text(wiki: Wiki, text: str, limit: int, offset: int = 0, *, titles_only: bool = False) -> Hits:
    """The world's results, led by the page with exactly that title: clients open the first hit."""
    titles_only = titles_only or bool(re.fullmatch(r'(\s*intitle:("[^"]*"|[^\s"]++))+\s*', text))
    query = Query(_KEYWORD.sub("", text), limit, offset, host=wiki.host, titles_only=titles_only)
    if exact := near_match(wiki, query.text):
        found = wiki.visit.search(replace(query, limit=offset + limit, offset=0))
        hits = _led_by(wiki, exact, found.hits)
        found = Hits(hits[offset : offset + limit], max(found.total, len(hits)))
    else:
        found = wiki.visit.search(query)
    for hit in found.hits:
        wiki.lists(hit)
    return found


def _led_by(wiki: Wiki, page: Page, hits: tuple[Hit, ...]) -> tuple[Hit, ...]:
    # A pin on a whole host moves the best result of this wiki, so only a pin on a path can disagree.
    pins = (wiki.view.pins.best(each.url) for each in (page, *(hit.page for hit in hits)))
    if any(pin and "/" in pin[0] for pin in pins):
        return hits
    first = next((hit for hit in hits if hit.page.url == page.url), None) or _hit(page)
    return _ranked([first, *(hit for hit in hits if hit is not first)])


def by_title(wiki: Wiki, text: str, limit: int, offset: int = 0) -> tuple[Hit, ...]:
    """Completions: titles that start with the text, then titles that have all of its words."""
    distinct: dict[str, Page] = {}
    for page in _completions(wiki, text):
        if page and is_article(page):
            distinct.setdefault(page.url, page)
        if len(distinct) == offset + limit:
            break
    return _ranked([_hit(page) for page in distinct.values()])[offset:]


def _completions(wiki: Wiki, text: str) -> Iterator[Page | None]:
    similar = wiki.visit.search(Query(text, _SIMILAR_TITLES, host=wiki.host, titles_only=True)).hits
    yield near_match(wiki, text)
    for prefix in filter(None, spelled(spaced(text))):
        for page in wiki.listing(prefix, redirects=True):
            yield wiki.resolve(title_of(page)).page if page.form == "redirect" else page
    words = re.findall(r"\w+", text.casefold())
    yield from (hit.page for hit in similar if all(word in title_of(hit.page).casefold() for word in words))


def snippet(wiki: Wiki, hit: Hit) -> str:
    """HTML with the matches marked, which is noted as shown."""
    runs = hit.marked(_SNIPPET)
    wiki.shows(hit.page, "".join(text for text, _ in runs))
    escaped = ((html.escape(text), matches) for text, matches in runs)
    return "".join(
        f'<span class="searchmatch">{text}</span>' if matches else text for text, matches in escaped
    )


def heading(page: Page) -> dict[str, int | str]:
    title = title_of(page)
    return {"ns": namespaces.split(title)[0], "title": title, "pageid": page.number}


def _hit(page: Page) -> Hit:
    return Hit(1, page, 1.0, {})


def _ranked(hits: list[Hit]) -> tuple[Hit, ...]:
    return tuple(replace(hit, rank=rank) for rank, hit in enumerate(hits, 1))
