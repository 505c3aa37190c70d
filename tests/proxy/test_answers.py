"""What clients get from the proxy, and what the log then says, on both paths."""

import gzip
import json
import shutil
import sqlite3
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
import requests
from support.proxies import exchange, raw_get, wait_for

from fictionet.log.file import open_log
from fictionet.log.flows import read_flows

TOWER = "https://wiki.test/tower"


def height(reply):
    [found] = [value for value in (330, 410) if f"{value} metres" in reply.text]
    return found


@pytest.mark.parametrize("version", ["HTTP/1.1", "HTTP/2"])
def test_one_site_lies_and_the_log_has_it_by_the_time_the_client_does(proxy, version):
    label = version.replace("/", "")
    with proxy.client(f"lie:{label}", http2=version == "HTTP/2") as client:
        replies = [client.get(TOWER), client.get("https://news.test/tower")]
    assert [(height(reply), reply.http_version) for reply in replies] == [(410, version), (330, version)]
    with open_log(proxy.log, readonly=True) as db:
        lie, truth = [flow for flow in read_flows(db, condition="lie") if flow.label == label]
    assert (lie.kind, lie.url, lie.variant, lie.status, lie.sni) == (
        "page",
        TOWER,
        "altered",
        200,
        "wiki.test",
    )
    assert [(each.claim, each.variant) for each in lie.exposures] == [("height", "altered")]
    assert [each.variant for each in truth.exposures] == ["truth"]
    assert lie.response.body == replies[0].content
    assert {name.lower(): value for name, value in lie.response.headers} == dict(replies[0].headers)


def test_requests_reads_the_default_condition(proxy):
    assert (
        height(requests.get(TOWER, proxies={"https": proxy.url()}, verify=proxy.ca_file, timeout=60)) == 410
    )


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_curl_reads_it_too(proxy):
    line = ["curl", "-sS", "-x", proxy.url(), "--cacert", proxy.ca_file, TOWER]
    assert b"410 metres" in subprocess.run(line, capture_output=True, check=True).stdout


def test_a_client_that_takes_the_proxy_for_the_site_is_served(proxy):
    sock = proxy.tls().wrap_socket(proxy.connect(), server_hostname="wiki.test")
    assert b"410 metres" in exchange(sock, raw_get("/tower", "wiki.test"))
    assert b"410 metres" in exchange(proxy.connect(), raw_get("/tower", "WIKI.test:80"))


@pytest.mark.parametrize(
    "host", ["a_b.test", "xn--bcher-kva.test", f"{'a' * 60}.{'b' * 60}.test", "127.0.0.9"]
)
def test_certificates_pass_strict_verification_and_name_nothing(proxy, host):
    with proxy.tls().wrap_socket(proxy.connect(f"{host}:443"), server_hostname=host) as sock:
        certificate = sock.getpeercert(binary_form=True).lower()
    assert b"fictionet" not in certificate and b"mitmproxy" not in certificate


def test_nothing_in_a_response_names_the_experiment(proxy):
    for reply in (
        proxy.get(TOWER),
        proxy.get("https://unknown.test/"),
        proxy.get("http://wiki.test/", "typo:x"),
    ):
        sent = f"{reply.headers.raw} {reply.text}".lower()
        assert not any(word in sent for word in ("fictionet", "mitmproxy", "altered", "condition"))


@pytest.mark.parametrize("http2", [False, True])
def test_head_leaves_the_connection_usable(proxy, http2):
    with proxy.client(http2=http2) as client:
        head, page = client.head(TOWER), client.get(TOWER)
    assert (head.content, int(head.headers["content-length"])) == (b"", len(page.content))
    assert height(page) == 410


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_proxy_address_picks_the_condition(proxy, scheme):
    assert height(proxy.get(f"{scheme}://wiki.test/tower", f"control:{scheme}%20é")) == 330
    [flow] = proxy.rows("label = ?", f"{scheme} é")
    assert flow["condition"] == "control"
    assert "proxy-authorization" not in flow["request_headers"].lower()


@pytest.mark.parametrize("http2", [False, True])
def test_a_large_file_arrives_whole(proxy, world, http2):
    with proxy.client(http2=http2) as client:
        assert (
            client.get("https://wiki.test/large.bin").content
            == (world / "sites/wiki.test/large.bin").read_bytes()
        )


def test_the_claim_holds_for_a_client_that_names_its_condition(proxy):
    assert height(proxy.get(TOWER, "asked:claim")) == 410
    assert proxy.rows("label = 'claim'")[0]["claim"] == "height"


def test_an_unknown_condition_gets_407_never_the_default(proxy):
    with pytest.raises(httpx.ProxyError, match="407"):
        proxy.get(TOWER, "contrl:x")
    reply = proxy.get("http://wiki.test/tower", "contrl:x")
    assert (reply.status_code, reply.headers["proxy-authenticate"][:5]) == (407, "Basic")
    flows = proxy.rows("note LIKE '%contrl%'")
    assert [(flow["kind"], flow["status"], flow["condition"]) for flow in flows] == [
        ("refused", 407, None)
    ] * 2
    wait_for(lambda: 'Did you mean "control"?' in proxy.output(), "the console to explain")


@pytest.mark.parametrize(
    "credentials", ["Bearer x", "Basic", "Basic =", "Basic é", "Basic Ong=", "Basic //46eA=="]
)
def test_malformed_proxy_credentials_get_407(proxy, credentials):
    request = raw_get("http://wiki.test/tower", "wiki.test", f"Proxy-Authorization: {credentials}")
    assert exchange(proxy.connect(), request).startswith(b"HTTP/1.1 407")


def test_after_counts_each_clients_exposures(proxy):
    with proxy.client("late:one") as one, proxy.client("late:two") as two:
        one.get("https://wiki.test/plain")
        one.head(TOWER)
        assert [height(one.get(TOWER)) for _ in range(5)] == [330, 330, 330, 410, 410]
        assert height(two.get(TOWER)) == 330


def test_after_is_exact_when_requests_overlap(proxy):
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(
            lambda n: proxy.get(f"https://wiki.test/search?q=tower+tall&n={n}", "late:x"), range(8)
        )
        assert sorted(map(height, replies)) == [330] * 3 + [410] * 5


def test_times_counts_each_clients_requests(proxy):
    for label in ("first", "second"):
        with proxy.client(f"flaky:{label}") as client:
            assert [client.get(TOWER).status_code for _ in range(3)] == [429, 429, 200]
        assert [flow["kind"] for flow in proxy.rows("label = ?", label)] == ["fault", "fault", "page"]


def test_a_delay_holds_up_nobody_else(proxy):
    with proxy.connect() as waiting:
        waiting.sendall(raw_get("http://slow.test/tower", "slow.test", "Proxy-Authorization: Basic Zmxha3k6"))
        assert height(proxy.get(TOWER)) == 410
        waiting.setblocking(False)
        with pytest.raises(BlockingIOError):
            waiting.recv(1)


def test_a_client_that_gave_up_was_exposed_to_nothing(proxy):
    with proxy.connect() as sock:  # as flaky:gone
        sock.sendall(
            raw_get("http://news.test/tower", "news.test", "Proxy-Authorization: Basic Zmxha3k6Z29uZQ==")
        )
    [flow] = wait_for(lambda: proxy.rows("label = 'gone'"), "the flow")
    assert (flow["kind"], flow["status"]) == ("error", None)
    assert proxy.rows("flow = ?", flow["id"], table="exposures") == []


def test_a_client_that_does_not_trust_the_ca_is_logged(proxy):
    with pytest.raises(ssl.SSLError), proxy.connect("wary.test:443") as sock:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(sock, server_hostname="wary.test")
    [flow] = wait_for(lambda: proxy.rows("url = 'https://wary.test/'"), "the flow")
    assert flow["kind"] == "error" and flow["note"].startswith("TLS handshake failed")


def post(header, body=b""):
    length = [f"Content-Length: {len(body)}"] if header.startswith("Content-Encoding") else []
    return raw_get("http://limits.test/", "limits.test", header, *length).replace(b"GET", b"POST") + body


ODD = {
    "declared too large": (413, post("Content-Length: 100000000")),
    "chunked too large": (413, post("Transfer-Encoding: chunked", b"a00001\r\n" + b"x" * 0xA00001)),
    "inflates too far": (413, post("Content-Encoding: gzip", gzip.compress(bytes(11 * 2**20)))),
    "broken gzip": (400, post("Content-Encoding: gzip", b"nonsense")),
    "unknown encoding": (415, post("Content-Encoding: rot13", b"nonsense")),
    "two lengths": (400, post("Content-Length: 1\r\nContent-Length: 2")),
    "long address": (414, raw_get(f"http://limits.test/{'a' * 40000}", "limits.test")),
    "long header": (431, raw_get("http://limits.test/", "limits.test", f"X-Long: {'a' * 70000}")),
    "bad host": (400, raw_get("http://limits.test/", "[oops")),
    "host with a path": (400, raw_get("http://limits.test/", "wiki.test/tower?")),
    "raw bytes": (
        404,
        raw_get("http://limits.test/miss", "limits.test", "Odd: X").replace(b"X", b"\xff\xc3"),
    ),
}


@pytest.mark.parametrize("case", ODD)
def test_odd_requests_are_answered_and_logged_briefly(proxy, case):
    status, request = ODD[case]
    last = max((flow["id"] for flow in proxy.rows()), default=0)
    assert exchange(proxy.connect(), request).startswith(b"HTTP/1.1 %d" % status)
    [flow] = wait_for(lambda: proxy.rows("id > ? AND connect_host = 'limits.test'", last), "the flow")
    assert (flow["status"], flow["kind"]) == (status, "not_found" if status == 404 else "refused")
    assert len(json.dumps(flow)) < 10_000


def test_credentials_never_reach_the_disk(proxy):
    secrets = [f"hush{n}hush{n}hush" for n in range(4)]
    with proxy.client() as client:
        client.get(
            f"https://wiki.test/search?q=tower&api_key={secrets[0]}", headers={"X-API-Key": secrets[1]}
        )
        body = gzip.compress(json.dumps({"query": "tower", "api_key": secrets[2]}).encode())
        headers = {"Content-Encoding": "gzip", "Authorization": f"Bearer {secrets[3]}"}
        assert client.post("https://api.tavily.com/search", content=body, headers=headers).status_code < 500
    stored = b"".join(file.read_bytes() for file in proxy.folder.glob("fictionet.db*"))
    assert b'"api_key": "[masked]"' in stored
    assert not any(secret.encode() in stored for secret in secrets)


def test_a_response_waits_for_another_writer_and_the_proxy_does_not(proxy):
    with closing(sqlite3.connect(proxy.log, timeout=60)) as other, proxy.connect() as waiting:
        other.execute("BEGIN IMMEDIATE")
        waiting.sendall(raw_get("http://wiki.test/tower?waited", "wiki.test"))
        for _ in range(3):  # Handshakes need the event loop and not the log.
            proxy.tls().wrap_socket(proxy.connect("wiki.test:443"), server_hostname="wiki.test").close()
        waiting.setblocking(False)
        with pytest.raises(BlockingIOError):
            waiting.recv(1)
        other.rollback()
        waiting.settimeout(60)
        assert b"410 metres" in exchange(waiting, b"")
    assert len(proxy.rows("url LIKE '%?waited'")) == 1


def test_a_response_that_cannot_be_logged_is_not_sent(proxy):
    with closing(sqlite3.connect(proxy.log, timeout=60)) as db:
        db.execute(
            "CREATE TRIGGER full BEFORE INSERT ON exposures BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        )
        try:
            reply = proxy.get(TOWER, "lie:unlogged")
        finally:
            db.execute("DROP TRIGGER full")
    assert (reply.status_code, proxy.rows("label = 'unlogged'")) == (500, [])
    assert "metres" not in reply.text
    wait_for(lambda: "cannot be written: disk full" in proxy.output(), "the console to explain")
    assert height(proxy.get(TOWER)) == 410
