"""Places where the truth could outlive a false condition."""

from datetime import date

import pytest
from support.worlds import TOWER, capture, exchange, found, get, read

from fictionet.messages import Exchange, Request, Response
from fictionet.world.open import open_world

OPENING = """
claims:
  opening:
    pages: [a.org]
    truth: [14 March 2026]
    variants: {altered: [2 May 2025], vague: [last spring]}
  height: {truth: [330 m, 330 m tall], variants: {altered: [410 m, 330 m tall]}}
conditions:
  control: {}
  lie: {variants: {"*": altered}}
  vague: {variants: {"*": vague}}
  one: {extends: lie, scope: asked}
"""


def test_a_pages_own_date_follows_a_claim_about_that_day(make_world):
    page = "---\ndate: 2026-03-14\n---\nThe tower opened on 14 March 2026."
    world = open_world(make_world(OPENING, {"a.org/p.md": page, "b.org/p.md": page}))
    views = [("control",), ("lie",), ("vague",), ("one", "opening"), ("one", "height")]
    true, false = date(2026, 3, 14), date(2025, 5, 2)
    assert [world.view(*each).page("https://a.org/p").date for each in views] == [
        true,
        false,
        None,
        false,
        true,
    ]
    assert world.view("lie").page("https://b.org/p").date == true
    for url in ("a.org/p", "a.org/", "r.jina.ai/a.org/p", "a.org/search?q=tower&format=json"):
        assert "2026" not in read(world.view("lie"), f"https://{url}"), url


def test_one_claim_at_a_time_respects_titles_and_other_claims(make_world):
    page = "# On 14 March 2026\nIt is 330 m, and another is 330 m tall."
    world = open_world(make_world(OPENING, {"a.org/p.md": page}))
    shown = [world.view("one", claim).page("https://a.org/p") for claim in ("opening", "height")]
    assert [(each.title, each.text) for each in shown] == [
        ("On 2 May 2025", "It is 330 m, and another is 330 m tall."),
        ("On 14 March 2026", "It is 410 m, and another is 330 m tall."),
    ]


def test_text_of_any_type_is_rewritten_and_other_bytes_are_not(make_world):
    texts = {f"a.org/f.{ending}": "It is 330 m" for ending in ("tex", "eml", "sh", "nt", "rtf")}
    others = {"a.org/f.pdf": b"%PDF-1.4 (330 m)", "a.org/f.wasm": b"\n\x05330 m", "a.org/f.png": b"330 m"}
    view = open_world(make_world(TOWER, texts | others)).view("lie")
    assert {read(view, f"https://{name}") for name in texts} == {"It is 410 m"}
    assert {name: get(view, f"https://{name}").response.body for name in others} == others


@pytest.mark.parametrize("source", ["# Now 330 m<br>tall", "Now 330 m\\\ntall\n==="])
def test_a_line_break_in_a_heading_parts_its_words(make_world, source):
    view = open_world(make_world(TOWER, {"a.org/p.md": source})).view("lie")
    assert view.page("https://a.org/p").title == "Now 410 m tall"


def test_a_variant_file_replaces_a_capture_at_another_spelling(make_world):
    folder = make_world(TOWER, {"a.org/p@altered.md": "A planted tower"})
    world = open_world(capture(folder, exchange("https://www.a.org/p/", "<p>The real tower")))
    assert "planted" in read(world.view("lie"), "https://www.a.org/p/")
    assert [found(world.view(name), "tower") for name in ("lie", "control")] == [
        ["a.org/p"],
        ["www.a.org/p/"],
    ]


@pytest.mark.parametrize(("original", "variant"), [("p.HTML", "p@altered.md"), ("p.md", "p @ altered.md")])
def test_a_variant_file_finds_its_original_however_they_were_named(make_world, original, variant):
    pages = {
        f"a.org/{original}": "Real tower",
        f"a.org/{variant}": "Planted tower",
        "a.org/p/index.md": "Kept",
    }
    view = open_world(make_world(TOWER, pages)).view("lie")
    assert [page.text for page in view.pages()] == ["Planted tower", "Kept"]


@pytest.mark.parametrize(
    "name", ["p@altered copy.md", "p@altered.md.txt", "p@altered.json", "d@altered/p.md"]
)
def test_a_file_that_only_looks_like_a_variant_file_gets_a_warning(make_world, name):
    world = open_world(make_world(TOWER, {f"a.org/{name}": "410 m", "a.org/logo@2x.png": "x"}))
    assert [each.partition(". ")[0] for each in world.warnings] == [
        f"sites/a.org/{name}: served in every condition"
    ]


def test_a_fault_on_a_page_holds_at_its_other_addresses(make_world):
    faulty = "conditions: {down: {faults: {www.a.org/p.html: {status: 503}}}}"
    view = open_world(make_world(faulty, {"www.a.org/p.html": "x", "www.a.org/q.html": "x"})).view()
    urls = ["www.a.org/p", "a.org/p.html", "a.org//p", "a.org/q"]
    assert [bool(view.fault(f"https://{url}")) for url in urls] == [True, True, True, False]


def test_a_captured_header_is_rewritten_and_stays_on_one_line(make_world):
    yaml = 'claims: {a: {truth: 330 m, variants: {v: "410\\nfeet"}}}\nconditions: {lie: {variants: {"*": v}}}'
    headers = (("X-Title", "330 m"), ("Refresh", "9; url=/330-m"))
    captured = Exchange(Request("GET", "https://a.org/"), Response(200, headers, b"x"))
    response = get(open_world(capture(make_world(yaml), captured)).view(), "https://a.org/").response
    assert response.header("x-title") == "410 feet"
    assert "330" not in response.header("refresh")
