"""Turn WARC records into exchanges."""

import pickle
import re
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from fictionet.formats.codings import decoded
from fictionet.formats.records import MIB, BadRecord, Warn, parse_time, web_url
from fictionet.formats.warc.framing import Record, records, split_message
from fictionet.messages import Exchange, Request, Response

_STATUS = re.compile(r"HTTP/\S+ +([1-9]\d\d)\b", re.IGNORECASE | re.ASCII)
# A request is written next to its response, on either side. This is how far apart they may be.
_NEARBY_RECORDS = 32
_NEARBY_BYTES = 8 * MIB


def read(path: Path, warn: Warn) -> Iterator[Exchange]:
    """A WARC's exchanges. Revisits come last, with the bodies that they refer to."""
    with closing(Revisits()) as revisits, path.open("rb") as stream:
        yield from read_stream(stream, warn, revisits)
        yield from revisits.resolve([stream])
        revisits.report(warn)


def read_stream(stream: IO[bytes], warn: Warn, revisits: "Revisits") -> Iterator[Exchange]:
    """The exchanges that have bodies. The others wait in `revisits`."""
    for pair in _pairs(records(stream, warn)):
        try:
            exchange = _exchange(pair)
        except BadRecord as reason:
            warn(f"{pair.response.uri or 'a record'}: {reason}")
            continue
        if pair.response.fields["warc-type"] == "revisit":
            revisits.add(pair.response, exchange)
        else:
            yield exchange


class Revisits:
    """Records that say "the same body as before", kept on disk until a second pass finds that body."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # "" is a temporary file
        self._db.executescript(
            """CREATE TABLE waiting (digest, record, capture, url, exchange);
            CREATE INDEX by_digest ON waiting (digest);
            CREATE INDEX by_record ON waiting (record);
            CREATE INDEX by_capture ON waiting (capture);"""
        )
        self._count = 0

    def add(self, record: Record, exchange: Exchange) -> None:
        fields = record.fields
        uri = fields.get("warc-refers-to-target-uri", record.uri)
        keys = _digest(record), fields.get("warc-refers-to"), _capture(uri, fields.get("warc-refers-to-date"))
        row = (*keys, exchange.request.url, pickle.dumps(exchange))
        self._db.execute("INSERT INTO waiting VALUES (?, ?, ?, ?, ?)", row)
        self._count += 1

    def resolve(self, streams: Iterable[IO[bytes]]) -> Iterator[Exchange]:
        """The waiting exchanges whose bodies are in these WARCs."""
        for stream in streams if self._count else ():
            stream.seek(0)
            for record in records(stream, lambda _already_reported: None):
                if record.fields.get("warc-type") in ("response", "resource"):
                    yield from self._served_by(record)
                if not self._count:
                    return

    def report(self, warn: Warn) -> None:
        for (url,) in self._db.execute("SELECT url FROM waiting"):
            warn(f"{url}: a revisit whose body is in another WARC (import the two together)")

    def close(self) -> None:
        self._db.close()

    def _served_by(self, record: Record) -> Iterator[Exchange]:
        where = "FROM waiting WHERE digest = ? OR record = ? OR capture = ?"
        fields = record.fields
        keys = _digest(record), fields.get("warc-record-id"), _capture(record.uri, fields.get("warc-date"))
        if not self._db.execute(f"SELECT 1 {where}", keys).fetchone():
            return
        try:
            original = _response(record)
        except BadRecord:
            return
        for (stored,) in self._db.execute(f"SELECT exchange {where} ORDER BY rowid", keys):
            exchange: Exchange = pickle.loads(stored)
            own = exchange.response
            yield replace(
                exchange, response=original if own.status == 304 else replace(own, body=original.body)
            )
        self._count -= self._db.execute(f"DELETE {where}", keys).rowcount


def _digest(record: Record) -> str | None:
    return record.fields.get("warc-payload-digest", "").lower() or None


def _capture(uri: str, date: str | None) -> str | None:
    try:
        return f"{parse_time(date)} {web_url(uri.strip('<>'))}" if date else None
    except BadRecord:
        return None


@dataclass
class _Pair:
    response: Record
    request: Record | None = None


def _pairs(found: Iterable[Record]) -> Iterator[_Pair]:
    pairs: deque[_Pair] = deque()
    requests: deque[Record] = deque(maxlen=_NEARBY_RECORDS)
    for record in found:
        kind = record.fields.get("warc-type")
        if kind == "request":
            lone = (pair for pair in reversed(pairs) if not pair.request and _belong(record, pair.response))
            if pair := next(lone, None):
                pair.request = record
            else:
                requests.append(record)
        elif kind in ("response", "revisit") or (kind == "resource" and record.uri.startswith("http")):
            request = next((each for each in reversed(requests) if _belong(each, record)), None)
            if request:
                requests.remove(request)
            pairs.append(_Pair(record, request))
        while pairs and (pairs[0].request or len(pairs) > _NEARBY_RECORDS or _size(pairs) > _NEARBY_BYTES):
            yield pairs.popleft()
        while len(requests) > 1 and sum(len(each.block) for each in requests) > _NEARBY_BYTES:
            requests.popleft()
    yield from pairs


def _size(pairs: deque[_Pair]) -> int:
    """The bytes held, but for the newest record, whose request may come next."""
    return sum(len(pair.response.block) for pair in pairs) - len(pairs[-1].response.block)


def _belong(request: Record, response: Record) -> bool:
    links = {record.fields.get("warc-concurrent-to") for record in (request, response)} - {None}
    if links:
        return any(record.fields.get("warc-record-id") in links for record in (request, response))
    return request.uri == response.uri


def _exchange(pair: _Pair) -> Exchange:
    fields = pair.response.fields
    request = _request(web_url(pair.response.uri), pair.request)
    exchange = Exchange(request, _response(pair.response), parse_time(fields.get("warc-date")) or None)
    role = fields.get("fictionet-role")
    title = unquote(fields.get("fictionet-title", ""))
    if role == "article":
        return replace(exchange, role="article", title=title)
    return replace(exchange, role="excerpt" if role == "excerpt" else "captured", title=title)


def _request(url: str, record: Record | None) -> Request:
    if record is None or not record.block.strip():
        return Request("GET", url)
    line, headers, body = split_message(record.block)
    return Request(line.split(" ")[0].upper() or "GET", url, *decoded(headers, body))


def _response(record: Record) -> Response:
    kind = record.fields["warc-type"]
    if kind == "resource":
        return Response(200, (("Content-Type", record.fields.get("content-type", "")),), record.block)
    if kind == "revisit" and not record.block.strip():
        return Response(304)
    if kind == "response" and "warc-truncated" in record.fields:
        raise BadRecord("the crawler kept only part of it")
    line, headers, body = split_message(record.block)
    if line.split(" ")[1].startswith("10") and body.startswith(b"HTTP/"):  # such as 100 Continue
        line, headers, body = split_message(body)
    if not (status := _STATUS.match(line)):
        raise BadRecord("not an HTTP response")
    return Response(int(status[1]), *decoded(headers, b"" if kind == "revisit" else body))
