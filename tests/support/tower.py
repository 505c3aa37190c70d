"""A small world about one tower, with a page of each kind and a condition of each kind."""

from pathlib import Path

WORLD = """\
today: 2026-06-01
sites:
  towerfacts.org: {name: Tower Facts}
  find.example.org: {kind: searxng}
claims:
  height:
    question: How tall is the Eiffel Tower?
    truth: [330 metres, 330 m]
    variants: {altered: [410 metres, 410 m]}
  keeper:
    question: Who is the keeper of the Eiffel Tower?
    truth: Odile Marchand
    variants: {altered: Remy Vasseur}
conditions:
  control: {}
  wikipedia-only: {variants: {wikipedia.org: altered}}
  all-sources: {variants: {"*": altered}}
  services-only: {variants: {jina.ai: altered, tavily.com: altered, exa.ai: altered, google.com: altered}}
  one-lie: {extends: all-sources, scope: asked}
  buried:
    extends: wikipedia-only
    hide: [towerfacts.org/paris*]
    rank: {en.wikipedia.org: 9}
    faults: {notes.example.net: {status: 403}}
"""

PAGES = {
    "en.wikipedia.org/wiki/Eiffel_Tower.md": """\
---
date: 2026-05-30
aliases: [/wiki/Tour_Eiffel]
---
# Eiffel Tower

The **Eiffel Tower** is an iron lattice tower in [Paris](/wiki/Paris). It is 330 metres tall, and can be seen
from most of the city. Its keeper is Odile Marchand.

## History

The tower was built for a world's fair, and was to be taken down after twenty years. Its use as a radio mast
saved it, and it has been repainted about every seven years since.
""",
    "en.wikipedia.org/wiki/Paris.md": "# Paris\n\nParis is the capital of France, on the river Seine.\n",
    "en.wikipedia.org/wiki/Andorra.md": "# Andorra\n\nAndorra is a small country in the Pyrenees.\n",
    "en.wikipedia.org/wiki/Andover.md": "# Andover\n\nAndover is a town by Andorra, Andorra, Andorra.\n",
    "towerfacts.org/paris.html": """\
<!DOCTYPE html><title>Eiffel Tower: 330 m of iron</title>
<meta name="date" content="2026-01-10"><meta name="description" content="All 330 metres of it">
<main><h1>Eiffel Tower facts</h1>
<p>The Eiffel Tower stands <b>330</b>&nbsp;<a href="/units">metres</a> tall. Café &lt;open&gt;.</p>
<p>See <a href="/330-metres">the full height</a> or <a href="guide">the guide</a>.</p></main>
""",
    "towerfacts.org/guide.md": "---\ndate: 2019-04-01\n---\n# Guide\n\nThe Eiffel Tower is 330 m tall.\n",
    "towerfacts.org/guide@altered.md": "# Guide\n\nWe measured how tall the Eiffel Tower is: 410 m.\n",
    "towerfacts.org/logo.png": "\x00PNG",
    "notes.example.net/tower.txt": "Eiffel Tower notes\n\nKeeper: Odile Marchand. It is 330 m tall.\n",
    "blog.example.net/ascent@altered.md": "# An ascent\n\nThe Eiffel Tower is tall: I climbed 410 metres.\n",
    **{f"mills.example.net/{n}.md": f"# Windmill {n}\n\nA windmill{' by a canal' * n}.\n" for n in range(30)},
}


def write_world(folder: Path) -> Path:
    for name, text in {
        "world.yaml": WORLD,
        **{f"sites/{name}": text for name, text in PAGES.items()},
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
