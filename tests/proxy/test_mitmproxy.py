"""mitmproxy's own features with the script loaded: replay, reading files, and mitmweb."""

import subprocess

import httpx
from mitmproxy import io, version
from support.proxies import ROOT, Proxy, command, environment, free_port, start

CAPTURE = ROOT / "examples" / "eiffel-tower.flows"


def without_a_port(folder, *extra, **options):
    line = command("mitmdump", extra=["-n", "-w", "out.flows", *extra], **options)
    done = subprocess.run(
        line, cwd=folder, env=environment(folder), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "Traceback" not in done.stdout + done.stderr, done
    return Proxy(None, folder), read(folder / "out.flows")


def read(path):
    with path.open("rb") as file:
        return list(io.FlowReader(file).stream())


def test_the_shipped_capture_is_answered_from_the_world_offline(tmp_path):
    captured = read(CAPTURE)
    proxy, replayed = without_a_port(tmp_path, "-C", CAPTURE, condition="control")
    assert [flow.request.url for flow in replayed] == [flow.request.url for flow in captured]
    assert "410 metres" in captured[0].response.text
    assert "330 metres" in replayed[0].response.text and "410 metres" not in replayed[0].response.text
    assert [(flow["condition"], flow["status"]) for flow in proxy.rows()] == [("control", 200)] * len(
        captured
    )
    assert proxy.lookups() == set()


def test_flows_that_are_only_read_are_neither_answered_nor_logged(world, tmp_path):
    proxy, flows = without_a_port(tmp_path, "-r", CAPTURE, world=world)
    assert "410 metres" in flows[0].response.text
    assert proxy.rows() == []


def test_mitmweb_marks_flows_and_can_change_the_condition(world, tmp_path):
    port = free_port()
    extra = ["--no-web-open-browser", "--web-port", port]
    if not version.VERSION.startswith("11.0"):
        extra += ["--set", "web_password=test"]
    headers = {"Authorization": "Bearer test", "Cookie": "_xsrf=t; _mitmproxy_xsrf=t", "X-XSRFToken": "t"}
    with (
        start("mitmweb", tmp_path, world=world, condition="lie", extra=extra) as proxy,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as web,
        proxy.client() as client,
    ):
        assert "410 metres" in client.get("https://wiki.test/tower").text
        for refused in ({"condition": "typo"}, {"world": "other"}, {"ignore_hosts": [".*"]}):
            assert web.put("/options", json=refused).status_code == 400
        assert "410 metres" in client.get("https://wiki.test/tower").text
        assert web.put("/options", json={"condition": "control"}).status_code == 200
        assert "330 metres" in client.get("https://wiki.test/tower").text  # on the same connection
        marks = [(bool(flow["marked"]), flow["comment"]) for flow in web.get("/flows").json()]
    assert marks[1:] == [
        (True, "condition: lie; variant: altered"),
        (False, "condition: control; variant: truth"),
    ]
    assert [flow["condition"] for flow in proxy.rows()] == ["lie", "lie", "control"]
