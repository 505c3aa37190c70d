"""Read one exchange of a capture."""

import contextlib
import re
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote, urldefrag, urljoin

from fictionet.messages import Exchange, Headers, Response
from fictionet.world import address
from fictionet.world.compile.draft import HTML, MAX_FILE_BYTES, Draft, read_content
from fictionet.world.matching import request_key
from fictionet.world.records import Origin
from fictionet.world.sites import is_host

# These describe bytes that we do not send, a connection that is gone, or a way round the proxy.
_STALE_HEADER = re.compile(
    r"content-(?:type|length|encoding|range|md5|digest|location)|transfer-encoding|trailer|te|upgrade"
    r"|connection|keep-alive|proxy-.*|etag|last-modified|date|age|expires|cache-control|pragma|vary"
    r"|accept-ranges|(?:repr-)?digest|set-cookie2?|location|alt-svc|strict-transport-security"
    r"|public-key-pins.*|expect-ct|nel|report-to|reporting-endpoints",
    re.IGNORECASE,
)
_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
_URL_MARKS = "%/:?#[]@!$&'()*+,;=|"


class Unusable(Exception):
    """An exchange that cannot be served, and why."""


def draft(exchange: Exchange) -> Draft:
    request, response = exchange.request, exchange.response
    url = _web_url(request.url, request.url)
    origin = Origin.EXCERPT if exchange.role == "excerpt" else Origin.CAPTURE
    status = _status(response)
    key = request_key(request)
    if 300 <= status < 400 and (target := response.header("location")):
        location = _web_url(target.strip(), url)
        return Draft(
            url, origin, "redirect", status=status, location=location, request=key, quality=_quality(2)
        )
    if request.method.upper() == "HEAD":
        raise Unusable("only its headers were captured")
    if len(response.body) > MAX_FILE_BYTES:
        raise Unusable(f"over the limit of {MAX_FILE_BYTES // 2**20} MB")
    whole = exchange.role == "captured"
    content, content_type = read_content(response.body, response.header("content-type") if whole else HTML)
    grade = 0 if status >= 300 else 3 if response.body else 1
    return Draft(
        url,
        origin,
        "document" if whole else "article",
        content,
        content_type,
        title=exchange.title,
        seen=_seen(exchange),
        status=status,
        headers=_kept_headers(response.headers) if whole else (),
        request=key,
        # The longest excerpt says most; of whole records, the newest is the page as it stands.
        quality=_quality(grade, len(content) if origin == Origin.EXCERPT else exchange.time or 0),
    )


def _quality(grade: int, within: float = 0) -> int:
    """A page with a body (3) beats a redirect (2), an empty page (1) and an error (0)."""
    return grade << 48 | int(min(max(within * 1000, 0), 2**48 - 1))


def _web_url(url: str, base: str) -> str:
    try:
        url = quote(urldefrag(urljoin(base, url)).url, safe=_URL_MARKS, errors="replace")
        parts = address.parse(url)
    except ValueError:
        raise Unusable("not a web address") from None
    if parts.scheme not in ("http", "https") or not is_host(parts.host):
        raise Unusable("not a web address")
    return url if url.count("/") > 2 or "?" in url else f"{url}/"


def _status(response: Response) -> int:
    if response.status == 304 and not response.body:
        raise Unusable("only a 304 with no body was captured")
    if response.status == 206:
        size = len(response.body)
        if response.header("content-range").strip() != f"bytes 0-{size - 1}/{size}":
            raise Unusable("only a part was captured")
    if not 200 <= response.status < 600:
        raise Unusable("no final response was captured")
    return 200 if response.status in (206, 304) else response.status


def _kept_headers(headers: Headers) -> Headers:
    return tuple(
        (name, " ".join(value.split()))
        for name, value in headers
        if _HEADER_NAME.fullmatch(name) and not _STALE_HEADER.fullmatch(name) and value.isprintable()
    )


def _seen(exchange: Exchange) -> date | None:
    with contextlib.suppress(ValueError, OverflowError):
        return parsedate_to_datetime(exchange.response.header("last-modified")).date()
    with contextlib.suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(exchange.time, UTC).date() if exchange.time else None
    return None
