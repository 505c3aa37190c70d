"""Tests that change addresses and firewall rules. Each does so in a network namespace of its own."""

import ctypes
import shutil
import signal
import socket
import ssl
import subprocess
import sys

import pytest
from support.canary import REAL, Canary
from support.proxies import exchange, raw_get, start

CLONE_NEWNET = 0x40000000
SITE = "127.77.0.1"  # what the agent believes to be a web server
OTHER_MACHINE = "10.9.8.7"
TRANSPARENT_PORT = 8081

RULES = f"""
table ip agent {{
    chain output {{
        type nat hook output priority -100;
        ip daddr {SITE} tcp dport 1-65535 redirect to :{TRANSPARENT_PORT}
    }}
}}
"""


@pytest.fixture
def own_network():
    """Moves this thread, and so all that it starts, into an empty namespace for the length of a test."""
    if sys.platform != "linux" or not shutil.which("ip"):
        pytest.skip("needs Linux and iproute2")
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as home:
        if libc.setns(home.fileno(), CLONE_NEWNET) or libc.unshare(CLONE_NEWNET):
            pytest.skip("needs the right to make namespaces: run it through tests/loopback-only")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            subprocess.run(["ip", "address", "add", OTHER_MACHINE, "dev", "lo"], check=True)
            yield
        finally:
            assert libc.setns(home.fileno(), CLONE_NEWNET) == 0


def dial(host, port):
    return socket.create_connection((host, port), timeout=60)


def test_transparent_mode_behind_firewall_rules(world, own_network, tmp_path):
    if not shutil.which("nft") or subprocess.run(["nft", "-f", "-"], input=RULES.encode()).returncode:
        pytest.skip("needs nftables, with NAT")
    extra = ["--mode", "regular", "--mode", f"transparent@{TRANSPARENT_PORT}"]
    with Canary() as model:
        api = f"localhost:{model.port}"
        with start(
            "mitmdump", tmp_path, world=world, condition="lie", passthrough=[api], extra=extra
        ) as proxy:
            secure = proxy.tls().wrap_socket(dial(SITE, 443), server_hostname="wiki.test")
            assert b"410 metres" in exchange(secure, raw_get("/tower", "wiki.test"))
            assert b"330 metres" in exchange(dial(SITE, 80), raw_get("/tower", "news.test"))
            assert exchange(dial(SITE, model.port), raw_get("/", api)).endswith(REAL)
    assert [(flow["url"], flow["kind"], flow["connect_host"]) for flow in proxy.rows()] == [
        ("https://wiki.test/tower", "page", SITE),
        ("http://news.test/tower", "page", SITE),
        (f"http://{api}/", "passthrough", SITE),
    ]


def from_other_machine(port):
    try:
        return exchange(dial(OTHER_MACHINE, port), raw_get("http://wiki.test/tower", "wiki.test"))
    except ConnectionRefusedError:
        return b""


def test_other_machines_are_turned_away(path, world, model_api, own_network, tmp_path):
    with Canary(443, model_api.tls), start(path, tmp_path, world=world, passthrough=["localhost"]) as proxy:
        assert from_other_machine(proxy.port) == b""
        # Only here is port 443 ours: a client that takes the proxy for its model's host is let through too.
        trust = ssl.create_default_context(cafile=model_api.ca_file)
        secure = trust.wrap_socket(proxy.connect(), server_hostname="localhost")
        assert exchange(secure, raw_get("/", "localhost")).endswith(REAL)


def test_other_machines_can_be_invited(path, world, own_network, tmp_path):
    flag = "--host" if path == "serve" else "--listen-host"
    with start(path, tmp_path, world=world, extra=[flag, "0.0.0.0"]) as proxy:
        assert b"330 metres" in from_other_machine(proxy.port)
        proxy.process.send_signal(signal.SIGINT)
        assert proxy.process.wait(60) == 0
