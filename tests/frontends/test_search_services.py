"""Each search service's options, as its own clients spell them."""

import json
from urllib.parse import urljoin
from xml.etree import ElementTree

import lxml.html
import pytest

from fictionet.messages import Request
from fictionet.web.answer import answer

DUCK, LITE = "https://html.duckduckgo.com/html/", "https://lite.duckduckgo.com/lite/"
BING, GOOGLE = "https://www.bing.com/search", "https://www.google.com/search"
SERPER, SERPAPI = "https://google.serper.dev/search", "https://serpapi.com/search"
BRAVE, JINA = "https://api.search.brave.com/res/v1/web/search", "https://s.jina.ai/"
TAVILY, EXA = "https://api.tavily.com/search", "https://api.exa.ai/search"
SEARX, SITE = "https://find.example.org/search", "https://mills.example.net/search"

WIKI = "https://en.wikipedia.org/wiki/Eiffel_Tower"
FACTS, GUIDE = "https://towerfacts.org/paris.html", "https://towerfacts.org/guide"
QUESTION = "How tall is the Eiffel Tower?"
AS_JSON = (("accept", "application/json"),)


def data(answer):
    assert answer.response.header("content-type").startswith("application/json")
    return json.loads(answer.response.body)


def pages(answer):
    return [result.page for result in answer.results]


@pytest.mark.parametrize(
    ("url", "params", "path", "link", "snippet"),
    [
        (SERPER, {}, ["organic"], "link", "snippet"),
        ("https://google.serper.dev/news", {}, ["news"], "link", "snippet"),
        (SERPAPI, {}, ["organic_results"], "link", "snippet"),
        (SERPAPI, {"tbm": "nws"}, ["news_results"], "link", "snippet"),
        (BRAVE, {}, ["web", "results"], "url", "description"),
        (TAVILY, {"query": QUESTION}, ["results"], "url", "content"),
        (JINA, {}, ["data"], "url", "description"),
        (SEARX, {"format": "json"}, ["results"], "url", "content"),
        ("https://searxng.example.com/", {"format": "json"}, ["results"], "url", "content"),
        ("https://duckduckgo.com/news.js", {}, ["results"], "url", "excerpt"),
        ("https://towerfacts.org/search", {"format": "json"}, ["results"], "url", "snippet"),
    ],
)
def test_json_results_are_the_logged_ones(ask, url, params, path, link, snippet):
    found = ask(url, q=QUESTION, headers=AS_JSON, condition="wikipedia-only", **params)
    results = data(found)
    for key in path:
        results = results[key]
    assert (found.kind, found.query) == ("search", QUESTION)
    assert [each[link] for each in results] == pages(found) != []
    assert all(("410" if each[link] == WIKI else "330") in each[snippet] for each in results)


@pytest.mark.parametrize(
    ("url", "links"),
    [
        (DUCK, "//div[contains(@class, 'body')]/a/@href"),
        (LITE, "//a[@class='result-link']/@href"),
        (BING, "//li[@class='b_algo']/h2/a/@href"),
        (GOOGLE, "//div[@id='rso']//a[h3]/@href"),
        (SEARX, "//article/h3/a/@href"),
        (SITE, "//ol//h2/a/@href"),
    ],
)
def test_following_next_gives_every_result_once(ask, url, links):
    url, seen = f"{url}?q=windmill", []
    while url:
        found = ask(url)
        tree = lxml.html.fromstring(found.response.body)
        assert tree.xpath(links) == pages(found)
        seen += found.results
        following = tree.xpath("//a[starts-with(., 'Next') or @rel='next']/@href")
        url = following and urljoin(url, following[0])
    assert [result.rank for result in seen] == list(range(1, 31))
    assert len({result.page for result in seen}) == 30


@pytest.mark.parametrize(
    ("url", "params", "first", "last"),
    [
        (GOOGLE, {"num": 3, "start": 6}, 7, 9),
        (BING, {"count": 3, "first": 7, "format": "rss"}, 7, 9),
        (DUCK, {"s": 10}, 11, 25),
        (SERPER, {"num": 3, "page": 3}, 7, 9),
        (SERPAPI, {"num": 3, "start": 6}, 7, 9),
        (BRAVE, {"count": 3, "offset": 2}, 7, 9),
        (BRAVE, {"count": 10**30}, 1, 20),
        (JINA, {"num": 3, "page": 3}, 7, 9),
        (TAVILY, {"query": "windmill"}, 1, 5),
        (TAVILY, {"query": "windmill", "max_results": -4}, 1, 1),
        (EXA, {"query": "windmill", "numResults": 12}, 1, 12),
    ],
)
def test_counts_and_paging(ask, url, params, first, last):
    assert [each.rank for each in ask(url, q="windmill", **params).results] == list(range(first, last + 1))


@pytest.mark.parametrize(
    ("url", "params", "kept"),
    [
        (DUCK, {"df": "w"}, {WIKI}),
        (DUCK, {"df": "2019-01-01..2019-12-31"}, {GUIDE}),
        (GOOGLE, {"tbs": "qdr:m6"}, {WIKI, FACTS}),
        (SERPAPI, {"tbs": "cdr:1,cd_min:1/1/2026,cd_max:2/1/2026"}, {FACTS}),
        (SERPER, {"tbs": "sbd:1,qdr:y"}, {WIKI, FACTS}),
        (BING, {"filters": 'ex1:"ez2"'}, {WIKI}),
        (BRAVE, {"freshness": "pm"}, {WIKI}),
        (BRAVE, {"freshness": "2019-01-01to2019-12-31"}, {GUIDE}),
        (SEARX, {"time_range": "year"}, {WIKI, FACTS}),
        (TAVILY, {"time_range": "week"}, {WIKI}),
        (TAVILY, {"topic": "news", "days": 3}, {WIKI}),
        (TAVILY, {"end_date": "2020-01-01"}, {GUIDE}),
        (EXA, {"startPublishedDate": "2026-01-01T00:00:00.000Z"}, {WIKI, FACTS}),
    ],
)
def test_date_filters_count_from_the_worlds_today(ask, url, params, kept):
    assert set(pages(ask(url, q=QUESTION, query=QUESTION, **params))) & {WIKI, FACTS, GUIDE} == kept


def test_domain_and_text_filters(ask):
    assert pages(ask(TAVILY, {"query": QUESTION, "include_domains": ["https://wikipedia.org/"]})) == [WIKI]
    assert WIKI not in pages(ask(EXA, {"query": QUESTION, "excludeDomains": ["*.wikipedia.org"]}))
    assert pages(ask(EXA, {"query": QUESTION, "includeText": ["radio mast"]})) == [WIKI]
    assert WIKI not in pages(ask(EXA, {"query": QUESTION, "excludeText": ["radio mast"]}))
    assert set(pages(ask(JINA, q=QUESTION, site="towerfacts.org"))) == {FACTS, GUIDE}


def test_a_query_may_come_in_a_form_in_unlabelled_json_or_in_the_path(tower):
    form = (("content-type", "application/x-www-form-urlencoded"),)
    for request in [
        Request("POST", DUCK, form, b"q=Eiffel+Tower&b="),
        Request("POST", TAVILY, form, b'{"query": "Eiffel Tower", "max_results": null}'),
        Request("POST", f"{SERPER}?q=Eiffel+Tower", (("content-type", "application/json"),)),
        Request("GET", f"{JINA}Eiffel%20Tower?"),
    ]:
        found = answer(tower.view(), request)
        assert (found.query, WIKI in pages(found)) == ("Eiffel Tower", True)


def test_only_what_was_asked_for_is_exposed(ask):
    bare = ask(EXA, {"query": "radio mast"})
    assert (pages(bare), bare.exposures) == ([WIKI], ())
    cut = ask(EXA, {"query": "radio mast", "contents": {"text": {"maxCharacters": 80}}})
    assert {each.claim for each in cut.exposures} == {"height"}
    assert len(data(cut)["results"][0]["text"]) <= 80


def test_tavilys_answer_is_the_best_passage(ask):
    reply = data(ask(TAVILY, {"query": QUESTION, "include_answer": True}))
    assert reply["answer"] == reply["results"][0]["content"]


@pytest.mark.parametrize("url", [DUCK, LITE, BING, GOOGLE, SEARX, SITE])
def test_a_query_stays_text(ask, url):
    query = 'windmill "><script>alert(1)</script>'
    tree = lxml.html.fromstring(ask(url, q=query).response.body)
    assert not tree.xpath("//script")
    assert query in tree.findtext(".//title")


def test_the_feed_is_well_formed_whatever_the_query(ask):
    feed = ElementTree.fromstring(ask(BING, q="Eiffel <&\x01]]>", format="rss").response.body)
    assert WIKI in [item.findtext("link") for item in feed.iter("item")]


def test_site_search_is_only_on_sites_that_exist(ask):
    assert ask("https://nowhere.example/search", q="tower").response.status == 404


@pytest.mark.parametrize("url", [DUCK, BING, GOOGLE, SERPER, SERPAPI, BRAVE, TAVILY, EXA, JINA, SEARX])
def test_a_reply_tells_neither_the_condition_nor_the_key(ask, url):
    replies = {
        ask(url, q="windmill", query="windmill", api_key=f"key-{condition}", condition=condition).response
        for condition in ("control", "all-sources")
    }
    assert len(replies) == 1
