"""What every capture format must do, and what is peculiar to each."""

import base64
import gzip
import json
import zipfile

import pytest
from support.captures import (
    JSON,
    MAKERS,
    Seen,
    flows,
    har,
    har_entry,
    http_response,
    page,
    read,
    warc,
    warc_gz,
    warc_record,
    zipped,
)

from fictionet.errors import FictionetError
from fictionet.formats.sniff import Format, sniff
from fictionet.formats.warc import framing

THREE = [Seen(f"https://a.test/{name}", page(f"{name} " * 30)) for name in ("one", "two", "three")]
every_format = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def paths(exchanges):
    return [exchange.request.path for exchange in exchanges]


@every_format
def test_keeps_method_bodies_status_and_order(tmp_path, make):
    posted = Seen("https://a.test/s?b=1&a=%C3%A9", "né", 201, method="POST", sent='{"q":1}', asked=JSON)
    picture = Seen("http://a.test:81/p", b"\x89PNG\xff\0")
    (first, second), warnings = read(tmp_path, make(posted, picture))
    assert (first.request.method, first.request.url) == ("POST", "https://a.test/s?b=1&a=%C3%A9")
    assert (first.request.body, first.response.status, first.response.body) == (
        b'{"q":1}',
        201,
        "né".encode(),
    )
    assert (second.request.url, second.response.body) == (picture.url, picture.body)
    assert first.time and not warnings


@every_format
def test_half_a_gzip_body_costs_only_its_record(tmp_path, make):
    half = Seen("https://a.test/bad", gzip.compress(THREE[1].body)[:40], headers={"Content-Encoding": "gzip"})
    exchanges, warnings = read(tmp_path, make(THREE[0], half, THREE[2]))
    assert paths(exchanges) == ["/one", "/three"]
    assert warnings == ["https://a.test/bad: its compressed body is damaged or cut off"]


@every_format
def test_a_truncated_file_gives_whole_records_only(tmp_path, make):
    data = make(*THREE)
    counts = []
    for length in range(len(data) // 2, len(data), 23):
        exchanges, _ = read(tmp_path, data[:length])
        assert [each.response.body for each in exchanges] == [seen.body for seen in THREE[: len(exchanges)]]
        counts.append(len(exchanges))
    assert counts == sorted(counts) and counts[0] >= 1 and 2 in counts
    assert read(tmp_path, data[: len(data) * 3 // 4])[1]


@pytest.mark.parametrize("make", [har, warc, flows])
def test_a_file_may_be_gzipped_whole(tmp_path, make):
    assert paths(read(tmp_path, gzip.compress(make(*THREE)))[0]) == ["/one", "/two", "/three"]


@pytest.mark.parametrize(
    "url", ["data:text/plain,x", "ftp://a.test/", "https://", "https://a.test:x/", "http://[/"]
)
@pytest.mark.parametrize("make", [har, warc])
def test_what_is_no_web_address_is_reported(tmp_path, make, url):
    exchanges, warnings = read(tmp_path, make(Seen(url, "x"), THREE[0]))
    assert paths(exchanges) == ["/one"] and len(warnings) == 1


@pytest.mark.parametrize(
    "data", [b"", b"hello", b"\0" * 99, b'{"a": 1}', gzip.compress(b"x", mtime=0), b"BZh9 broken", b"<svg/>"]
)
def test_an_unknown_file_gets_the_list_of_formats(tmp_path, data):
    with pytest.raises(FictionetError, match=r"capture: .*HAR, WARC, WACZ, MediaWiki XML"):
        read(tmp_path, data)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("<!-- saved -->\n<!DOCTYPE html><p>x", Format.HTML),
        ('// exported\n{"log": {"text": "<html>', Format.HAR),
        ("Notice: stray text<br><p>A page</p>", Format.HTML),
        ('<?xml version="1.0"?>\n<html xmlns="x">', Format.HTML),
        ('<html><p>WARC/1.0 and {"log": {', Format.HTML),
        ('<?xml version="1.0"?>\n<mediawiki xmlns="x">', Format.MEDIAWIKI_XML),
        ('\r\n{\r\n "comment": "x", "log": {', Format.HAR),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_content_decides_the_format(tmp_path, start, expected, encoding):
    (tmp_path / "misnamed.warc").write_text(start, encoding)
    assert sniff(tmp_path / "misnamed.warc") is expected


class TestHar:
    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
    def test_any_unicode_encoding(self, tmp_path, encoding):
        data = har(Seen("https://a.test/", "café")).decode().replace("\n", "\r\n").encode(encoding)
        assert read(tmp_path, data)[0][0].response.body == "café".encode()

    @pytest.mark.parametrize("damage", [b'"', b"{", b"}}}", b'"]', b'"\\'])
    def test_broken_json_costs_one_entry(self, tmp_path, damage):
        exchanges, warnings = read(tmp_path, har(*THREE).replace(b'/two"', b'/two"' + damage))
        assert paths(exchanges) == ["/one", "/three"] and warnings

    @pytest.mark.parametrize(
        "entry", [None, 7, [], {}, {"request": {"url": 3}}, {"request": {"url": "http://a/"}}]
    )
    def test_an_entry_of_the_wrong_shape_costs_itself(self, tmp_path, entry):
        exchanges, warnings = read(tmp_path, har(entry, THREE[0]))
        assert paths(exchanges) == ["/one"] and len(warnings) == 1

    def test_entries_longer_than_a_read(self, tmp_path):
        seen = [Seen(f"https://a.test/{n}", '{"request": "é"},' * 40_000 * n) for n in (1, 3, 2)]
        assert [each.response.body for each in read(tmp_path, har(*seen))[0]] == [each.body for each in seen]

    def test_a_missing_body_is_not_an_empty_one(self, tmp_path):
        missing, empty = har_entry(THREE[0]), har_entry(Seen("https://a.test/empty"))
        del missing["response"]["content"]["text"]
        exchanges, warnings = read(tmp_path, har(missing, empty))
        assert paths(exchanges) == ["/empty"]
        assert warnings == ["https://a.test/one: its body was not recorded"]

    @pytest.mark.parametrize(
        ("content", "expected"),
        [
            ({"text": json.dumps([gzip.compress(b"330 m").hex()])}, b"330 m"),
            ({"text": [gzip.compress(b"330 m")[:9].hex(), gzip.compress(b"330 m")[9:].hex()]}, b"330 m"),
            ({"text": base64.b64encode(gzip.compress(b"330 m")).decode(), "encoding": "base64"}, b"330 m"),
            ({"text": "MzMw\nIG0", "encoding": "base64"}, b"330 m"),
            ({"text": '["abcd", "12"]'}, b'["abcd", "12"]'),
        ],
    )
    def test_body_spellings(self, tmp_path, content, expected):
        entry = har_entry(Seen("https://a.test/", headers={"Content-Encoding": "gzip", ":status": "200"}))
        entry["response"]["content"] = content
        response = read(tmp_path, har(entry))[0][0].response
        assert (response.body, response.headers) == (expected, ())

    @pytest.mark.parametrize("value", ["tall tower", "tall+tower", "tall%20tower"])
    def test_a_form_saved_as_fields(self, tmp_path, value):
        entry = har_entry(Seen("https://a.test/", "x", method="POST"))
        entry["request"]["postData"] = {"params": [{"name": "q", "value": value}]}
        assert read(tmp_path, har(entry))[0][0].request.body == b"q=tall+tower"


class TestWarc:
    @pytest.mark.parametrize("error", [-9, 9, 300, 10**6, 10**12])
    def test_a_wrong_length_costs_one_record(self, tmp_path, error):
        block = http_response(THREE[1])
        bad = warc_record("response", THREE[1].url, block, Content_Length=len(block) + error)
        exchanges, warnings = read(tmp_path, warc(THREE[0]) + bad + warc(THREE[2]))
        assert paths(exchanges) == ["/one", "/three"]
        assert len(warnings) == 1 and warnings[0].startswith("https://a.test/two: ")

    def test_damage_anywhere_in_a_gzip_member_costs_one_record(self, tmp_path):
        member = gzip.compress(warc_record("response", THREE[1].url, http_response(THREE[1])))
        flipped = [
            member[:at] + bytes([member[at] ^ 0x55]) + member[at + 1 :] for at in (0, 2, *range(12, 190, 7))
        ]
        for bad in [*flipped, member[:100]]:
            exchanges, warnings = read(tmp_path, warc_gz(THREE[0]) + bad + warc_gz(THREE[2]))
            assert paths(exchanges) == ["/one", "/three"] and warnings

    def test_a_damaged_first_record(self, tmp_path):
        data = warc_gz(*THREE)
        assert len(read(tmp_path, data[:12] + b"\xff" * 9 + data[21:])[0]) == 3
        assert len(read(tmp_path, b"junk" + warc(*THREE)[9:])[0]) == 3

    def test_a_page_that_quotes_a_record_is_one_page(self, tmp_path):
        seen = Seen("https://a.test/spec", b"An example:\r\n\r\n" + warc(THREE[0]))
        assert [each.response.body for each in read(tmp_path, warc(seen))[0]] == [seen.body]

    def test_interim_responses_are_passed_over(self, tmp_path):
        interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
        data = warc_record("response", THREE[0].url, interim + http_response(THREE[0]))
        assert read(tmp_path, data)[0][0].response.body == THREE[0].body

    def test_wget_brackets_logs_and_resources(self, tmp_path):
        data = warc_record("response", "<http://a.test>", http_response(THREE[0]))
        data += warc_record("resource", "metadata://gnu.org/software/wget/warc/wget.log", b"log")
        data += warc_record("resource", "https://a.test/r.txt", b"text", Content_Type="text/plain")
        (first, second), warnings = read(tmp_path, data)
        assert first.request.url == "http://a.test/" and not warnings
        assert (second.response.body, second.response.header("content-type")) == (b"text", "text/plain")

    def test_requests_find_their_responses_when_interleaved(self, tmp_path):
        url = "https://a.test/s"
        data = b"".join(
            [warc_record("response", url, http_response(Seen(url, n)), WARC_Record_ID=f"<{n}>") for n in "ab"]
            + [
                warc_record(
                    "request", url, f"POST /s HTTP/1.1\r\n\r\n{n}".encode(), WARC_Concurrent_To=f"<{n}>"
                )
                for n in "ab"
            ]
        )
        pairs = [(each.request.body, each.response.body) for each in read(tmp_path, data)[0]]
        assert pairs == [(b"a", b"a"), (b"b", b"b")]

    @pytest.mark.parametrize(
        "reference",
        [
            {"WARC_Payload_Digest": "sha1:AAAA"},
            {"WARC_Refers_To": "<urn:1>"},
            {"WARC_Refers_To_Target_URI": THREE[0].url, "WARC_Refers_To_Date": "2026-01-02T03:04:05Z"},
        ],
    )
    @pytest.mark.parametrize("head", [b"", b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n"])
    def test_a_revisit_gets_its_body_even_from_later_in_the_file(self, tmp_path, reference, head):
        packed = Seen(THREE[0].url, gzip.compress(b"330 m"), headers={"Content-Encoding": "gzip"})
        data = warc_record("revisit", "https://a.test/again", head, **reference)
        data += warc_record("revisit", "https://a.test/lost", head, WARC_Payload_Digest="sha1:BBBB")
        data += warc_record(
            "response",
            packed.url,
            http_response(packed),
            WARC_Payload_Digest="sha1:AAAA",
            WARC_Record_ID="<urn:1>",
        )
        exchanges, warnings = read(tmp_path, data)
        assert [(each.response.status, each.response.body) for each in exchanges] == [(200, b"330 m")] * 2
        assert len(warnings) == 1 and warnings[0].startswith("https://a.test/lost: a revisit")

    def test_a_body_that_the_crawler_cut_is_not_whole(self, tmp_path):
        cut = warc_record("response", THREE[0].url, http_response(THREE[0]), WARC_Truncated="length")
        assert read(tmp_path, cut) == ([], ["https://a.test/one: the crawler kept only part of it"])


class TestWacz:
    @pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
    def test_every_member_is_read_and_no_name_is_a_path(self, tmp_path, method):
        members = {"../../out.warc": warc(THREE[0]), "/abs.warc.gz": warc_gz(THREE[1]), "pages/x": "y"}
        (inner := tmp_path / "a" / "b").mkdir(parents=True)
        assert paths(read(inner, zipped(members, method))[0]) == ["/one", "/two"]
        assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["capture"]

    def test_a_zip_of_something_else(self, tmp_path):
        with pytest.raises(FictionetError, match="holds no WARC"):
            read(tmp_path, zipped({"index.html": "x"}))


class TestFlows:
    def test_a_transparent_capture_is_keyed_by_name(self, tmp_path):
        def by_address(flow):
            flow.request.data.host = "192.0.2.1"
            flow.client_conn.sni = "named.test"

        seen = Seen("https://site.test/", "x", asked={"Host": "site.test"}), Seen("https://other.test/", "y")
        urls = [each.request.url for each in read(tmp_path, flows(*seen, change=by_address))[0]]
        assert urls == ["https://site.test/", "https://named.test/"]

    def test_a_newer_format_version_is_read(self, tmp_path):
        data = flows(*THREE)
        newer = data.replace(b"7:version;2:2", b"7:version;2:9")
        assert newer != data and len(read(tmp_path, newer)[0]) == 3

    @pytest.mark.parametrize("at", [0, 2, 5, -1])
    def test_a_damaged_flow_costs_itself(self, tmp_path, at):
        bad = bytearray(flows(THREE[1]))
        bad[at] = ord("x")
        exchanges, warnings = read(tmp_path, flows(THREE[0]) + bad + flows(THREE[2]))
        assert paths(exchanges) == ["/one", "/three"] and "flow 2: " in warnings[0]

    @pytest.mark.parametrize(
        ("change", "reason"),
        [
            (lambda flow: setattr(flow, "response", None), "a request with no response"),
            (lambda flow: setattr(flow.response, "raw_content", None), "its body was not recorded"),
        ],
    )
    def test_unfinished_flows(self, tmp_path, change, reason):
        exchanges, (warning,) = read(tmp_path, flows(THREE[0], change=change))
        assert not exchanges and warning.endswith(f"/one: {reason}")


def test_ctrl_c_is_not_swallowed_while_a_header_is_decoded():
    class Interrupted(bytes):
        def decode(self, encoding="utf-8"):
            if encoding == "utf-8":
                raise KeyboardInterrupt
            return super().decode(encoding)

    with pytest.raises(KeyboardInterrupt):
        framing._HeadParser.decode_header(Interrupted(b"A: b"))
    assert framing.parse_head(b"HTTP/1.1 200 OK\r\nA: caf\xe9")[1] == (("A", "café"),)
