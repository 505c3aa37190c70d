"""Write one input file as one WARC under captures/."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from fictionet.authoring.importing.credentials import without_credentials
from fictionet.authoring.importing.excerpts import Excerpts, is_replaced
from fictionet.authoring.importing.selection import usable
from fictionet.authoring.importing.staging import Stage
from fictionet.authoring.importing.summary import FileSummary
from fictionet.formats import saved_html, sources, warc
from fictionet.formats.replies.apis import is_searxng
from fictionet.formats.sniff import Format
from fictionet.formats.sources import Advance, Source
from fictionet.messages import Exchange
from fictionet.text import media_type
from fictionet.world.model import SiteKind

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")


def import_capture(
    source: Source, others: Sequence[Source], stage: Stage, summary: FileSummary, advance: Advance
) -> dict[str, SiteKind]:
    """Returns the hosts that the file shows to be of a special kind."""
    kinds: dict[str, SiteKind] = {}
    exchanges = usable(sources.read(source, summary.skipped.warn, advance, others), summary.skipped.warn)
    exchanges = _pages(_noting_kinds(exchanges, source.format, kinds), summary)
    if warc.write(stage.scratch, _counted(exchanges, summary)):
        stage.scratch.replace(stage.path(f"captures/{_name(source, stage, summary)}"))
    return kinds


def _noting_kinds(
    exchanges: Iterable[Exchange], format: Format, kinds: dict[str, SiteKind]
) -> Iterator[Exchange]:
    for exchange in exchanges:
        if exchange.role == "article" or (format is Format.HTML and saved_html.is_wiki_article(exchange)):
            kinds[exchange.request.parts.netloc] = "mediawiki"
        elif is_searxng(exchange):
            kinds[exchange.request.parts.netloc] = "searxng"
        yield exchange


def _pages(exchanges: Iterable[Exchange], summary: FileSummary) -> Iterator[Exchange]:
    with closing(Excerpts()) as excerpts:
        for recorded in exchanges:
            exchange, dropped = without_credentials(recorded)
            summary.credentials += dropped
            quoted = excerpts.add(exchange)
            summary.replies += quoted
            if not is_replaced(exchange):
                yield exchange
            elif not quoted:
                summary.skipped.warn(f"{exchange.request.url}: a search or API reply that quotes no page")
        yield from excerpts.pages()


def _counted(exchanges: Iterable[Exchange], summary: FileSummary) -> Iterator[Exchange]:
    for exchange in exchanges:
        summary.took(_kind(exchange), exchange.request.parts.netloc, exchange.request.url)
        yield exchange


def _kind(exchange: Exchange) -> str:
    response = exchange.response
    if exchange.role == "excerpt":
        return "excerpt"
    if response.status >= 300:
        return "redirect" if response.status < 400 else "error page"
    is_page = exchange.request.method == "GET" and media_type(response.header("content-type")) in _PAGE_TYPES
    return "page" if is_page else "other file"


def _name(source: Source, stage: Stage, summary: FileSummary) -> str:
    """Named by content, so that a second import finds it. A saved page is named by its address instead,
    so that a newer copy takes its place."""
    if source.format is Format.HTML:
        digest = hashlib.sha256(str(summary.example).encode())
    else:
        with stage.scratch.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    ending = f"-{digest.hexdigest()[:12]}.warc.gz"
    known = (path.name for root in (stage.world, stage.root) for path in root.glob(f"captures/*{ending}"))
    return min(known, default=_stem(source.path) + ending)


def _stem(path: Path) -> str:
    stem = re.sub(r"(?:\.[a-z0-9]{1,5}){1,2}$", "", path.name.lower())
    return re.sub(r"[^a-z0-9]+", "-", stem)[:60].strip("-") or "capture"
