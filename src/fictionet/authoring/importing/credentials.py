"""Take cookies and credentials out of an exchange. What counts as one is the log's rule."""

import re
from dataclasses import replace

from fictionet.log.mask import MASK, echoes, is_credential, mask_body, mask_headers, mask_url
from fictionet.messages import Exchange, Request, Response

_LONG_COOKIE = re.compile(r"=((?=[\w.%-]{0,200}\d)[\w.%-]{20,})")
_ISSUED_TOKEN = re.compile(rb'("(?:access|refresh|id|auth|session)_?[tT]oken"\s*:\s*")[^"]+')


def without_credentials(exchange: Exchange) -> tuple[Exchange, bool]:
    """The exchange as a world may keep it, and whether it held any."""
    request, response = exchange.request, exchange.response
    found: set[str] = set()
    mask_headers(tuple(pair for pair in request.headers if pair[0].lower() != "cookie"), found)
    # A cookie such as `lang=en-US` is no secret, and masking it in the page would break the page.
    found.update(_LONG_COOKIE.findall(request.header("cookie")))
    url, sent = _url(request.url, found), mask_body(request.body, found)
    received = response.body
    if "json" in response.header("content-type"):
        received = _ISSUED_TOKEN.sub(rb"\1" + MASK.encode(), received)
    headers = tuple(
        (name, _url(value, set()) if name.lower() == "location" else value)
        for name, value in response.headers
        if not is_credential(name) and name.lower() != "set-cookie2"
    )
    for echo in echoes(found):
        headers = tuple((name, value.replace(echo, MASK)) for name, value in headers)
        sent, received = (
            body.replace(echo.encode(errors="replace"), MASK.encode()) for body in (sent, received)
        )
    # Of a request's headers, matching needs only the one that says how to read its body.
    kept = tuple(pair for pair in request.headers if pair[0].lower() == "content-type")
    clean = Response(response.status, headers, received)
    held_any = bool(found or request.header("cookie")) or clean != response
    return replace(exchange, request=Request(request.method, url, kept, sent), response=clean), held_any


def _url(url: str, found: set[str]) -> str:
    """Only the query is searched: in a path, `Key=Value` or `sk-...` is more likely a title."""
    address, _, query = url.partition("?")
    masked = mask_url(f"?{query}", found)[1:] if query else ""
    if masked == query:
        return url
    kept = [pair for pair in masked.split("&") if pair.partition("=")[2] != MASK]
    return address + ("?" + "&".join(kept) if kept else "")
