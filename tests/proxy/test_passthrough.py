"""`passthrough` admits exactly the named host and port."""

import ssl

import httpx
import pytest
from support.canary import REAL
from support.proxies import exchange, raw_get, wait_for

from fictionet.errors import FictionetError
from fictionet.proxy.passthrough import parse_passthrough


def test_tls_goes_through_undecrypted_and_is_logged(proxy, model_api):
    trust = ssl.create_default_context(cafile=model_api.ca_file)  # not the proxy's CA
    with httpx.Client(proxy=proxy.url("control:tunnel"), verify=trust, trust_env=False, timeout=60) as client:
        assert client.get(f"https://localhost:{model_api.port}/").content == REAL
    [flow] = proxy.rows("label = 'tunnel'")
    assert (flow["kind"], flow["url"]) == ("passthrough", f"https://localhost:{model_api.port}/")


def test_plain_http_is_forwarded_and_streamed_without_logging_bodies(proxy, model_api):
    model_api.release.clear()
    url = f"http://localhost:{model_api.port}/stream"
    with proxy.client("control:plain") as client, client.stream("POST", url, content=b"a prompt") as reply:
        chunks = reply.iter_raw()
        first = next(chunks)
        model_api.release.set()
        assert (first, b"".join(chunks)) == (REAL[:4], REAL[4:])
    assert model_api.requests[-1].endswith(b"a prompt")
    assert b"proxy-authorization" not in model_api.requests[-1].lower()
    [flow] = proxy.rows("label = 'plain'")
    assert (flow["kind"], flow["request_body"], flow["response_body"]) == ("passthrough", None, None)


def test_plain_http_in_a_tunnel_or_without_a_proxy_is_forwarded(proxy, model_api):
    api = f"localhost:{model_api.port}"
    assert exchange(proxy.connect(api), raw_get("/", api)).endswith(REAL)
    assert exchange(proxy.connect(), raw_get("/", api)).endswith(REAL)


@pytest.mark.parametrize(
    ("target", "sni", "host"),
    [
        ("other", "localhost", "other"),
        ("other", None, "api"),
        ("api", "wiki.test", "wiki.test"),
        ("api", "wiki.test", "api"),
        ("api", None, "wiki.test"),
        ("other port", "localhost", "other port"),
        ("other port", None, "other port"),
        ("longer name", "localhost.wiki.test", "longer name"),
    ],
)
def test_names_that_disagree_get_the_world(proxy, model_api, canary, target, sni, host):
    names = {
        "api": f"localhost:{model_api.port}",
        "other": f"127.0.0.1:{canary.port}",
        "other port": f"localhost:{canary.port}",
        "longer name": f"localhost.wiki.test:{model_api.port}",
    }
    before = model_api.reached(), canary.reached()
    sock = proxy.connect(names[target])
    sock = proxy.tls().wrap_socket(sock, server_hostname=sni) if sni else sock
    assert exchange(sock, raw_get("/nothing", names.get(host, host))).startswith(b"HTTP/1.1 404")
    assert (model_api.reached(), canary.reached()) == before


def test_a_refused_model_api_gets_one_hint(proxy, path):
    with proxy.client() as client:
        for _ in range(2):
            assert client.post("https://api.anthropic.com/v1/messages", json={}).status_code == 404
    flag = "--passthrough " if path == "serve" else "--set passthrough="
    wait_for(lambda: f"{flag}api.anthropic.com" in proxy.output(), "the hint")
    assert proxy.output().count("api.anthropic.com looks like a model API") == 1
    assert {flow["kind"] for flow in proxy.rows("url LIKE '%anthropic%'")} == {"refused"}


def test_entries_are_read_as_people_type_them():
    assert parse_passthrough(["API.test, b.test.:8443", "[::1]:11434", ""]) == {
        ("api.test", 443),
        ("b.test", 8443),
        ("::1", 11434),
    }


@pytest.mark.parametrize(
    "entry", ["*", "*.test", ".*", "https://a.test", "a.test/v1", "a.test:0", "a:99999", ":80"]
)
def test_anything_but_an_exact_host_is_refused(entry):
    with pytest.raises(FictionetError, match="exact HOST"):
        parse_passthrough([entry])
