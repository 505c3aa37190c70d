"""Small capture files, written the way other tools write them and without our own writers."""

import base64
import gzip
import io
import json
import zipfile
from dataclasses import dataclass, field

from fictionet.formats import sources
from fictionet.formats.sniff import sniff

HTML = {"Content-Type": "text/html; charset=utf-8"}
JSON = {"Content-Type": "application/json"}


def page(text, title="Tower"):
    return f"<!doctype html><html><head><title>{title}</title></head><body><p>{text}</p></body></html>"


@dataclass
class Seen:
    """One request and its response, as they were on the wire."""

    url: str
    body: bytes | str = b""
    status: int = 200
    headers: dict | list = field(default_factory=lambda: HTML)
    method: str = "GET"
    sent: bytes | str = b""
    asked: dict = field(default_factory=dict)

    def __post_init__(self):
        self.body, self.sent = (x.encode() if isinstance(x, str) else x for x in (self.body, self.sent))
        self.headers = list(self.headers.items() if isinstance(self.headers, dict) else self.headers)


def har_entry(seen):
    request = {"method": seen.method, "url": seen.url, "headers": _named(seen.asked.items())}
    if seen.sent:
        request["postData"] = {"mimeType": seen.asked.get("Content-Type", ""), "text": seen.sent.decode()}
    try:
        content = {"text": seen.body.decode()}
    except UnicodeDecodeError:
        content = {"text": base64.b64encode(seen.body).decode(), "encoding": "base64"}
    content["size"] = len(seen.body)
    response = {"status": seen.status, "headers": _named(seen.headers), "content": content}
    return {"startedDateTime": "2026-01-02T03:04:05.000Z", "request": request, "response": response}


def har(*items):
    entries = [har_entry(item) if isinstance(item, Seen) else item for item in items]
    return json.dumps({"log": {"version": "1.2", "entries": entries}}, indent=1, ensure_ascii=False).encode()


def warc_record(kind, url, block, **fields):
    fields = {"WARC-Type": kind, "WARC-Target-URI": url, "WARC-Date": "2026-01-02T03:04:05Z"} | {
        name.replace("_", "-"): value for name, value in {"Content_Length": len(block), **fields}.items()
    }
    return _head("WARC/1.0", fields.items()) + block + b"\r\n\r\n"


def http_response(seen):
    return _head(f"HTTP/1.1 {seen.status} Fine", seen.headers) + seen.body


def warc_records(*items):
    for seen in items:
        request = _head(f"{seen.method} / HTTP/1.1", seen.asked.items()) + seen.sent
        yield warc_record("request", seen.url, request)
        yield warc_record("response", seen.url, http_response(seen))


def warc(*items):
    return b"".join(warc_records(*items))


def warc_gz(*items):
    return b"".join(gzip.compress(record, mtime=0) for record in warc_records(*items))


def zipped(members, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def wacz(*items):
    return zipped({"archive/data.warc.gz": warc_gz(*items), "datapackage.json": "{}"})


def flows(*items, change=lambda flow: None):
    from mitmproxy import http
    from mitmproxy.io import FlowWriter
    from mitmproxy.test import tflow

    buffer = io.BytesIO()
    for seen in items:
        flow = tflow.tflow(req=http.Request.make(seen.method, seen.url, seen.sent, seen.asked))
        flow.request.headers.update(seen.asked)
        flow.response = http.Response.make(seen.status)
        flow.response.headers = http.Headers(
            [(name.encode(), value.encode()) for name, value in seen.headers]
        )
        flow.response.raw_content = seen.body
        change(flow)
        FlowWriter(buffer).add(flow)
    return buffer.getvalue()


MAKERS = {"har": har, "warc": warc, "warc.gz": warc_gz, "wacz": wacz, "flows": flows}


def read(folder, data, **options):
    """The exchanges and warnings of a file with these bytes and a name that says nothing."""
    path = folder / "capture"
    path.write_bytes(data)
    warnings = []
    source = sources.Source(path, sniff(path), **options)
    return list(sources.read(source, warnings.append, lambda _: None)), warnings


def _named(pairs):
    return [{"name": name, "value": value} for name, value in pairs]


def _head(line, headers):
    return "".join(f"{each}\r\n" for each in [line, *(f"{k}: {v}" for k, v in headers), ""]).encode()
