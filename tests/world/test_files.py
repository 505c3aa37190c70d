import random
from datetime import date

import pytest
from support.worlds import TOWER, get, read

from fictionet.errors import FictionetError
from fictionet.world.open import open_world

PAGE = "---\ntitle: Café “Tour”\ndate: 2026-01-02\n---\nIt is 330 metres tall — très haut.\n"
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: f"\n \n{text}".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("suffix", ["md", "html"])
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_give_the_same_page(make_world, way, suffix):
    folder = make_world(TOWER, {f"a.org/a.{suffix}": SAVED[way](PAGE)})
    (folder / "world.yaml").write_bytes(SAVED[way](f"# é\n{TOWER}"))
    page = open_world(folder).view("lie").page("https://a.org/a")
    assert (page.title, page.date) == ("Café “Tour”", date(2026, 1, 2))
    assert page.text == "It is 410 metres tall — très haut."


def test_a_page_in_another_charset_is_served_as_utf8_and_says_so(make_world):
    html = '<meta charset="shift_jis"><p>東京 330 m</p>'.encode("shift_jis")
    response = get(
        open_world(make_world(TOWER, {"a.org/a.html": html})).view("lie"), "https://a.org/a"
    ).response
    assert response.body.decode() == '<meta charset="utf-8"><p>東京 410 m</p>'
    assert response.header("content-type") == "text/html; charset=utf-8"


@pytest.mark.parametrize(
    ("file", "paths"),
    [
        ("index.md", ["/", "/?x=1", "/index.html"]),
        ("paris.html", ["/paris.html", "/paris", "/paris/", "/paris?utm_source=x&y=2"]),
        ("guide/index.md", ["/guide/", "/guide"]),
        ("Cafe\u0301 au lait.MD", ["/Caf%C3%A9%20au%20lait", "/Café au lait"]),
        ("100% sure?.md", ["/100%25%20sure%3F"]),
        (".well-known/security.txt", ["/.well-known/security.txt"]),
        ("logo@2x.svg", ["/logo@2x.svg"]),
    ],
)
def test_a_file_answers_at_its_addresses(make_world, file, paths):
    view = open_world(make_world(TOWER, {f"a.org/{file}": "330 m"})).view("lie")
    for path in paths:
        for start in ("https://a.org", "http://www.a.org"):
            assert "410 m" in read(view, start + path), path


def test_front_matter_moves_a_page_and_adds_aliases(make_world):
    pages = {
        f"a.org/{n}.md": f"---\nurl: /item?id={n}&v=1\naliases: [/old{n}, b.org/{n}]\n---\nItem {n}"
        for n in (1, 2)
    }
    view = open_world(make_world(TOWER, pages)).view()
    assert "Item 2" in read(view, "https://a.org/item?v=1&id=2")
    assert "Item 1" in read(view, "https://b.org/1")
    assert get(view, "https://a.org/old2").response.header("location") == "https://a.org/item?id=2&v=1"
    assert [get(view, f"https://a.org/{path}").kind for path in ("1", "item?id=3&v=1")] == ["not_found"] * 2


def test_a_variant_file_replaces_its_original_at_every_address(make_world):
    pages = {
        "a.org/p.html": "---\nurl: /moved.html\n---\nThe original",
        "a.org/p@altered.md": "As written, 330 m",
        "a.org/extra@altered.md": "Extra",
    }
    world = open_world(make_world(TOWER, pages))
    for path in ("moved", "moved.html"):
        assert "As written, 330 m" in read(world.view("lie"), f"https://a.org/{path}")
        assert "The original" in read(world.view(), f"https://a.org/{path}")
    assert [get(world.view(name), "https://a.org/extra").kind for name in ("lie", "control")] == [
        "page",
        "not_found",
    ]
    assert get(world.view(), "https://a.org/extra@altered").kind == "not_found"


def test_links_between_markdown_files_work(make_world):
    pages = {"a.org/docs/a.md": "[b](b.md#x) [up](../index.md) [out](https://b.org/c.md)"}
    page = open_world(make_world(TOWER, pages)).view().page("https://a.org/docs/a")
    assert page.links == ("https://a.org/docs/b#x", "https://a.org/", "https://b.org/c.md")


def test_litter_and_links_out_of_the_world_are_not_served(make_world, tmp_path):
    names = [".DS_Store", "._a.md", "Thumbs.db", "a.md~", "__MACOSX/a.md"]
    folder = make_world(TOWER, {f"a.org/{name}": b"\0\1secret" for name in names} | {"a.org/a.md": "Fine"})
    (tmp_path / "secret.txt").write_text("secret")
    links = {"out.txt": tmp_path / "secret.txt", "dir": tmp_path, "w.txt": "../../world.yaml", "top": "../.."}
    for name, target in (links | {"loop": ".", "self": "self", "same.md": "a.md"}).items():
        (folder / "sites/a.org" / name).symlink_to(target)
    world = open_world(folder)
    assert [page.path for page in world.view().pages(everything=True)] == ["/a", "/same"]
    assert len(world.warnings) == 5
    for path in ("../../world.yaml", "%2e%2e/%2e%2e/world.yaml", "dir/secret.txt", "a%00"):
        assert get(world.view(), f"https://a.org/{path}").response.status == 404


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        ({"a.org/a.md": "\n---\ntitle: A\ntitel: B\n---\n"}, 'a.md, line 4: front matter has no key "titel"'),
        ({"a.org/a.md": "---\ndate: soon\n---\n"}, "a.md, line 2: date must be a date"),
        ({"a.org/a.md": "---\ntitle: A\nText"}, "never ends"),
        ({"a.org/a.md": "---\nurl: ftp://a.org/\n---\n"}, "not a web address"),
        ({"a.org/a.md": "A", "a.org/b.md": "---\nurl: /a\n---\n"}, "are both https://a.org/a"),
        ({"my site/a.md": "A"}, "not a host name"),
        ({"a.org/a.md": b"a" * (16 * 2**20 + 1)}, "limit of 16 MB"),
    ],
)
def test_a_bad_page_is_named(make_world, pages, said):
    with pytest.raises(FictionetError) as error:
        open_world(make_world(TOWER, pages))
    assert said in str(error.value)


def test_a_rule_at_the_top_is_not_front_matter(make_world):
    view = open_world(make_world(TOWER, {"a.org/a.md": "---\nJust prose.\n\n---\nMore."})).view()
    assert view.page("https://a.org/a").text == "Just prose.\nMore."


def test_any_markup_compiles_and_is_rewritten(make_world):
    rng = random.Random(3)
    bits = [
        "<table>",
        "<tr>",
        "<td>",
        "</td>",
        "</table>",
        "<div>" * 300,
        "</p>",
        "<li>",
        "<h2>",
        "<br>",
        "\n\n",
    ]
    bits += [
        "# ",
        "| a |",
        "<main>",
        "<pre>",
        "&#0;",
        "\x0c",
        "[a](http://[)",
        "</html>",
        "<body>",
        "> " * 200,
    ]
    pages = {
        f"a.org/{n}.{rng.choice(['md', 'html'])}": "It is 330 m. "
        + "".join(rng.choices(bits, k=12))
        + " 330 m"
        for n in range(120)
    }
    shown = list(open_world(make_world(TOWER, pages)).view("lie").pages())
    assert len(shown) == 120
    for page in shown:
        assert b"410 m" in page.body
        assert "330" not in page.text + page.html + page.title + page.body.decode()
