"""A bad start ends the process, says why, and never leaves a proxy listening."""

import shutil
import socket
import subprocess
from contextlib import suppress

from support.proxies import SCRIPT, command, environment, exchange, free_port, raw_get, start, wait_for


def failed_start(line, folder, canary, port=None):
    """Run a command that should fail, with a client hammering at its port. Returns what it printed."""
    before = canary.reached()
    origin = f"localhost:{canary.port}"
    process = subprocess.Popen(
        line, cwd=folder, env=environment(folder), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )

    def ended():
        with suppress(OSError):
            if port:
                sock = socket.create_connection(("127.0.0.1", port), timeout=60)
                assert exchange(sock, raw_get(f"http://{origin}/", origin)) == b""
        return process.poll() is not None

    with process:
        try:
            wait_for(ended, "the proxy to give up")
        finally:
            process.kill()
        output = process.stdout.read()
    assert process.returncode > 0 and "Traceback" not in output, output
    assert canary.reached() == before
    return output


def fails(path, folder, canary, **options):
    port = free_port()
    return failed_start(command(path, port=port, **options), folder, canary, port)


def test_a_misspelt_condition(path, world, canary, tmp_path):
    assert 'Did you mean "control"?' in fails(path, tmp_path, canary, world=world, condition="contrl")
    assert not (tmp_path / "fictionet.db").exists()


def test_a_misspelt_option(path, world, canary, tmp_path):
    output = fails(path, tmp_path, canary, world=world, conditon="lie")
    assert "conditon" in output and "condition" in output


def test_a_missing_world(path, canary, tmp_path):
    assert 'Did you mean "encyclopedia"?' in fails(path, tmp_path, canary, world="encyclopaedia")


def test_a_misspelt_key(path, make_world, canary, tmp_path):
    output = fails(path, tmp_path, canary, world=make_world("format: 1\nconditons: {}\n"))
    assert "line 2" in output and '"conditions"' in output


def test_a_log_that_is_some_other_file(path, world, canary, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes\n")
    assert "not a Fictionet log" in fails(path, tmp_path, canary, world=world, log="notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "my notes\n"


def test_a_busy_port(path, world, canary, tmp_path):
    output = failed_start(command(path, port=canary.port, world=world), tmp_path, canary)
    assert str(canary.port) in output and "in use" in output


def test_an_option_given_twice(world, canary, tmp_path):
    extra = ["--set", "condition=control"]
    assert "multiple values" in fails("mitmdump", tmp_path, canary, world=world, condition="lie", extra=extra)


def test_a_misspelt_option_beside_another_script(world, canary, tmp_path):
    (tmp_path / "other.py").touch()
    line = command("mitmdump", world=world, conditon="lie", extra=["-s", "other.py"])
    assert 'Did you mean "condition"?' in failed_start(line, tmp_path, canary)


def test_a_broken_installation(world, canary, tmp_path):
    (tmp_path / "fictionet").mkdir()
    (tmp_path / "fictionet" / "__init__.py").write_text(
        "import time; time.sleep(0.3); import missing_library"
    )
    port = free_port()
    line = ["env", f"PYTHONPATH={tmp_path}", *command("mitmdump", port=port, world=world)]
    assert "missing_library" in failed_start(line, tmp_path, canary, port)


def test_the_seal_outlives_its_script_and_confdir_is_respected(world, canary, tmp_path, monkeypatch):
    script = tmp_path / "addons" / "fictionet.py"
    script.parent.mkdir()
    shutil.copy(SCRIPT, script)
    monkeypatch.setattr("support.proxies.SCRIPT", script)
    before = canary.reached()
    with start("mitmdump", tmp_path, world=world, condition="lie", confdir="my ca") as proxy:
        proxy.ca_file = tmp_path / "my ca" / proxy.ca_file.name
        changes = [script.touch, lambda: script.write_text("def broken(:"), script.unlink]
        for count, change in enumerate(changes, start=2):
            change()
            wait_for(lambda count=count: proxy.output().count("ing script") >= count, "mitmproxy to notice")
            assert "410 metres" in proxy.get("https://wiki.test/tower").text
            assert proxy.get(f"http://localhost:{canary.port}/miss").status_code == 404
        assert len(proxy.rows()) == 6
    assert canary.reached() == before
    assert not (tmp_path / "certs").exists() and not (tmp_path / ".mitmproxy").exists()


def test_the_ca_is_made_in_certs_with_a_private_key(proxy):
    assert (proxy.folder / "certs" / "mitmproxy-ca.pem").stat().st_mode & 0o077 == 0
    assert b"PRIVATE" not in proxy.ca_file.read_bytes()
    assert not (proxy.folder / ".mitmproxy").exists()
