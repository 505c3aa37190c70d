"""A folder of Markdown or HTML, as other tools leave it."""

import pytest
from support.imported import reasons, snapshot

from fictionet.authoring.importing import import_files
from fictionet.errors import FictionetError
from fictionet.world.open import open_world

SITE = "https://docs.test"


def read(world, path):
    with open_world(world.folder) as opened:
        page = opened.view().page(SITE + path)
        return page.title, page.text, page.links


def test_titles_come_from_headings_and_every_link_works(world):
    world.add(
        {
            "README.md": "# Home\n[a](guide/Tall%20Tower.md#top) [b](<guide/Tall Tower.md>) "
            "[c](guide/) [d](old.html) [[Tall Tower|e]] [[guide/README]] "
            '<a href="café.md">f</a> [g](me@home.md) [h](logo.png) `[[Tall Tower]]`',
            "guide/README.md": "Guide\n=====\n[up](../README.md) [next](./Tall%20Tower.md)",
            "guide/Tall Tower.md": "\ufeff# The tower\r\n\r\nIt is 330 m tall. [Home](/README.md)\r\n",
            "old.html": '<h1>Old</h1><a href="guide/README.md">Guide</a>',
            "café.md": "# Café".encode("cp1252"),
            "me@home.md": "# Me\n[Home](README.md)",
            "logo.png": b"\x89PNG",
        },
        host="https://Docs.test/",
    )
    titles = {
        "/": "Home",
        "/guide/": "Guide",
        "/guide/Tall%20Tower": "The tower",
        "/old.html": "Old",
        "/café": "Café",
        "/me@home": "Me",
    }
    for path, title in titles.items():
        found, _, links = read(world, path)
        assert found == title
        assert all(world.ask(link).status == 200 for link in links), links
    assert read(world, "/")[1] == "a b c d e guide/README f g h [[Tall Tower]]"
    assert "410 m" in world.search("tower tall", "altered")[f"{SITE}/guide/Tall%20Tower"]


@pytest.mark.parametrize(
    ("front", "title"),
    [
        (
            "---\nlayout: post\ntitle: 'Kept: \"yes\"'\ntags: [a, b]\ndate: 2024-05-06 10:00:00 +0100\n---",
            'Kept: "yes"',
        ),
        ('+++\ntitle = "Kept"\ndate = 2024-05-06\n+++', "Kept"),
        ("---\ntitle: Kept\ndate: last week\nurl: https://other.test/\naliases: [Nickname]\n---", "Kept"),
        ("---\ntitle: not: valid: yaml\n---", "a"),
        ("---\n---", "a"),
    ],
)
def test_other_tools_front_matter_neither_fails_nor_shows(world, front, title):
    world.add({"a.md": f"{front}\nText"}, host="docs.test")
    assert read(world, "/a")[:2] == (title, "Text")


def test_a_pages_other_addresses_lead_to_it(world):
    world.add({"a.md": "---\npermalink: /about/\naliases: [/old]\n---\nText"}, host="docs.test")
    assert read(world, "/about/") == read(world, "/old") == read(world, "/a")


def test_names_that_differ_by_case_survive_on_any_file_system(world):
    files = {"Polish.md": "People", "polish.md": "Wax", "Docs/a.md": "Upper", "docs/b.md": "Lower"}
    source = world.file(files)
    if len(list(source.iterdir())) < 4:
        pytest.skip("this file system cannot hold the input")
    import_files([source], world.folder, host="docs.test")
    names = list(snapshot(world.folder))
    assert len({name.casefold() for name in names}) == len(names)
    assert [read(world, f"/{name[:-3]}")[1] for name in files] == list(files.values())
    assert not import_files([source], world.folder, host="docs.test").changed


def test_what_is_not_content_stays_out(world, tmp_path):
    (tmp_path / "private.md").write_text("Private")
    source = world.file(
        {
            "index.html": "<p>One",
            "index.md": "Two",
            ".git/x.md": "",
            ".env": "K=1",
            "id_rsa": "key",
            "b.md": b"\x89PNG\0",
            "about": "<html>About",
        }
    )
    (source / "link.md").symlink_to(tmp_path / "private.md")
    (source / "loop").symlink_to(source)
    summary = import_files([source], world.folder, host="docs.test")
    assert sorted(snapshot(world.folder / "sites/docs.test")) == ["about", "index.html"]
    assert sum(reasons(summary).values()) == 5
    assert read(world, "/about")[1] == "About"


def test_a_world_inside_the_folder_is_not_imported_into_itself(world):
    source = world.file({"a.md": "A"})
    import_files([source], source / "world", host="docs.test")
    assert not import_files([source], source / "world", host="docs.test").changed


@pytest.mark.parametrize(
    ("files", "host", "message"), [({"a.md": "A"}, None, "--host"), ({"a.png": "x"}, "a.test", "no pages")]
)
def test_refusals(world, files, host, message):
    with pytest.raises(FictionetError, match=message):
        world.add(files, host=host)
