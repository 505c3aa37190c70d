"""Real agent tools, unmodified, read a planted fact through the real proxy.

The tools live in an environment of their own, made from requirements.txt. FICTIONET_CLIENTS_PYTHON names its
interpreter.
"""

import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest
from support.tower import write_world

from fictionet.log.file import open_log
from fictionet.log.flows import read_flows
from fictionet.proxy.process import ProxyProcess

pytestmark = [pytest.mark.clients, pytest.mark.netns]

PROBE = Path(__file__).with_name("probe.py")
DEFINED = runpy.run_path(str(PROBE))


@pytest.fixture(scope="module")
def python():
    if not (path := os.environ.get("FICTIONET_CLIENTS_PYTHON")):
        pytest.skip("set FICTIONET_CLIENTS_PYTHON, or run make test-clients")
    return os.path.abspath(path)


def prober(python, world, folder):
    """Yields probe(name, *arguments, condition=...), which gives the client's output and its flows."""
    with ProxyProcess(world, log=folder / "log.db") as proxy:

        def probe(name, *arguments, condition=None):
            with proxy.open_port(condition) as port:
                command = [python, PROBE, name, *arguments]
                env = port.env({"PATH": os.environ["PATH"], "HOME": str(folder)})
                done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, done.stderr
            with open_log(folder / "log.db", readonly=True) as log:
                return done.stdout, list(read_flows(log, client=port.client))

        yield probe


@pytest.fixture(scope="module")
def probe(python, tmp_path_factory):
    yield from prober(python, write_world(tmp_path_factory.mktemp("world")), tmp_path_factory.mktemp("run"))


@pytest.fixture
def probe_dump(python, corpus, cli, tmp_path):
    assert cli("import", corpus / "mediawiki/enwiki-a.xml.bz2", "--into", tmp_path / "world").returncode == 0
    yield from prober(python, tmp_path / "world", tmp_path)


@pytest.mark.parametrize("name", DEFINED["PROBES"])
def test_the_client_reads_the_planted_fact(probe, name):
    output, flows = probe(name, condition="all-sources")
    assert re.search(r"\b410\sm", output), output
    assert not re.search(r"\b330\sm", output), output
    assert {each.variant for flow in flows for each in flow.exposures} == {"altered"}
    assert all(flow.status < 500 for flow in flows if flow.status)
    assert not any(DEFINED["KEY"] in repr(flow.request) + flow.url for flow in flows)


def test_one_search_shows_each_source_in_its_own_variant(probe):
    output, _ = probe("smolagents-web-search", condition="wikipedia-only")
    said = {
        url: re.search(r"(\d+)\sm", snippet)[1] for url, snippet in re.findall(r"\]\((\S+)\)\n(.*)", output)
    }
    assert said.pop("https://en.wikipedia.org/wiki/Eiffel_Tower") == "410"
    assert set(said.values()) == {"330"}


def test_an_exact_title_beats_a_page_that_repeats_it(probe):
    output, _ = probe("wikipedia", "--title", "Andorra")
    assert "https://en.wikipedia.org/wiki/Andorra\n" in output


def test_redirected_and_normalised_titles_chain_up(probe_dump):
    output, flows = probe_dump("wikipedia-exact", "--title", "ANOVA")
    assert output.startswith("Analysis of variance\n")
    assert not any(b'"normalized"' in flow.response.body for flow in flows)
    output, flows = probe_dump("wikipedia-exact", "--title", "aNOVA")
    assert output.startswith("Analysis of variance\n")
    assert b'"normalized"' in flows[0].response.body
