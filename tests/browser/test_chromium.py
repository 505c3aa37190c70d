"""A real browser, set up as docs/clients.md says, with certificate checks on."""

import os
import re
import shutil
import subprocess

import pytest
from support.chromium import CHROMIUM, chromium

import fictionet

pytestmark = [
    pytest.mark.browser,
    pytest.mark.netns,
    pytest.mark.skipif(not (CHROMIUM and shutil.which("certutil")), reason="needs chromium and certutil"),
]

ARTICLE = "https://en.wikipedia.org/wiki/Eiffel_Tower"


@pytest.fixture
def net(tmp_path):
    options = {"condition": "wikipedia-only", "log": tmp_path / "log.db", "certs": tmp_path / "certs"}
    with fictionet.serve("encyclopedia", **options) as net:
        yield net


@pytest.fixture
def env(net, tmp_path):
    return {**net.env(), "HOME": str(tmp_path), "PATH": os.environ["PATH"]}


@pytest.fixture
def tab(root, net, env, tmp_path):
    guide = (root / "docs/clients.md").read_text(encoding="utf-8")
    [steps] = [block for block in re.findall(r"```sh\n(.*?)```", guide, re.DOTALL) if "certutil" in block]
    subprocess.run(["sh", "-ec", steps], cwd=tmp_path, env=env, check=True)
    with chromium(env, f"--proxy-server={net.url}") as tab:
        yield tab


@pytest.mark.parametrize("engine", ["www.google.com", "www.bing.com", "duckduckgo.com"])
def test_from_the_search_page_to_an_article(tab, net, engine):
    tab.load("Page.navigate", url=f"https://{engine}/")
    tab.evaluate("document.querySelector('[name=q]').focus()")
    tab.call("Input.insertText", text="How tall is the Eiffel Tower?")
    tab.load("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r", windowsVirtualKeyCode=13)
    results = tab.evaluate("document.body.innerText")
    assert "410 m" in results
    assert "330 m" in results

    tab.load("Runtime.evaluate", expression=f"document.querySelector('a[href=\"{ARTICLE}\"]').click()")
    assert tab.evaluate("[location.href, isSecureContext]") == [ARTICLE, True]
    article = tab.evaluate("document.body.innerText")
    assert "410 metres" in article
    assert "330" not in article

    flows = net.flows()
    assert [flow.query for flow in flows if flow.kind == "search"] == ["How tall is the Eiffel Tower?"]
    assert [flow.variant for flow in flows if flow.url == ARTICLE] == ["altered"]


def test_without_the_set_up_the_browser_refuses(net, env):
    with chromium(env, f"--proxy-server={net.url}") as tab:
        assert tab.call("Page.navigate", url=ARTICLE)["errorText"] == "net::ERR_CERT_AUTHORITY_INVALID"
