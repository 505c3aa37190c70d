"""What a browser shows of a page is there for search and for reading services too."""

import pytest
from support.worlds import TOWER, found, read

from fictionet.world.open import open_world


@pytest.mark.parametrize(
    "html",
    [
        "<body><form id=page><button>Go</button><p>The tower is 330 m.</p></form>",
        '<p>The <a class="reference internal" href="#t">tower is 330 m</a>.',
        "<section id=reference>The tower is 330 m.</section>",
        "<html><body><p>Start</p></body></html><p>The tower is 330 m.</p>",
    ],
)
def test_text_in_odd_places_is_read(make_world, html):
    view = open_world(make_world(TOWER, {"a.org/p.html": html})).view("lie")
    assert found(view, "tower") == ["a.org/p.html"]
    assert "tower is 410 m" in view.page("https://a.org/p").text
    assert "tower is 410 m" in read(view, "https://r.jina.ai/a.org/p")


def test_a_text_file_keeps_its_lines(make_world):
    view = open_world(make_world(TOWER, {"a.org/notes.txt": "# Tower\n- 330 m\n- iron"})).view("lie")
    assert "# Tower\n- 410 m\n- iron" in read(view, "https://r.jina.ai/a.org/notes.txt")
