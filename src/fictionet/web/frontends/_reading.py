"""Fetching an address on a caller's behalf, as Jina's reader, Tavily's extract and Exa's contents do."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from urllib.parse import urljoin

from fictionet.messages import Request, Response
from fictionet.text import is_textual
from fictionet.web import routing
from fictionet.web.frontends._markdown import as_markdown, shortened
from fictionet.web.visit import Visit
from fictionet.world import extract
from fictionet.world.lookup import MAX_REDIRECTS
from fictionet.world.model import Mention
from fictionet.world.page import Page
from fictionet.world.search import Hit, Query
from fictionet.world.search.query import understand

# These do not fetch one another, so that one request cannot start a chain of any length.
_FETCHERS = {"r.jina.ai", "s.jina.ai", "api.tavily.com", "api.exa.ai"}
_LONGEST_HEADING = 60


class Unreadable(Exception):
    def __init__(self, url: str, status: int) -> None:
        self.url, self.status = url, status


@dataclass(frozen=True)
class Fetched:
    """One of the world's pages, or something made on request, such as a home page or search results."""

    visit: Visit
    response: Response

    @property
    def title(self) -> str:
        if page := self.visit.served:
            return page.title
        return extract.outline(self.source).title if self._is_html else ""

    @property
    def date(self) -> date | None:
        return self.visit.served.date if self.visit.served else None

    @cached_property
    def source(self) -> str:
        return self.response.body.decode(errors="replace")

    @property
    def text(self) -> str:
        if page := self.visit.served:
            return page.text
        return extract.readable_text(self.source) if self._is_html else self.source

    @property
    def markdown(self) -> str:
        if page := self.visit.served:
            return markdown(page)
        return (
            as_markdown(extract.main_html(self.source), self.visit.request.url)
            if self._is_html
            else self.source
        )

    def passages(self, query: str, count: int, length: int) -> list[str]:
        """Those that best match the query, or else the first paragraphs."""
        if (page := self.visit.served) and (terms := understand(Query(query)).terms):
            return Hit(1, page, 1, dict.fromkeys(terms, 1.0)).passages(count, length)
        lines = self.text.splitlines()
        paragraphs = [line for line in lines if len(line) > _LONGEST_HEADING] or lines
        return [shortened(each, length) for each in paragraphs[:count]]

    def note(self, caller: Visit, *texts: str, html: str = "") -> None:
        """Note that the caller's response holds these texts of it."""
        if self.visit.served:
            caller.showed(self.visit.served, *texts, html=html)
            return
        caller.query = self.visit.query or caller.query
        caller.results += [each for each in self.visit.results if each not in caller.results]
        caller.shown.update(self.visit.shown)
        for exposure in self.visit.exposures:
            page = caller.view.page(exposure.page)
            held = caller.view.mentions(page, "\n\n".join([*texts, html]), "") if page else ()
            if Mention(exposure.claim, exposure.variant) in held:
                caller.exposures[exposure] = None

    @property
    def _is_html(self) -> bool:
        return "html" in self.response.header("content-type")


def fetch(caller: Visit, url: str) -> Fetched:
    """What the caller would get by asking the site itself, after redirects. Raises Unreadable."""
    try:
        return _follow(caller, with_scheme(url))
    except Unreadable as failure:
        caller.missed(failure.url, failure.status)
        raise


def _follow(caller: Visit, url: str) -> Fetched:
    for _ in range(MAX_REDIRECTS):
        visit = _visit(caller, url)
        response = routing.route(visit)
        if not (300 <= response.status < 400 and response.header("location")):
            break
        url = urljoin(url, response.header("location"))
    if response.status >= 300:
        raise Unreadable(url, response.status)
    if not is_textual(response.header("content-type")):
        raise Unreadable(url, 415)
    return Fetched(visit, response)


def markdown(page: Page) -> str:
    if "html" in page.content_type:
        return as_markdown(page.html, page.url)
    return page.body.decode(errors="replace")


def with_scheme(url: str) -> str:
    return re.sub(r"(?i)^(?:(https?):/+)?", lambda start: f"{(start[1] or 'https').lower()}://", url, count=1)


def _visit(caller: Visit, url: str) -> Visit:
    try:
        visit = Visit(caller.view, Request("GET", url))
    except ValueError:
        raise Unreadable(url, 400) from None
    if not visit.request.host or visit.request.host in _FETCHERS:
        raise Unreadable(url, 400)
    # A site that is down for everyone is down for the service too. `times` counts a client's own requests.
    if (found := caller.view.fault(url)) and found[1].status and found[1].times is None:
        raise Unreadable(url, found[1].status)
    return visit
