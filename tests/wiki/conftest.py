import json
from urllib.parse import urlencode

import pytest

from fictionet.formats import mediawiki_xml, warc, wiki_titles
from fictionet.formats.wikitext import to_html
from fictionet.messages import Request
from fictionet.web.answer import answer
from fictionet.world.open import open_world

WORLD = """
format: 1
today: 2026-06-01
sites:
  wiki.acme.test: {kind: mediawiki, name: Acme Wiki}
claims:
  height:
    question: How tall is the Eiffel Tower?
    truth: [330 metres, 330 m]
    variants: {altered: [410 metres, 410 m]}
  opened:
    truth: [31 March 1889]
    variants: {altered: [2 May 1891]}
conditions:
  control: {}
  lying: {variants: {wikipedia.org: altered}}
  hiding: {hide: [en.wikipedia.org/wiki/Eiffel_Tower, en.wikipedia.org/wiki/Main_Page]}
  pinned: {rank: {en.wikipedia.org/wiki/Paris: 1}}
"""
TOWER = """---
date: 2026-03-14
aliases: [https://en.wikipedia.org/wiki/Tour_Eiffel]
---
# Eiffel Tower

| Eiffel Tower | |
|---|---|
| Opened | 31 March 1889 |

The **Eiffel Tower** is in [Paris](/wiki/Paris). It is 330 metres tall.

## Design

It is of [iron](/wiki/Wrought_iron), as its [owner](https://tower.test/iron) says.

### Paint

- Brown
  - in three shades

## Visitors

| Year | Count |
|---|---|
| 1900 | few |

Many come. [Towers](/wiki/Category:Towers)
"""
PAGES = {
    "en.wikipedia.org/wiki/Eiffel_Tower.md": TOWER,
    "en.wikipedia.org/wiki/Paris.md": "# Paris\n\nA city, with the Eiffel Tower. The Eiffel Tower is tall.",
    "en.wikipedia.org/wiki/iPhone maker.md": "# iPhone maker\n\nA firm.",
    "en.wikipedia.org/wiki/Café.md": "# Café\n\nA place for <b>coffee</b> & a [[chat]].",
    "en.wikipedia.org/wiki/Plan.txt": "Just a file.",
    "wiki.acme.test/wiki/C# [draft].md": "# C sharp\n\nA language.",
    "wiki.acme.test/Onboarding.md": "# Onboarding\n\nStart on a Monday.",
}
IMPORTED = {
    "AC/DC": "A band that played by a tower {{convert|330|m|ft}} tall.\n[[Category:Towers]]",
    "Tower": "'''Tower''' may refer to:\n* [[Paris]]\n{{disambiguation}}",
}


class Reader:
    """Asks a world as a client would, with no proxy."""

    def __init__(self, world, condition="control", host="en.wikipedia.org"):
        self.world, self.view, self.host = world, world.view(condition), host

    def under(self, condition):
        return Reader(self.world, condition, self.host)

    def at(self, host):
        return Reader(self.world, self.view.condition.name, host)

    def get(self, path, **params):
        query = f"?{urlencode(params)}" if params else ""
        return answer(self.view, Request("GET", f"https://{self.host}{path}{query}"))

    def text(self, path, **params):
        return self.get(path, **params).response.body.decode()

    def api(self, action="query", **params):
        return json.loads(self.text("/w/api.php", action=action, **{"format": "json", **params}))

    def page(self, title, **params):
        (page,) = self.api(titles=title, **params)["query"]["pages"].values()
        return page


def build(folder, world, pages, exchanges):
    (folder / "captures").mkdir()
    (folder / "world.yaml").write_text(world)
    for name, content in pages.items():
        (folder / "sites" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "sites" / name).write_text(content, encoding="utf-8")
    warc.write(folder / "captures" / "wiki.warc.gz", exchanges)
    return open_world(folder)


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    exchanges = [
        wiki_titles.article("en.wikipedia.org", title, to_html(text)) for title, text in IMPORTED.items()
    ]
    exchanges.append(wiki_titles.redirect("en.wikipedia.org", "ACDC", "AC/DC"))
    with build(tmp_path_factory.mktemp("wiki"), WORLD, PAGES, exchanges) as world:
        yield Reader(world)


@pytest.fixture(scope="session")
def real_wiki(tmp_path_factory, corpus):
    """The corpus's dump and saved pages, with the claims of its facts.json."""
    facts = [fact for fact in json.loads((corpus / "facts.json").read_text()) if "claim" in fact]
    claims = {
        f"claim{n}": {"truth": fact["claim"]["truth"], "variants": {"altered": fact["claim"]["altered"]}}
        for n, fact in enumerate(facts)
    }
    world = {
        "format": 1,
        "claims": claims,
        "conditions": {"control": {}, "lying": {"variants": {"*": "altered"}}},
    }
    pages = {f"{fact['url'][8:]}.html": (corpus / fact["file"]).read_text() for fact in facts}
    exchanges = mediawiki_xml.read(corpus / "mediawiki/enwiki-a.xml.bz2", pytest.fail)
    with build(tmp_path_factory.mktemp("real"), json.dumps(world), pages, exchanges) as opened:
        yield Reader(opened)
