import itertools

import pytest
from support.worlds import TOWER, capture, exchange, found, get, read

from fictionet.world.open import open_world

TWO_CLAIMS = """
claims:
  height: {truth: 330 m, variants: {altered: 410 m}, pages: [a.org]}
  year: {truth: "1889", variants: {altered: "1901"}}
conditions:
  both: {variants: {"*": altered, b.org/honest: truth}}
  one: {extends: both, scope: asked}
  hiding: {hide: [a.org/p*]}
"""


@pytest.fixture
def world(make_world):
    pages = dict.fromkeys(["b.org/p.md", "b.org/honest.md"], "330 m, 1889")
    pages["a.org/p.md"] = "---\naliases: /old\n---\n330 m, 1889"
    return open_world(make_world(TWO_CLAIMS, pages | {"b.org/new@altered.md": "New"}))


def texts(view):
    return [page.text for page in view.pages()]


def test_the_address_picks_the_variant_and_the_claims(world):
    assert texts(world.view()) == ["410 m, 1901", "330 m, 1889", "New", "330 m, 1901"]
    assert {each[:2] for each in get(world.view(), "https://b.org/p").exposures} == {("year", "altered")}


def test_scope_asked_shows_one_lie(world):
    assert texts(world.view("one", "height")) == ["410 m, 1889", "330 m, 1889", "330 m, 1889"]
    assert texts(world.view("one", "year")) == ["330 m, 1901", "330 m, 1889", "New", "330 m, 1901"]
    assert texts(world.view("one")) == texts(world.view("both").before()) == ["330 m, 1889"] * 3
    assert (found(world.view("one", "height"), "410"), found(world.view("one", "year"), "410")) == (
        ["a.org/p"],
        [],
    )


def test_a_hidden_page_is_nowhere(world):
    view = world.view("hiding")
    for url in ("https://a.org/p", "http://www.a.org/p.html?x", "https://a.org/old", "https://a.org/"):
        assert get(view, url).response.status == 404
    assert found(view, "1889") == ["b.org/honest", "b.org/p"]
    assert view.by_number(world.view().page("https://a.org/p").number) is None


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_folding_never_makes_a_loop(make_world, order):
    chain = [
        exchange("http://a.test/", status=301, location="https://a.test/"),
        exchange("https://a.test/", status=301, location="https://www.a.test/"),
        exchange("https://www.a.test/", "Home"),
    ]
    view = open_world(capture(make_world(), *(chain[n] for n in order))).view()
    assert [read(view, each.request.url) for each in chain] == ["Home"] * 3
    assert get(view, "http://a.test/").kind == "redirect"


def test_a_captured_redirect_that_leads_back_to_itself_is_a_miss(make_world):
    loops = [("http://a.test/x", "https://a.test/x"), ("https://a.test/1", "/2"), ("https://a.test/2", "/1")]
    view = open_world(capture(make_world(), *(exchange(url, "", 302, to) for url, to in loops))).view()
    assert [get(view, f"https://a.test/{path}").kind for path in ("x", "1", "2")] == ["not_found"] * 3


def test_the_best_record_wins_and_is_listed_once(make_world):
    folder = capture(
        make_world(TOWER, {"a.test/mine.md": "Authored tower"}),
        exchange("https://a.test/mine", "Captured tower"),
        exchange("https://a.test/p", "Old tower", time=1),
        exchange("https://a.test/p", "New tower", time=2),
        exchange("https://a.test/p", "Busy tower", 503, time=3),
        exchange("http://a.test/p", "Plain tower", time=4),
        exchange("https://www.a.test/p/", "<p>Quoted tower</p>", role="excerpt"),
        exchange("https://a.test/q", "Forbidden", 403),
        exchange("https://a.test/q", "<p>Only quoted tower</p>", role="excerpt"),
    )
    view = open_world(folder).view()
    assert texts(view) == ["Authored tower", "New tower", "Only quoted tower"]
    assert sorted(found(view, "tower")) == ["a.test/mine", "a.test/p", "a.test/q"]
