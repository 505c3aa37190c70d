"""Content codings, and the limits on what a small file may unpack to."""

import gzip
import zipfile
import zlib

import brotli
import pytest
import zstandard
from support.captures import Seen, har, read, warc, warc_gz, warc_record, zipped

from fictionet.errors import FictionetError
from fictionet.formats import streams
from fictionet.formats.codings import decoded
from fictionet.formats.records import MAX_BODY, MIB, BadRecord

TEXT = b"<p>The tower is 330 m tall.</p>" + " ".join(map(str, range(300))).encode()
PACKERS = [
    ("gzip", lambda data: gzip.compress(data, 1)),
    ("deflate", lambda data: zlib.compress(data, 1)),
    ("deflate", lambda data: zlib.compress(data, 1, -15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstandard.compress),
]
every_coding = pytest.mark.parametrize(("name", "pack"), PACKERS, ids=[name for name, _ in PACKERS])


def body_of(data, coding="", transfer=""):
    headers = (("Content-Encoding", coding), ("Transfer-Encoding", transfer), ("Content-Length", "-1"))
    kept, body = decoded(headers, data)
    assert kept == ()
    return body


@every_coding
def test_the_bytes_decide_whether_a_coding_applies(name, pack):
    assert body_of(pack(TEXT), name.upper()) == TEXT
    assert body_of(TEXT, name) == TEXT


@every_coding
def test_half_a_body_is_never_passed_on(name, pack):
    with pytest.raises(BadRecord, match="damaged or cut off"):
        body_of(pack(TEXT)[:200], name)


@every_coding
def test_a_bomb_is_refused(name, pack):
    with pytest.raises(BadRecord, match="limit of 64 MiB"):
        body_of(pack(bytes(MAX_BODY + 1)), name)


def test_stacked_codings_and_members():
    assert body_of(brotli.compress(gzip.compress(TEXT)), "gzip, br") == TEXT
    assert body_of(gzip.compress(b"a") + gzip.compress(b"b") + b"\0", "gzip") == b"ab"
    with pytest.raises(BadRecord, match="more than 4 times"):
        body_of(TEXT, "gzip," * 5)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (b"003\r\n330\r\n2;x=y\r\n m\r\n0\r\nTrailer: 1\r\n\r\n", b"330 m"),
        (b"5\r\n330 m\r\n", b"330 m"),
        (b"<p>330 m</p>", b"<p>330 m</p>"),
        (b"330\nmetres\n", b"330\nmetres\n"),
    ],
)
def test_chunks_are_joined_only_if_they_are_there(stored, expected):
    assert body_of(stored, transfer="chunked") == expected


def test_a_cut_chunk_is_never_passed_on():
    with pytest.raises(BadRecord, match="cut off"):
        body_of(b"3\r\n330\r\nff\r\n m", transfer="chunked")


def oversized(filler):
    return gzip.compress(warc_record("response", "http://a.test/", b"", Content_Length=10**12) + filler)


def test_a_warc_record_that_is_a_bomb_costs_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNPACKED", MIB)
    good = warc_gz(Seen("https://a.test/", "x"))
    exchanges, warnings = read(tmp_path, good + oversized(bytes(20 * MIB)) + good)
    assert len(exchanges) == 2 and "past the limit" in warnings[-1]


@pytest.mark.parametrize(
    "pack",
    [
        lambda filler: oversized(filler) * 3,
        lambda filler: gzip.compress(b'{"log": {"entries": [' + filler),
        lambda filler: zipped({"a.warc": filler}, zipfile.ZIP_DEFLATED),
    ],
    ids=["warc", "har", "wacz"],
)
def test_a_file_that_is_a_bomb_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(streams, "MAX_UNPACKED", MIB)
    with pytest.raises(FictionetError, match="more than 100 times its size"):
        read(tmp_path, pack(b" " * 20 * MIB))


def test_deep_nesting_and_long_headers_cost_one_record(tmp_path):
    good = Seen("https://a.test/", "x")
    deep = har("NEST", good).replace(b'"NEST"', b"[" * 200_000 + b"]" * 200_000)
    long = warc(Seen("https://a.test/long", "x", headers={"X": "y" * 2 * MIB}), good)
    for data, reason in ((deep, "nested too deeply"), (long, "its headers are too long")):
        exchanges, (warning,) = read(tmp_path, data)
        assert [each.request.url for each in exchanges] == [good.url] and warning.endswith(reason)
