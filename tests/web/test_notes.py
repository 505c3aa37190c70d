"""What the log is told about an answer is what the answer held, or lacked."""

import json

import pytest
from support.worlds import get

from fictionet.world.open import open_world

WORLD = """
claims:
  floors: {truth: ["330"], variants: {altered: ["410"]}}
conditions:
  lie: {variants: {"*": altered}, faults: {down.org: {status: 503}}}
"""
FILLER = "Nothing of interest is said in this sentence. " * 20
PAGES = {
    "a.org/p.md": f"# Tower\n{FILLER}\n\nThe lift serves 330 floors.\n\n{FILLER}",
    "a.org/t.csv": "id,floors\n1,330\n",
    "en.wikipedia.org/wiki/Height.md": "# Height\nThe floors number 330<sup>4</sup> in all.",
    "b.org/all-330.md": "# Floors\nMany.",
}


@pytest.fixture
def view(make_world):
    return open_world(make_world(WORLD, PAGES)).view()


def post(view, url, **fields):
    found = get(view, url, "POST", json.dumps(fields).encode())
    return found, json.loads(found.response.body)


def test_a_value_in_a_data_file_counts_when_a_reader_quotes_it(view):
    assert [each.variant for each in get(view, "https://r.jina.ai/a.org/t.csv").exposures] == ["altered"]


def test_an_address_on_a_home_page_counts(view):
    assert [each.variant for each in get(view, "https://b.org/").exposures] == ["truth"]


@pytest.mark.parametrize("service", ["https://api.tavily.com/extract", "https://api.exa.ai/contents"])
@pytest.mark.parametrize(
    ("urls", "kind", "note"),
    [
        (["a.org/p"], "page", None),
        (["a.org/p", "a.org/gone"], "page", "Not found: https://a.org/gone"),
        (["a.org/gone", "c.org"], "not_found", "Not found: https://a.org/gone\nNot found: https://c.org"),
        (["down.org/p"], "fault", "Failed with 503: https://down.org/p"),
    ],
)
def test_pages_that_a_service_could_not_fetch_are_noted(view, service, urls, kind, note):
    found, _ = post(view, service, urls=urls)
    assert (found.response.status, found.kind, found.note) == (200, kind, note)


def test_the_reader_notes_a_miss_and_a_refusal(view):
    missed, refused = get(view, "https://r.jina.ai/a.org/gone"), get(view, "https://r.jina.ai/")
    assert (missed.kind, missed.note) == ("not_found", "Not found: https://a.org/gone")
    assert (refused.kind, refused.note) == ("refused", "No URL provided")


@pytest.mark.parametrize(("query", "variants"), [("lift", ["altered"]), ("interest", [])])
def test_an_extract_with_a_query_holds_only_its_passages(view, query, variants):
    url = "https://api.tavily.com/extract"
    found, reply = post(view, url, urls=["a.org/p"], query=query, chunks_per_source=1)
    content = reply["results"][0]["raw_content"]
    assert len(content) <= 500
    assert ("410" in content, [each.variant for each in found.exposures]) == (bool(variants), variants)


def test_exa_highlights_follow_their_query(view):
    _, reply = post(view, "https://api.exa.ai/contents", urls=["a.org/p"], highlights={"query": "lift"})
    assert reply["results"][0]["highlights"][0].startswith("The lift serves 410")


def test_tavily_gives_optional_fields_only_when_asked(view):
    flags = dict.fromkeys(("include_usage", "include_favicon", "include_images", "auto_parameters"), True)
    _, plain = post(view, "https://api.tavily.com/search", query="lift")
    _, full = post(view, "https://api.tavily.com/search", query="lift", search_depth="advanced", **flags)
    assert {name: full[name] for name in full.keys() - plain} == {
        "usage": {"credits": 2},
        "auto_parameters": {"topic": "general", "search_depth": "advanced"},
    }
    result = full["results"][0]
    assert {name: result[name] for name in result.keys() - plain["results"][0]} == {
        "favicon": "https://a.org/favicon.ico",
        "images": [],
    }


API = "https://en.wikipedia.org/w/api.php?format=json&"


@pytest.mark.parametrize(
    ("asked", "kind"),
    [
        ("action=query&titles=gone", "not_found"),
        ("action=query&titles=Height|Gone", "page"),
        ("action=parse&page=Gone", "not_found"),
    ],
)
def test_a_title_that_the_wiki_lacks_is_noted(view, asked, kind):
    found = get(view, API + asked)
    assert (found.response.status, found.kind) == (200, kind)
    assert found.note == "Not found: https://en.wikipedia.org/wiki/Gone"


@pytest.mark.parametrize("form", ["", "&explaintext=1"])
def test_a_value_before_a_footnote_counts_in_an_extract(view, form):
    found = get(view, f"{API}action=query&prop=extracts&titles=Height{form}")
    assert b"410" in found.response.body
    assert [each.variant for each in found.exposures] == ["altered"]
