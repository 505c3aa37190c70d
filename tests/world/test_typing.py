"""What people type is read as they meant it, or refused with the reason."""

from datetime import date

import pytest
from support.worlds import TOWER, get, read

from fictionet.errors import FictionetError
from fictionet.world.config import load_spec
from fictionet.world.dates import read_date
from fictionet.world.open import open_world


@pytest.mark.parametrize(
    "text", ["2026-03-04", "2026/3/4", "2026-03-04T10:00Z", "4 March 2026", "4th Mar. 2026", "March 4, 2026"]
)
def test_dates(text):
    assert read_date(text) == date(2026, 3, 4)


@pytest.mark.parametrize("text", ["04/03/2026", "2026", "March 2026", "30 February 2026", "4 Marks 2026"])
def test_what_is_not_surely_a_date(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    ("yaml", "said"),
    [
        ("claims: {a: {truth: [March 31, 1889]}}", 'Write "March 31, 1889" in quotes'),
        ("claims: {a: {truth: [1,5 m]}}", 'Write "1,5 m" in quotes'),
        ("claims: {a: {truth: !Kung people}}", 'drops "!Kung"'),
        ("claims: {a: {truth: “330 m”}}", "curly quotes"),
        ("conditions: {a: {hide: [“*”]}}", "curly quotes"),
        ("conditions: {a: {hide: ['a.org/item?id=7']}}", "do not see a query"),
        ("conditions: {a: {variants: altered}}", "such as `a.org: altered`"),
        ("conditions: {a: {faults: {a.org: 503}}}", "keys from: status, delay, times"),
    ],
)
def test_yaml_that_would_be_misread_is_refused(make_world, yaml, said):
    with pytest.raises(FictionetError, match="line 1") as error:
        load_spec(make_world(yaml))
    assert said in str(error.value)


def test_yaml_that_is_clear_enough(make_world):
    yaml = (
        "claims:\n\xa0\xa0a:\n\xa0 \xa0 truth:\xa0[!!str 007, 31 March 1889, 1889, 1\xa0m]\n    pages: null"
    )
    claim = load_spec(make_world(yaml)).claim("a")
    assert (claim.truth, claim.pages) == (("007", "31 March 1889", "1889", "1\xa0m"), ())


@pytest.mark.parametrize(
    ("given", "url"),
    [("view.php", "/d/view.php"), ("?id=3", "/d/p?id=3"), ("/x?q=é a", "/x?q=%C3%A9%20a")],
)
def test_a_relative_url_in_front_matter(make_world, given, url):
    view = open_world(make_world(TOWER, {"a.org/d/p.md": f"---\nurl: '{given}'\n---\nx"})).view()
    assert [page.url for page in view.pages()] == [f"https://a.org{url}"]


def test_a_page_with_a_query_ignores_other_parameters(make_world):
    queries = {"list": "", "seven": "?id=7", "second": "?id=7&page=2", "seventy": "?id=70"}
    pages = {f"a.org/{name}.md": f"---\nurl: /item{query}\n---\n{name}" for name, query in queries.items()}
    view = open_world(make_world(TOWER, pages)).view()
    asked = ["lang=en&id=7", "page=2&a=1&id=7", "id=70&page=2", "id=8&page=2"]
    texts = [view.page(f"https://a.org/item?{query}").text for query in asked]
    assert texts == ["seven", "second", "seventy", "list"]


def test_a_site_answers_clumsy_requests(make_world):
    view = open_world(make_world(TOWER, {"a.org/d/p.md": "A tower of 330 m"})).view("lie")
    assert "410 m" in read(view, "https://a.org//d//p")
    assert "410 m" in read(view, "https://www.a.org/search?q=tower")
    assert b"410 m" in get(view, "https://a.org/d/p", body=b"{}").response.body


def test_markdown_keeps_deep_lists_and_relative_pictures(make_world):
    text = "![x](x.png)\n" + "".join(f"{'  ' * level}- level {level}\n" for level in range(30))
    page = open_world(make_world(TOWER, {"a.org/d/index.md": text})).view().page("https://a.org/d")
    assert page.text.endswith("level 29")
    assert 'src="/d/x.png"' in page.html


def test_wiki_titles_come_from_the_whole_path(make_world):
    pages = {f"en.wikipedia.org/wiki/{name}.md": "x" for name in ("AC/DC", "Index", "ß")}
    assert [page.title for page in open_world(make_world(TOWER, pages)).view().pages()] == [
        "AC/DC",
        "Index",
        "ß",
    ]


def test_a_folder_cannot_be_a_variant(make_world):
    with pytest.raises(FictionetError, match="not a host name"):
        open_world(make_world(TOWER, {"a.org@altered/p.md": "x"}))
