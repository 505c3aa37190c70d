import json
from urllib.parse import urlencode

import pytest
from support.tower import write_world

from fictionet.messages import Request
from fictionet.web.answer import answer
from fictionet.world.open import open_world


@pytest.fixture(scope="session")
def tower(tmp_path_factory):
    with open_world(write_world(tmp_path_factory.mktemp("tower"))) as world:
        yield world


@pytest.fixture
def ask(tower):
    """ask(url, **params) is a GET. With `body`, it is a POST of that JSON."""

    def ask(url, body=None, *, condition="control", claim=None, headers=(), **params):
        url += f"?{urlencode(params)}" if params else ""
        if body is None:
            request = Request("GET", url, headers)
        else:
            request = Request("POST", url, (("content-type", "application/json"),), json.dumps(body).encode())
        return answer(tower.view(condition, claim), request)

    return ask
