"""Imported pages on the wire, and the log of that: exported, imported again and replayed."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests
from mitmproxy.io import FlowReader
from support import proxies
from support.captures import HTML, JSON, Seen, har, page, read, warc
from support.imported import TOWER, Imported
from warcio.archiveiterator import ArchiveIterator

from fictionet.authoring.replay import replay
from fictionet.authoring.replay.recordings import Choice, recordings
from fictionet.log.export import export_flows
from fictionet.log.file import open_log
from fictionet.log.flows import read_flows
from fictionet.world.open import open_world

WORLD = (
    TOWER
    + """\
  late: {extends: altered, after: 2}
  flaky: {faults: {a.test/tower: {status: 429, times: 2}}}
  slow: {faults: {a.test/tower: {status: 503, times: 1, delay: 0.3}}}
  asked: {extends: altered, scope: asked}
"""
)
TRUE = page("The café tower is 330 m tall.")
URL = "https://a.test/tower"
PICTURE = b"\x89PNG\r\n\x1a\n\0\xff"
OLD_HEADERS = HTML | {
    "Connection": "keep-alive",
    "X-Test": "1",
    "Transfer-Encoding": "chunked",
    "Content-Length": "-1",
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    world = Imported(folder, WORLD)
    world.add(
        warc(
            Seen(URL, TRUE, headers=OLD_HEADERS),
            Seen(f"{URL}/chunked", b"3\r\n330\r\n2\r\n m\r\n0\r\n\r\n", headers=OLD_HEADERS),
            Seen("https://a.test/p.png", PICTURE, headers={"Content-Type": "image/png"}),
            Seen("https://a.test/up", "Stored", method="POST", sent=PICTURE),
            Seen("https://a.test/old", status=301, headers={"Location": "/tower"}),
        ),
        har(
            Seen(
                "https://a.test/json",
                '{"a": 1}',
                headers=JSON | {"Content-Encoding": "gzip", ":status": "200"},
            ),
            Seen("http://mitm.it/", "Captured"),
        ),
    )
    with proxies.start("serve", folder, world=world.folder, claim="height") as proxy:
        yield SimpleNamespace(world=world, proxy=proxy)


@pytest.fixture(scope="module")
def log(served, tmp_path_factory):
    """Clients under every condition, some of them in turns and some at once."""
    for condition in ("control", "altered", "late", "flaky", "asked"):
        with served.proxy.client(f"{condition}:one") as one, served.proxy.client(f"{condition}:two") as two:
            for client in (one, two, one, one, two, one):
                tag = client.get(URL).headers.get("etag", "")
            one.get(URL, headers={"If-None-Match": tag})
            one.head(URL)
            one.post("https://a.test/up", content=PICTURE)
            one.post("https://api.tavily.com/search", json={"query": "tower", "api_key": "tvly-0123456789"})
            for path in ("p.png", "old", "absent?token=0123456789", "json"):
                one.get(f"https://a.test/{path}")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda user: served.proxy.get(URL, user), ["slow:x"] * 3 + ["late:x"] * 6))
    served.proxy.get(URL, "flaky:three")
    return served.proxy.log


@pytest.mark.parametrize("http2", [False, True])
def test_headers_describe_what_is_sent(served, http2):
    expected = {
        URL: TRUE,
        f"{URL}/chunked": "330 m",
        "https://a.test/json": '{"a": 1}',
        "http://mitm.it/": "Captured",
    }
    with served.proxy.client(http2=http2) as client:
        for url, text in expected.items():
            response = client.get(url)
            assert (response.status_code, response.text) == (200, text)
            assert int(response.headers["content-length"]) == response.num_bytes_downloaded
            assert not {"transfer-encoding", "connection", ":status"} & set(response.headers)
        response = client.get(URL)
        assert (response.headers["x-test"], response.http_version) == ("1", "HTTP/2" if http2 else "HTTP/1.1")


def test_requests_and_curl_read_a_body_that_was_stored_decoded(served):
    url, proxy = "https://a.test/json", served.proxy
    assert requests.get(url, proxies={"https": proxy.url()}, verify=proxy.ca_file, timeout=60).json() == {
        "a": 1
    }
    if shutil.which("curl"):
        command = ["curl", "-s", "--compressed", "--proxy", proxy.url(), "--cacert", proxy.ca_file, url]
        assert subprocess.check_output(command, timeout=60) == b'{"a": 1}'


def replayed(log, world, **choice):
    with open_world(world) as opened:
        return list(replay(recordings(log, opened, Choice(**choice), lambda _: None)))


def test_a_log_is_the_same_under_its_own_world(served, log):
    results = replayed(log, served.world.folder)
    assert [each for each in results if each.result != "same"] == []
    assert {200, 301, 304, 404, 429, 503} <= {each.status for each in results}
    assert len(results) == len(served.proxy.rows("status AND kind NOT IN ('refused', 'error')"))


@pytest.mark.parametrize("condition", ["late", "flaky", "asked"])
def test_counting_agrees_with_the_proxy_in_a_world_that_has_since_grown(served, log, tmp_path, condition):
    world = shutil.copytree(served.world.folder, tmp_path / "grown")
    (world / "sites/b.test").mkdir(parents=True)
    (world / "sites/b.test/logo.png").write_bytes(PICTURE)
    assert {each.result for each in replayed(log, world, logged_condition=condition)} == {"same"}


def test_another_condition_counts_for_each_client(served, log):
    labels = {row["id"]: row["label"] for row in served.proxy.rows()}
    results = replayed(log, served.world.folder, logged_condition="control", condition="late")
    turns = [each.result for each in results if labels[each.flow]][:6]
    assert turns == ["same", "same", "same", "changed", "same", "changed"]


@pytest.mark.parametrize("name", ["out.har", "out.flows", "out.warc.gz"])
def test_an_export_imports_again_with_the_same_bodies(log, tmp_path, name):
    with open_log(log, readonly=True) as db:
        logged = list(read_flows(db, condition="altered"))
        assert export_flows(db, tmp_path / name, condition="altered").flows == len(logged)
    exchanges, warnings = read(tmp_path, (tmp_path / name).read_bytes())
    assert not warnings
    assert [
        (each.request.method, each.request.url, each.request.body, each.response.body) for each in exchanges
    ] == [(flow.method, flow.url, flow.request.body, flow.response.body) for flow in logged]
    world = Imported(tmp_path)
    world.add((tmp_path / name).read_bytes())
    assert world.text(URL) == TRUE.replace("330", "410")
    assert world.ask("https://a.test/p.png").body == PICTURE
    assert world.text("https://a.test/up", method="POST", body=PICTURE) == "Stored"


def test_other_tools_read_the_exports(log, tmp_path):
    with open_log(log, readonly=True) as db:
        bodies = [flow.response.body for flow in read_flows(db, condition="altered")]
        for name in ("a.har", "a.flows", "a.warc.gz"):
            export_flows(db, tmp_path / name, condition="altered")
    for name in ("a.har", "a.flows"):
        with (tmp_path / name).open("rb") as file:
            assert [flow.response.content for flow in FlowReader(file).stream()] == bodies
    with (tmp_path / "a.warc.gz").open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        assert [each.content_stream().read() for each in records if each.rec_type == "response"] == bodies
