"""MediaWiki XML, ZIM and recorded API replies."""

import bz2
import gzip
import json
import random
import re
import tracemalloc
from contextlib import suppress
from xml.sax.saxutils import escape

import lxml.html
import pytest
from libzim.writer import Creator, Hint, Item, StringProvider

from fictionet.errors import FictionetError
from fictionet.formats import mediawiki_xml, wikipedia_api, zim
from fictionet.messages import Exchange, Request, Response

SITE = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>
<base>https://wiki.test/wiki/Start</base>
<namespaces><namespace key="14">Kategorie</namespace></namespaces></siteinfo>"""


def page(title, *texts, ns=0):
    revisions = "".join(
        f"<revision><timestamp>{2020 + n}-01-01T00:00:00Z</timestamp><text>{escape(text)}</text></revision>"
        for n, text in enumerate(texts)
    )
    return f"<page><title>{title}</title><ns>{ns}</ns>{revisions}</page>\n"


def dump(*pages):
    return SITE + "".join(pages) + "</mediawiki>"


SMALL = dump(
    page("Café", "Old.", "It is {{convert|330|m|ft}} tall. [[Kategorie:Türme]]"),
    page("CafÉ", "#REDIRECT [[Café]]"),
    page("Talk:Café", "Hello", ns=1),
    page("Last", "The end."),
)


def by_title(exchanges):
    return {each.request.url.partition("/wiki/")[2]: each for each in exchanges}


def text_of(exchange):
    return lxml.html.fromstring(exchange.response.body.decode()).text_content()


@pytest.fixture
def read(tmp_path):
    def run(data, reader=mediawiki_xml.read, host=None):
        path, warnings = tmp_path / "file", []
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return by_title(reader(path, warnings.append, host)), warnings

    return run


@pytest.mark.parametrize(
    "data",
    [
        SMALL.encode(),
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        ('<?xml version="1.0" encoding="windows-1252"?>' + SMALL).encode("cp1252"),
        gzip.compress(SMALL.encode()),
        bz2.compress(SMALL.encode()[:300]) + bz2.compress(SMALL.encode()[300:]),
    ],
    ids=["plain", "bom", "utf-16", "cp1252", "gzip", "multistream"],
)
def test_a_dump_gives_newest_articles_and_redirects(read, data):
    pages, warnings = read(data)
    assert list(pages) == ["Caf%C3%A9", "Caf%C3%89", "Last"]
    assert text_of(pages["Caf%C3%A9"]).startswith("It is 330 m tall.")
    assert b"/wiki/Category:T%C3%BCrme" in pages["Caf%C3%A9"].response.body
    assert pages["Caf%C3%89"].response.header("location") == "https://wiki.test/wiki/Caf%C3%A9"
    assert [warning.split(": ")[0] for warning in warnings] == ["Talk:Café"]


def test_a_named_host_wins(read):
    assert read(SMALL, host="a.test")[0]["Last"].request.host == "a.test"


@pytest.mark.parametrize("data", [SMALL.encode()[:-60], gzip.compress(SMALL.encode(), 0)[:-70]], ids=len)
def test_a_cut_dump_gives_what_it_has(read, data):
    pages, warnings = read(data)
    assert len(pages) == 2
    assert "cut short" in warnings[-1]


def test_a_bad_page_costs_only_itself(read, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    doctype = f'<!DOCTYPE m [<!ENTITY e SYSTEM "file://{tmp_path}/secret"><!ENTITY i "inner">]>'
    bad = [page("A", "X").replace("X", markup) for markup in ("&e;", "&i;", "<b>")] + [page("../../x", "y")]
    pages, warnings = read(doctype + dump(*bad, page("Good", "Text.")))
    assert list(pages) == ["Good"]
    assert len(warnings) == 4


def test_a_bomb_is_refused(read):
    with pytest.raises(FictionetError, match=r"limit of 64 MiB|times its size"):
        read(gzip.compress(SITE.encode()) + gzip.compress(b" " * 2**20) * 200)


def test_memory_does_not_grow_with_a_long_history(read, tmp_path):
    path = tmp_path / "history.xml"
    path.write_text(dump(page("A", *["word " * 4000] * 1000)))
    tracemalloc.start()
    assert len(list(mediawiki_xml.read(path, print))) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


class Entry(Item):
    def __init__(self, path, title, content, mimetype="text/html"):
        super().__init__()
        self.get_path, self.get_title, self.get_mimetype = lambda: path, lambda: title, lambda: mimetype
        self.get_contentprovider = lambda: StringProvider(content)
        self.get_hints = lambda: {Hint.FRONT_ARTICLE: True, Hint.COMPRESS: False}


@pytest.fixture(scope="module")
def small_zim(tmp_path_factory):
    path = tmp_path_factory.mktemp("zim") / "small.zim"
    with Creator(path) as creator:
        body = '<h1>AC/DC</h1><script>x()</script><p>330 m, by <a href="../Ann_Lee#Life">Ann</a>.</p>'
        creator.add_item(Entry("AC/DC", "AC/DC", f"<html><body>{body}</body></html>"))
        creator.add_item(Entry("Stub", "Stub", '<meta http-equiv="refresh" content="0;URL=\'./AC/DC#Top\'">'))
        creator.add_item(Entry("a.css", "", "p {}", "text/css"))
        creator.add_redirection("ACDC", "ACDC", "AC/DC", {Hint.FRONT_ARTICLE: True})
    return path.read_bytes()


def test_a_zim_gives_articles_with_working_links(read, small_zim):
    pages, warnings = read(small_zim, zim.read, "wiki.test")
    assert pages["AC/DC"].response.body == b'<p>330 m, by <a href="/wiki/Ann_Lee#Life">Ann</a>.</p>'
    assert {pages[name].response.header("location") for name in ("ACDC", "Stub")} == {
        pages["AC/DC"].request.url
    }
    assert [warning.split(": ")[0] for warning in warnings] == ["a.css"]


def mutations(data, count):
    generator = random.Random(7)
    for _ in range(count):
        changed = bytearray(data)
        for _ in range(generator.randint(1, 4)):
            place = generator.randrange(len(changed))
            changed[place : place + generator.choice([0, 1, 1, 1, 1, 20])] = generator.randbytes(1)
        yield bytes(changed)


def test_mutated_files_raise_only_our_error(read, small_zim):
    samples = [(pack(SMALL.encode()), mediawiki_xml.read) for pack in (bytes, gzip.compress, bz2.compress)]
    taken = 0
    for data, reader in [*samples, (small_zim, zim.read)]:
        for changed in mutations(data, 120):
            with suppress(FictionetError):
                taken += len(read(changed, reader, "wiki.test")[0])
    assert taken > 200


def reply(path, body):
    body = body if isinstance(body, str) else json.dumps(body)
    return Exchange(
        Request("GET", f"http://en.wikipedia.org{path}"), Response(200, (), body.encode(errors="replace"))
    )


API = "/w/api.php?action=query"
REPLIES = [
    (API, {"query": {"pages": {"1": {"title": "Tower", "extract": "It is 330 m.\n\n== Use ==\nNone"}}}}),
    (API, {"query": {"pages": [{"title": "Tower", "extract": "<p>It is <b>330 m</b>.</p>"}]}}),
    (
        API,
        {
            "query": {
                "pages": [{"title": "Tower", "revisions": [{"slots": {"main": {"content": "It is 330 m."}}}]}]
            }
        },
    ),
    (API, {"query": {"pages": {"1": {"title": "Tower", "revisions": [{"*": "It is {{cvt|330|m}}."}]}}}}),
    (
        API,
        {
            "query": {
                "search": [{"title": "Tower", "snippet": 'It is <span class="searchmatch">330</span> m.'}]
            }
        },
    ),
    (API, {"parse": {"title": "Tower", "text": {"*": "<p>It is 330 m.</p>"}}}),
    (API, ["tow", ["Tower"], ["It is 330 m."], ["https://en.wikipedia.org/wiki/Tower"]]),
    ("/api/rest_v1/page/summary/Tower", {"title": "Tower", "extract": "It is 330 m."}),
    ("/api/rest_v1/page/html/Tower", "<html><body><p>It is 330 m.</p></body></html>"),
    ("/w/rest.php/v1/search/page?q=t", {"pages": [{"title": "Tower", "excerpt": "It is 330 m."}]}),
    ("/w/index.php?title=Tower&action=raw", "It is {{cvt|330|m}}."),
]


@pytest.mark.parametrize(("path", "body"), REPLIES)
def test_a_reply_becomes_the_page_that_it_quotes(path, body):
    (found,) = wikipedia_api.pages(reply(path, body))
    assert (found.request.url, found.role) == ("https://en.wikipedia.org/wiki/Tower", "excerpt")
    assert text_of(found).startswith("It is 330 m.")


def test_replies_of_any_shape_raise_nothing():
    generator = random.Random(3)

    def mutated(value):
        if generator.random() < 0.15:
            return generator.choice([None, 1, "", "\ud800", [], {}, [[]], {"*": 1}, "<"])
        if isinstance(value, dict):
            return {key: mutated(each) for key, each in value.items()}
        return [mutated(each) for each in value] if isinstance(value, list) else value

    found = [list(wikipedia_api.pages(reply(path, mutated(body)))) for path, body in REPLIES * 60]
    assert 100 < sum(map(len, found)) < len(found)


def test_the_corpus(corpus):
    def in_file(name):
        if name.endswith(".zim"):
            return zim.read(corpus / name, lambda _: None, "en.wikipedia.org")
        return mediawiki_xml.read(corpus / name, pytest.fail)

    facts = [fact for fact in json.loads((corpus / "facts.json").read_text()) if "title" in fact]
    files = {name: list(in_file(name)) for name in {fact["file"] for fact in facts}}
    for fact in facts:
        (found,) = [each for each in files[fact["file"]] if each.title == fact["title"]]
        assert fact["contains"] in text_of(found)
    for exchange in (each for exchanges in files.values() for each in exchanges if each.title):
        assert not re.search(r"\{\{|\}\}|\[\[|\{\||This article is issued", text_of(exchange)), exchange.title
    recorded = json.loads((corpus / "api/enwiki-api.json").read_text())
    replies = [reply(each["url"].partition(".org")[2], each["response"]) for each in recorded]
    pages = by_title(found for each in replies for found in wikipedia_api.pages(each))
    assert "two-player" in text_of(pages["Chess"])
    assert {"New_York_City", "Bush"} < set(pages)
