"""However a valid file is damaged, the import ends in a sound world or in our own error."""

import bz2
import gzip
import json
import os
import random
import zipfile
from contextlib import suppress

import pytest
from support.captures import (
    HTML,
    JSON,
    Seen,
    flows,
    har,
    har_entry,
    page,
    wacz,
    warc,
    warc_gz,
    warc_record,
    zipped,
)
from support.imported import Imported

from fictionet.errors import FictionetError
from fictionet.world.open import open_world

ROUNDS = int(os.environ.get("FICTIONET_ROUNDS", 25))
RESULTS = {
    "results": [{"url": "https://b.test/", "title": "B", "content": "330 m", "published_date": "2024-01-02"}]
}
SEEN = [
    Seen("https://a.test/?q=1&api_key=abcdefgh1", page("330 m"), asked={"Cookie": "a=1"}),
    Seen("https://a.test/z", gzip.compress(b"330 m", mtime=0), headers=HTML | {"Content-Encoding": "gzip"}),
    Seen("https://a.test/c", b"5\r\n330 m\r\n0\r\n\r\n", headers={"Transfer-Encoding": "chunked"}),
    Seen("https://a.test/r", status=301, headers={"Location": "/z"}),
    Seen("https://a.test/p", "0123", 206, {"Content-Range": "bytes 0-3/4"}),
    Seen("https://api.tavily.com/search", json.dumps(RESULTS), 200, JSON, "POST", '{"query": "q"}', JSON),
    Seen(
        "https://www.bing.com/search?q=x",
        '<li class="b_algo"><h2><a href="https://c.test/">C</a></h2><p>Text',
    ),
    Seen(
        "https://en.wikipedia.org/w/api.php?action=query",
        '{"query": {"pages": [{"title": "T", "extract": "x"}]}}',
    ),
]
DUMP = b"""<mediawiki><siteinfo><base>https://w.test/wiki/M</base></siteinfo>
<page><title>A</title><ns>0</ns><revision><timestamp>2020-01-02T03:04:05Z</timestamp>
<text>{{convert|330|m|ft}} [[B]]</text></revision></page></mediawiki>"""
NOTE = b"---\ntitle: T\ndate: 2024-01-02\naliases: [/old]\n---\n# A\n[b](b.md) [[a]] <a href='a.md'>330 m</a>"
REVISIT = warc_record("revisit", "https://a.test/v", b"", WARC_Refers_To_Date="2026-01-02T03:04:05Z")


def steady(flow):
    flow.id = flow.client_conn.id = flow.server_conn.id = "1"
    for message in (flow.request, flow.response):
        message.timestamp_start = message.timestamp_end = 1e9


VALID = {
    "har": lambda: har(*SEEN),
    "warc": lambda: warc(*SEEN) + REVISIT,
    "warc.gz": lambda: warc_gz(*SEEN),
    "wacz": lambda: wacz(*SEEN),
    "deflated wacz": lambda: zipped({"a.warc": warc(*SEEN)}, zipfile.ZIP_DEFLATED),
    "flows": lambda: flows(*SEEN, change=steady),
    "xml": lambda: DUMP,
    "xml.bz2": lambda: bz2.compress(DUMP),
    "html": lambda: (
        b'<!doctype html><meta charset="utf-8"><link rel="canonical" href="https://a.test/x"><p>330 m'
    ),
    "folder": lambda: NOTE,
}
SPLICES = [
    b"\0",
    b"\xff",
    b'"',
    b"{",
    b"[",
    b"\r\n",
    b"-1",
    b"9" * 30,
    b"\\ud800",
    b"%",
    b"://",
    b":",
    b"@",
    b"/../",
]
ODD_VALUES = [
    None,
    True,
    -1,
    1e400,
    10**30,
    "",
    "\ud800",
    "\0\r\n",
    "http://[",
    [],
    [[]],
    {},
    {"name": None},
    "9999-12-31T23:59:59-23:00",
]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 3, 10])):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        splice = chance.choice(SPLICES)
        length, new = chance.choice(
            [
                (1, chance.randbytes(1)),
                (len(splice), splice),
                (0, splice),
                (chance.randrange(40), b""),
                (0, data[other : other + 60]),
            ]
        )
        data[at : at + length] = new
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.15 else data)


def import_all(tmp_path, contents):
    """All go into one world, which must then compile."""
    world, taken = Imported(tmp_path), 0
    for content in contents:
        with suppress(FictionetError):
            summary = world.add(content, host="a.test", overwrite=True)
            taken += bool(json.dumps(summary.as_json()))
    open_world(world.folder).close()
    return taken


@pytest.mark.parametrize("name", VALID)
def test_damaged_bytes(tmp_path, name):
    chance, valid = random.Random(name), VALID[name]()
    damaged = [valid, *(mutated(valid, chance) for _ in range(ROUNDS))]
    assert import_all(tmp_path, [{"a.md": data} if name == "folder" else data for data in damaged])


def with_each_value_replaced(value, odd):
    yield odd
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner in with_each_value_replaced(value[key], odd):
            changed = value.copy()
            changed[key] = inner
            yield changed


def test_any_value_in_any_place_of_a_har_or_a_reply(tmp_path):
    def entries(odd):
        for seen in (SEEN[0], SEEN[1], SEEN[3], SEEN[5]):
            yield from with_each_value_replaced(har_entry(seen), odd)
        for results in with_each_value_replaced(RESULTS, odd):
            yield har_entry(Seen(SEEN[5].url, json.dumps(results)))

    files = [json.dumps({"log": {"entries": list(entries(odd))}}).encode() for odd in ODD_VALUES]
    assert import_all(tmp_path, files) == len(files)
