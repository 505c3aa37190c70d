"""From a capture to the answer: which record a request gets, and in what form."""

import gzip
import itertools
import json
import zlib

import brotli
import pytest
import zstandard
from support.captures import HTML, JSON, MAKERS, Seen, flows, har, har_entry, page, warc
from support.imported import reasons

TRUE = page("The tower is 330 m tall.")
URL = "https://a.test/tower"
every_format = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def moved(url, target, status=301):
    return Seen(url, status=status, headers={"Location": target})


def multipart(boundary, value):
    body = f'--{boundary}\r\nContent-Disposition: form-data; name="q"\r\n\r\n{value}\r\n--{boundary}--\r\n'
    return {"Content-Type": f"multipart/form-data; boundary={boundary}"}, body.encode()


def piece(url, start, body, size=10):
    return Seen(url, body, 206, {"Content-Range": f"bytes {start}-{start + len(body) - 1}/{size}"})


@every_format
def test_a_captured_page_is_served_searched_and_altered(world, make):
    world.add(make(Seen(URL, TRUE), Seen("https://a.test/gone", page("No tower here"), 404)))
    assert world.text(URL) == TRUE
    assert world.text(URL, "altered") == TRUE.replace("330", "410")
    assert world.search("tower", "altered") == {URL: "The tower is 410 m tall."}
    assert world.ask("https://a.test/gone").status == 404


def test_two_hosts_at_one_ip_address_stay_apart(world):
    first = Seen(
        "https://192.0.2.1/", "", 301, {"Location": "https://www.site.test/"}, asked={"Host": "site.test"}
    )
    world.add(flows(first, Seen("https://192.0.2.1/", TRUE, asked={"Host": "www.site.test"})))
    assert world.ask("https://site.test/", follows=False).header("location") == "https://www.site.test/"
    assert world.text("https://www.site.test/", follows=False) == TRUE


CHAIN = [
    moved("http://a.test/", "https://a.test/"),
    moved("https://a.test/", "https://www.a.test/"),
    Seen("https://www.a.test/", TRUE),
]


@pytest.mark.parametrize("order", list(itertools.permutations(CHAIN)))
def test_folding_makes_no_loop(world, order):
    world.add(warc(*order))
    for url in ("http://a.test/", "https://a.test/", "https://www.a.test/", "http://www.a.test"):
        assert world.text(url) == TRUE
    assert world.ask("http://a.test/", follows=False).status == 301


@pytest.mark.parametrize(
    "records",
    [
        [moved("https://a.test/db/", "/db")],
        [moved("http://a.test/db", "https://a.test/db")],
        [moved("https://a.test/db", "https://a.test/db")],
        [moved("https://a.test/db", "/other"), moved("https://a.test/other", "/db")],
        [moved("https://a.test/db", "https://a.test/db?utm_source=x")],
    ],
)
def test_a_redirect_to_nothing_but_itself_ends(world, records):
    world.add(warc(*records))
    assert world.ask(records[0].url).status == 404


def test_the_exact_address_comes_before_a_folded_one(world):
    urls = ["http://a.test/x", "https://a.test/x", "https://a.test/x/", "https://www.a.test/x"]
    world.add(har(*(Seen(url, url) for url in urls)))
    assert [world.text(url) for url in urls] == urls


def test_parameter_order_spelling_and_tracking_do_not_matter(world):
    world.add(har(Seen("https://a.test/s?q=tall+tower&n=5&utm_source=x", TRUE)))
    assert world.text("https://a.test/s?n=5&q=tall%20tower&fbclid=1") == TRUE
    assert world.ask("https://a.test/s?n=6&q=tall+tower").status == 404


@every_format
def test_bodies_are_compared_by_meaning(world, make):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    sent = [
        (JSON, '{"q":"a","n":1}'),
        (JSON, '{"q":"b","n":1}'),
        (form, "q=c&n=1"),
        multipart("aaa", "tower"),
    ]
    world.add(
        make(
            *(
                Seen(URL, name, method="POST", asked=h, sent=b)
                for name, (h, b) in zip("ABCD", sent, strict=True)
            )
        )
    )

    def post(headers, body):
        response = world.ask(URL, method="POST", headers=headers, body=body)
        return response.body if response.status == 200 else None

    assert post(JSON, b'{"n": 1, "q": "b"}') == b"B"
    assert post(form, b"n=1&q=c") == b"C"
    assert post(*multipart("bbb", "tower")) == b"D"
    assert post(JSON, b'{"n": 1, "q": "z"}') is post(*multipart("aaa", "bridge")) is None


@pytest.mark.parametrize(
    "worse",
    [
        Seen(URL, status=304),
        Seen(URL, "Busy", 503),
        Seen(URL),
        Seen(URL, method="HEAD"),
        moved(URL, "/login"),
        piece(URL, 0, b"<p>"),
    ],
    ids=["304", "error", "empty", "head", "redirect", "partial"],
)
def test_the_best_record_wins_in_either_order(world, worse):
    world.add(har(worse, Seen(URL, TRUE), worse))
    assert world.text(URL) == TRUE


def test_a_recorded_validator_never_hides_a_change(world):
    world.add(har(Seen(URL, TRUE, headers=HTML | {"ETag": '"v1"'}), Seen(URL, status=304)))
    for tag in ('"v1"', world.ask(URL).header("etag")):
        assert "410 m" in world.text(URL, "altered", headers={"If-None-Match": tag})


def test_a_304_that_holds_a_body_is_a_page(world):
    world.add(har(Seen(URL, TRUE, 304)))
    assert world.text(URL) == TRUE


def test_pieces_are_served_only_if_they_make_a_whole(world):
    a, b, c = (f"https://a.test/{name}" for name in "abc")
    summary = world.add(
        har(
            piece(a, 0, b"0123"),
            piece(b, 0, b"0123456789"),
            piece(c, 6, b"6789"),
            piece(c, 0, b"0123"),
            piece(c, 2, b"2345"),
        )
    )
    assert world.ask(a).status == 404
    assert world.text(b) == world.text(c) == "0123456789"
    assert summary.files[0].skipped.lines() == [f"skipped 1: only a partial body was captured ({a})"]


@pytest.mark.parametrize("make", [har, warc, flows])
def test_compressed_bodies_are_rewritten(world, make):
    packers = {
        "gzip": gzip.compress,
        "br": brotli.compress,
        "deflate": zlib.compress,
        "zstd": zstandard.compress,
    }
    packers["x-gzip"] = lambda stored_decoded: stored_decoded
    world.add(
        make(
            *(
                Seen(f"{URL}/{name}", pack(TRUE.encode()), headers=HTML | {"Content-Encoding": name})
                for name, pack in packers.items()
            )
        )
    )
    for name in packers:
        response = world.ask(f"{URL}/{name}", "altered", headers={"Accept-Encoding": "identity"})
        assert b"410 m" in response.body and not response.header("content-encoding")


@pytest.mark.parametrize("make", [har, warc, flows])
def test_binary_data_labelled_as_text_is_untouched(world, make):
    picture = b"\x89PNG\r\n\x1a\n\0\0\xff 330 m \xfe"
    world.add(make(Seen(URL, picture)))
    assert world.ask(URL, "altered").body == picture


@pytest.mark.parametrize("charset", ["windows-1252", "shift_jis", "utf-16"])
def test_other_charsets(world, charset):
    text = page("塔 330 m" if charset == "shift_jis" else "Café 330 m")
    headers = {"Content-Type": f"text/html; charset={charset}"}
    world.add(
        warc(Seen(URL, text.encode(charset), headers=headers)), har(Seen(f"{URL}/har", text, headers=headers))
    )
    assert world.text(URL, "altered") == world.text(f"{URL}/har", "altered") == text.replace("330", "410")


def test_hex_chunks_are_never_served_as_text(world):
    whole, cut = (
        har_entry(Seen(url, headers=HTML | {"Content-Encoding": "gzip"})) for url in (URL, f"{URL}/cut")
    )
    whole["response"]["content"]["text"] = json.dumps([gzip.compress(b"330 m").hex()])
    cut["response"]["content"]["text"] = json.dumps([gzip.compress(b"330 m").hex()[:30]])
    assert reasons(world.add(har(whole, cut))) == {"its compressed body is damaged or cut off": 1}
    assert world.text(URL, "altered") == "410 m"


def dump(*pages, base="https://en.wikipedia.org/wiki/Main_Page"):
    xml = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>{text}</text></revision></page>"
        for title, text in pages
    )
    return f"<mediawiki><siteinfo><base>{base}</base></siteinfo>{xml}</mediawiki>".encode()


def test_a_converted_value_is_altered_in_both_units(world):
    world.add(dump(("Tower", "It is {{convert|330|m|ft}} tall.")))
    (text,) = world.search("tower", "altered").values()
    assert "It is 410" in text and not any(trace in text for trace in ("330", "1,08", "{{", "}}"))


def test_titles_are_never_paths_and_case_tells_them_apart(world, tmp_path):
    world.add(
        dump(("Red Meat", "A comic."), ("Red meat", "A food."), ("../../../x", "Out."), ("A/../../b", "Out."))
    )
    assert "A comic." in world.text("https://en.wikipedia.org/wiki/Red_Meat")
    assert "A food." in world.text("https://en.wikipedia.org/wiki/Red_meat")
    assert {path.parent.name for path in tmp_path.rglob("*") if path.is_file()} == {
        "inputs",
        "world",
        "captures",
    }


def test_xml_entities_are_not_resolved(world, tmp_path):
    (tmp_path / "private").write_text("hunter2")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY x SYSTEM "file://{tmp_path}/private"><!ENTITY y "hunter2">]>'
    world.add(doctype.encode() + dump(("A", "&x;"), ("B", "&y;"), ("C", "Sound.")))
    assert not world.search("hunter2") and world.search("sound")


def test_a_dump_of_another_wiki_gets_the_api(world):
    world.add(dump(("Tower", "It is 330 m tall."), base="https://wiki.acme.test/wiki/Main_Page"))
    api = "https://wiki.acme.test/w/api.php?action=query&prop=extracts&explaintext=1&titles=Tower&format=json"
    assert "It is 410 m tall." in world.text(api, "altered")
