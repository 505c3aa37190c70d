"""The proxy as a child process: a port for each trial, and `fictionet.serve()`."""

import os
import signal
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from support.proxies import exchange, raw_get, wait_for

import fictionet
from fictionet.errors import FictionetError
from fictionet.log.file import open_log
from fictionet.log.flows import read_flows
from fictionet.proxy.process import ProxyProcess, head_start

TOWER = "https://wiki.test/tower"


def get(port, url=TOWER, user=""):
    trust = ssl.create_default_context(cafile=port.ca_file)
    return httpx.get(url, proxy=port.url.replace("//", f"//{user}"), verify=trust, timeout=60).text


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("process") / "log.db"


@pytest.fixture(scope="module")
def child(world, log):
    with ProxyProcess(world, log=log) as proxy:
        yield proxy
    assert not proxy.certs.exists()


def flows(log, attempt):
    with open_log(log, readonly=True) as db:
        return list(read_flows(db, attempt=attempt))


def test_each_port_has_its_own_condition_and_counters(child, log):
    def trial(number):
        with child.open_port(["late", "control"][number % 2], label="L", attempt=f"a{number}") as port:
            return ["410 metres" in get(port) for _ in range(4)]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(trial, range(6))) == [[False, False, False, True], [False] * 4] * 3
    assert [(flow.condition, flow.label, flow.world_hash) for flow in flows(log, "a2")] == [
        ("late", "L", child.world_hash)
    ] * 4


def test_a_port_carries_the_claim_being_asked(child):
    with child.open_port("asked", "height") as asked, child.open_port("asked") as unasked:
        assert "410 metres" in get(asked)
        assert "330 metres" in get(unasked)


def test_an_agent_cannot_name_another_condition_on_a_trials_port(child):
    with child.open_port("lie") as port:
        assert "410 metres" in get(port, user="control:x@")


def test_closing_a_port_cuts_its_clients_off_and_completes_its_log(child, log):
    with child.open_port("flaky", attempt="cut") as port:
        delayed, idle = (socket.create_connection(("127.0.0.1", port.number), timeout=30) for _ in range(2))
        delayed.sendall(raw_get("http://slow.test/tower", "slow.test"))
        get(port)
    assert [(flow.url, flow.status) for flow in flows(log, "cut")] == [
        (TOWER, 429),
        ("http://slow.test/tower", None),
    ]
    assert exchange(delayed, b"") == exchange(idle, raw_get(TOWER, "wiki.test")) == b""


def test_a_bad_condition_or_claim_spoils_only_its_own_port(child):
    with pytest.raises(FictionetError, match='Did you mean "lie"'), child.open_port("lies"):
        pass
    with pytest.raises(FictionetError, match='Did you mean "height"'), child.open_port("lie", "hight"):
        pass
    with child.open_port(None) as port:
        assert "330 metres" in get(port)


def test_a_ports_variables_name_nothing_of_the_experiment(child):
    with child.open_port("late", "height", attempt="secret") as port:
        text = str(port.env({})).lower()
    assert not any(word in text for word in ("fictionet", "late", "height", "secret"))


def test_a_bad_world_is_the_parents_error(tmp_path):
    with pytest.raises(FictionetError, match="nowhere"), ProxyProcess("nowhere", log=tmp_path / "log.db"):
        pass


def test_a_dead_proxy_is_an_error_not_a_hang(world, tmp_path):
    with ProxyProcess(world, log=tmp_path / "log.db") as proxy:
        with pytest.raises(FictionetError, match="has stopped"), proxy.open_port("lie"):
            os.kill(proxy.pid, signal.SIGKILL)
        with pytest.raises(FictionetError, match="has stopped"), proxy.open_port("lie"):
            pass


PARENT = """
import os, sys
from fictionet.proxy.process import ProxyProcess
with ProxyProcess(sys.argv[1]) as proxy, proxy.open_port(None):
    print(proxy.certs, "mitmproxy" in sys.modules, flush=True)
    os.kill(os.getpid(), 9)
"""


def test_the_child_ends_and_tidies_up_when_its_parent_is_killed(world, tmp_path):
    # The child inherits standard error, so this returns only once the child has gone too.
    done = subprocess.run(
        [sys.executable, "-c", PARENT, world], cwd=tmp_path, capture_output=True, timeout=120
    )
    certs, imported_mitmproxy = done.stdout.decode().split()
    assert (imported_mitmproxy, done.stderr) == ("False", b"")
    wait_for(lambda: not Path(certs).exists(), "the CA to be removed")


def test_serve_from_python(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agent = f"import urllib.request as u; print(u.urlopen('{TOWER}').read())"
    with fictionet.serve(world, condition="lie") as net:
        assert "410 metres" in subprocess.check_output(
            [sys.executable, "-c", agent], env=net.env(), text=True
        )
        assert [flow.variant for flow in net.flows()] == ["altered"]
        assert "330 metres" in get(net, user="control:second@")
    assert [(flow.condition, flow.label) for flow in net.flows()] == [("lie", None), ("control", "second")]
    assert list(tmp_path.iterdir()) == [] and not net.ca_file.exists()


def test_importing_the_package_imports_next_to_nothing():
    code = "import sys, fictionet; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in modules if name.startswith(("fictionet", "mitmproxy", "sqlite"))} == {
        "fictionet",
        "fictionet.errors",
    }


def children():
    listed = subprocess.run(["pgrep", "-P", str(os.getpid())], capture_output=True, text=True)
    return set(map(int, listed.stdout.split()))


def test_a_head_start_is_used_by_the_next_proxy_or_else_ended(world, tmp_path):
    before = children()
    with head_start():
        assert len(children() - before) == 1
    assert children() <= before

    with head_start():
        early = children() - before
        with ProxyProcess(world, log=tmp_path / "log.db") as proxy, proxy.open_port("control") as port:
            assert early == {proxy.pid}
            assert "330 metres" in get(port)
