"""Links on authored pages that lead nowhere."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

from fictionet.authoring.check.findings import Finding, Lines, Severity
from fictionet.authoring.check.reading import read_page
from fictionet.messages import Request
from fictionet.web.answer import follow
from fictionet.world.address import parse
from fictionet.world.page import Page
from fictionet.world.view import View

_NAMED = 5  # a saved page may have a thousand


class Links:
    """For one condition. A link to a page that it hides is broken on purpose."""

    def __init__(self, view: View, lines: Lines) -> None:
        self._view, self._lines = view, lines
        self._unhidden = view.world.view(replace(view.condition, hide=())) if view.condition.hide else view
        self._hosts = {_site(host) for host in view.world.hosts()}
        self._is_broken = cache(self._leads_nowhere)

    def on(self, page: Page) -> Iterator[Finding]:
        broken: dict[Severity, list[str]] = {"fault": [], "warning": []}
        for url in read_page(page).links if b"href" in page.body.lower() else ():
            try:
                host = _site(parse(url).host)
            except ValueError:
                continue
            if host in self._hosts and self._is_broken(url):
                broken["fault" if host == _site(page.host) else "warning"].append(url)
        for severity, urls in broken.items():
            for url in urls[:_NAMED]:
                more = (
                    f" So do {len(urls) - _NAMED} more."
                    if len(urls) > _NAMED and url == urls[_NAMED - 1]
                    else ""
                )
                line = self._lines.of_words(page, unquote(url).rstrip("/").rpartition("/")[2], in_link=True)
                advice = "Correct the link, write that page, or list the address in another page's `aliases`."
                problem = f"The link to {url} leads to no page.{more}"
                yield Finding(severity, "broken-link", page.source, line, problem, advice, url=page.url)

    def _leads_nowhere(self, url: str) -> bool:
        if self._unhidden.page(url):
            return False
        return follow(self._unhidden, Request("GET", url)).kind in ("not_found", "redirect")


def _site(host: str) -> str:
    return host.removeprefix("www.")
