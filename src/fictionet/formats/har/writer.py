"""Write exchanges as HAR 1.2, one entry a line."""

import base64
import json
from collections.abc import Iterable
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from fictionet.formats.codings import without_framing
from fictionet.formats.records import format_time
from fictionet.messages import Exchange, Request, Response
from fictionet.version import VERSION


def write(path: Path, exchanges: Iterable[Exchange]) -> int:
    """Write a file, and return how many exchanges it holds."""
    creator = json.dumps({"name": "Fictionet", "version": VERSION})
    count = 0
    with path.open("w", encoding="utf-8") as stream:
        stream.write(f'{{"log": {{"version": "1.2", "creator": {creator}, "pages": [], "entries": [')
        for exchange in exchanges:
            stream.write((",\n" if count else "\n") + json.dumps(_entry(exchange)))
            count += 1
        stream.write("\n]}}\n")
    return count


def _entry(exchange: Exchange) -> dict[str, Any]:
    return {
        "startedDateTime": format_time(exchange.time),
        "time": 0,
        "request": _request(exchange.request),
        "response": _response(exchange.response),
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
        "comment": exchange.comment,
    }


def _request(request: Request) -> dict[str, Any]:
    query = parse_qsl(request.parts.query, keep_blank_values=True)
    fields = {"method": request.method, "url": request.url, "queryString": _named(query), **_message(request)}
    if request.body:
        fields["postData"] = _content(request, "_encoding")  # HAR has no standard form for binary requests
    return fields


def _response(response: Response) -> dict[str, Any]:
    return {
        "status": response.status,
        "statusText": responses.get(response.status, ""),
        "redirectURL": response.header("location"),
        "content": {"size": len(response.body), **_content(response, "encoding")},
        **_message(response),
    }


def _message(message: Request | Response) -> dict[str, Any]:
    return {
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": _named(without_framing(message.headers)),
        "headersSize": -1,
        "bodySize": len(message.body),
    }


def _content(message: Request | Response, encoding_key: str) -> dict[str, str]:
    content_type = message.header("content-type")
    text = message.body.decode(errors="replace")
    if text.encode() == message.body and "\0" not in text:
        return {"mimeType": content_type, "text": text}
    return {"mimeType": content_type, "text": base64.b64encode(message.body).decode(), encoding_key: "base64"}


def _named(pairs: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]
