"""The guide in docs/importing.md, run as written against an origin on loopback."""

import re
import shlex
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import proxies
from support.captures import page


@contextmanager
def origin(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.mark.skipif(not shutil.which("curl"), reason="the guide uses curl")
def test_from_a_capture_to_an_altered_fact(root, tmp_path, cli):
    guide = (root / "docs/importing.md").read_text(encoding="utf-8").split("\n## ")[1]
    (tmp_path / "paris").write_text(page("The tower is 330 metres (1,083 ft) tall. It is made of iron."))
    with origin(tmp_path) as url:
        blocks = re.findall(r"```\w+\n(.*?)```", guide.replace("https://towerfacts.example", url), re.DOTALL)
        record, browse, import_, claim, look, shown = blocks
        with proxies.running(shlex.split(record.replace("8080", "0")), tmp_path) as recorder:
            browse = browse.replace(":8080", f":{recorder.port}")
            subprocess.run(browse, shell=True, check=True, env=proxies.environment(tmp_path), timeout=60)

    def run(line):
        return cli(*shlex.split(line)[1:])

    assert "took 1 page" in run(import_).stdout
    with (tmp_path / "my-world/world.yaml").open("a") as file:
        file.write(claim)
    check, get, replay = map(run, look.splitlines())
    assert check.returncode == 0, check.stdout + check.stderr
    assert "410 metres (1,345 ft)" in get.stdout
    assert (replay.returncode, replay.stdout) == (1, shown)
