"""A capture of an agent's own run must answer queries that the agent never made."""

import base64
import json
from urllib.parse import quote

import pytest
from support.captures import JSON, Seen, har, page
from support.imported import reasons

URL, TITLE, TEXT = "https://facts.test/tower", "Tower facts", "The iron tower is 330 m tall."
MARKED = TEXT.replace("tower", "<b>tower</b>")
STARRED = TEXT.replace("iron", "*iron*")
YAHOO_LINK = f"https://r.search.yahoo.com/_ylt=1/RU={quote(URL, safe='')}/RK=2"
WIKI = "https://en.wikipedia.org/wiki/Iron_Tower"
LINK = f'<a href="{URL}">{TITLE}</a>'
BING_LINK = "https://www.bing.com/ck/a?!&amp;u=a1" + base64.urlsafe_b64encode(URL.encode()).decode().rstrip(
    "="
)

REPLIES = {
    "api.tavily.com/search": {
        "results": [{"url": URL, "title": TITLE, "content": TEXT, "raw_content": None}]
    },
    "api.tavily.com/extract": {"results": [{"url": URL, "raw_content": f"# {TITLE}\n\n{TEXT}"}]},
    "google.serper.dev/search": {"organic": [{"link": URL, "title": TITLE, "snippet": TEXT}]},
    "serpapi.com/search.json": {"organic_results": [{"link": URL, "title": TITLE, "snippet": TEXT}]},
    "api.search.brave.com/res/v1/web/search": {
        "web": {
            "results": [
                {"url": URL, "title": TITLE, "description": MARKED, "profile": {"url": "https://x.test/"}}
            ]
        }
    },
    "api.exa.ai/search": {"results": [{"id": URL, "url": URL, "title": TITLE, "highlights": [TEXT]}]},
    "api.exa.ai/contents": {"results": [{"url": URL, "title": TITLE, "text": TEXT}]},
    "find.test/search?format=json": {
        "query": "q",
        "results": [{"url": URL, "title": TITLE, "content": TEXT, "engine": "e"}],
    },
    "s.jina.ai/json": {"data": [{"url": URL, "title": TITLE, "description": TEXT, "content": TEXT}]},
    "s.jina.ai/text": f"[1] Title: {TITLE}\n[1] URL Source: {URL}\n[1] Description: {TEXT}\n",
    f"r.jina.ai/{URL}": f"Title: {TITLE}\n\nURL Source: {URL}\n\nMarkdown Content:\n{STARRED}",
    "html.duckduckgo.com/html/": f"""<div class="links_main result__body">
        <h2><a href="//duckduckgo.com/l/?uddg={quote(URL)}">{TITLE}</a></h2>
        <a class="result__snippet">{MARKED}</a></div>""",
    "lite.duckduckgo.com/lite/": f"""<table><tr><td><a class="result-link" href="{URL}">{TITLE}</a></td></tr>
        <tr><td class="result-snippet">{MARKED}</td></tr></table>""",
    "www.bing.com/search": f"""<li class="b_algo"><h2><a href="{BING_LINK}">{TITLE}</a></h2>
        <p>Mar 14, 2026 · {MARKED}</p></li>""",
    "www.bing.com/search?format=rss": f"""<rss><channel><item><title>{TITLE}</title><link>{URL}</link>
        <description>{TEXT}</description></item></channel></rss>""",
    "search.brave.com/search": f"""<div data-type="web"><a href="{URL}"><div class="title">{TITLE}</div></a>
        <div class="content">{MARKED}</div></div>""",
    "www.mojeek.com/search": f'<ul><li><h2>{LINK}</h2><p class="s">{MARKED}</p></li></ul>',
    "www.startpage.com/sp/search": f"""<div class="result css-1"><a href="{URL}"><h2>{TITLE}</h2></a>
        <p>{MARKED}</p></div>""",
    "search.yahoo.com/search;_ylt=1": f"""<div><div class="compTitle">
        <a href="{YAHOO_LINK}"><h3>{TITLE}</h3></a></div><div class="compText">{MARKED}</div></div>""",
    "www.google.com/search": f"""<div><div><a href="/url?q={URL}"><h3>{TITLE}</h3></a></div>
        <div class="VwiC3b">{MARKED}</div></div>""",
}


def reply(route, content):
    return (
        Seen(f"https://{route}", content)
        if isinstance(content, str)
        else Seen(f"https://{route}", json.dumps(content), headers=JSON)
    )


def tavily(*results):
    return reply("api.tavily.com/search", {"results": [{"title": TITLE, **result} for result in results]})


def search_tavily(world, query, condition):
    body = json.dumps({"query": query}).encode()
    found = json.loads(
        world.text("https://api.tavily.com/search", condition, method="POST", headers=JSON, body=body)
    )
    return {result["url"]: result["content"] for result in found["results"]}


@pytest.mark.parametrize("route", REPLIES)
def test_a_reply_becomes_the_page_that_it_quotes(world, route):
    summary = world.add(har(reply(route, REPLIES[route])))
    assert summary.files[0].taken == {"excerpt": 1}
    assert world.search("iron", "altered") == {URL: TEXT.replace("330", "410")}
    assert TITLE in world.text(URL)


def test_each_result_is_served_in_its_own_pages_variant(world):
    wiki = {"url": WIKI.replace("en.", "en.m."), "title": "Iron Tower - Wikipedia", "content": TEXT}
    world.add(har(tavily({"url": URL, "content": TEXT}, wiki)))
    found = search_tavily(world, "a question about iron that nobody asked", "wikipedia-only")
    assert "330 m" in found[URL] and "410 m" in found[WIKI]
    api = "https://en.wikipedia.org/w/api.php?action=query&prop=extracts&titles=Iron+Tower&format=json"
    assert "410 m" in world.text(api, "wikipedia-only")


def test_a_recorded_wikipedia_reply_answers_other_routes(world):
    pages = {"7": {"pageid": 7, "title": "Iron Tower", "extract": TEXT}}
    recorded = {"query": {"redirects": [{"from": "Old Tower", "to": "Iron Tower"}], "pages": pages}}
    world.add(har(reply("en.wikipedia.org/w/api.php?action=query&titles=Old+Tower", recorded)))
    assert "410 m" in world.text("https://en.wikipedia.org/wiki/Old_Tower", "altered")
    assert "410 m" in search_tavily(world, "iron", "altered")[WIKI]


@pytest.mark.parametrize(
    ("query", "content"),
    [
        (
            "search=iron",
            f"""<li class="mw-search-result"><div class="mw-search-result-heading">
            <a href="/wiki/Iron_Tower">Iron Tower</a></div><div class="searchresult">{MARKED}</div></li>""",
        ),
        ("title=Iron_Tower&oldid=5", f'<p>Menu</p><div id="mw-content-text"><p>{TEXT}</p></div>'),
    ],
    ids=["search", "permalink"],
)
def test_wikipedias_own_views_are_not_pages_of_their_own(world, query, content):
    edit = reply("en.wikipedia.org/w/index.php?title=Iron_Tower&action=edit", page(TEXT))
    world.add(har(reply(f"en.wikipedia.org/w/index.php?{query}", content), edit))
    assert world.search("iron") == {WIKI: TEXT}


def test_quotes_of_one_page_add_up(world):
    texts = [TEXT, "It opened in 1889 ... The iron tower is 330 m", "Lifts run daily."]
    world.add(har(*(tavily({"url": URL, "content": text}) for text in texts[:2])))
    world.add(har(tavily({"url": URL, "content": texts[2]})))
    assert not world.add(har(*(tavily({"url": URL, "content": text}) for text in texts[:2]))).changed
    text = world.search("iron")[URL]
    assert [text.count(words) for words in ("330 m tall", "It opened in 1889", "Lifts run daily")] == [
        1,
        1,
        1,
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_full_capture_wins_but_a_refusal_does_not(world, order):
    blocked = "https://blocked.test/"
    results = tavily({"url": URL, "content": TEXT * 50}, {"url": blocked, "content": TEXT})
    for seen in [Seen(URL, page("The whole iron page")), Seen(blocked, "Denied", 403), results][::order]:
        world.add(har(seen))
    assert world.search("iron") == {URL: "The whole iron page", blocked: TEXT}


def test_quoted_text_stays_text(world):
    world.add(
        har(
            tavily(
                {
                    "url": URL,
                    "title": "<i>T",
                    "content": "<script>a</script>",
                    "raw_content": "x\n\n<script>b</script>",
                }
            )
        )
    )
    assert "<script>a" not in world.text(URL) and "<script>b" not in world.text(URL)


def test_a_reply_that_quotes_nothing_is_reported_and_never_served(world):
    odd = [
        reply("api.exa.ai/search", content)
        for content in ("not JSON", [1], {"results": [{"url": "x:y", "text": "t"}]})
    ]
    summary = world.add(har(*odd, Seen(URL, "x")))
    assert reasons(summary) == {"a search or API reply that quotes no page": 3}
