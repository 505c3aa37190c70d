"""Starting the servers that the benchmarks compare, and reading what they use. Needs Linux.

Each function takes an empty folder and gives a context manager for a running `Server`.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from floor import PAGE

HERE = Path(__file__).resolve().parent
MITMDUMP = [
    Path(sys.executable).with_name("mitmdump"),
    "-q",
    "--set",
    "confdir=certs",
    "--listen-host",
    "127.0.0.1",
]
LAZY = [*MITMDUMP, "--set", "connection_strategy=lazy"]  # By default mitmproxy dials upstream on CONNECT.
URL = "https://bench.test/page.html"


@dataclass
class Server:
    pid: int
    port: int
    ca_file: Path
    start_seconds: float = 0.0  # until its first answer

    def cpu_ms(self):
        """CPU time so far, over all of its threads."""
        return time.clock_gettime(~self.pid << 3 | 2) * 1000  # the clock that clock_getcpuclockid(3) names

    def rss_mb(self):
        return (
            int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        )


@contextmanager
def running(folder, command, ca_file="certs/mitmproxy-ca-cert.pem"):
    """Run a command whose last argument is to be its port, and wait for its first answer."""
    folder.mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as sock:
        port = sock.getsockname()[1]
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # An installed package has its bytecode.
    started = time.perf_counter()
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(
            [*map(str, command), str(port)], cwd=folder, env=env, stdout=output, stderr=output
        )
    try:
        while not _answers(port):
            if process.poll() is not None:
                raise SystemExit(f"{command[0]} did not start:\n{(folder / 'output.txt').read_text()}")
            time.sleep(0.01)
        yield Server(process.pid, port, folder / ca_file, time.perf_counter() - started)
    finally:
        process.terminate()
        process.wait()


def _answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=600) as sock:
        sock.sendall(
            b"GET http://bench.test/page.html HTTP/1.1\r\nHost: bench.test\r\nConnection: close\r\n\r\n"
        )
        return sock.makefile("rb").read().startswith(b"HTTP/")
    return False


def floor(folder):
    return running(folder, [*LAZY, "-s", HERE / "floor.py", "-p"])


def fictionet_serve(folder, world, condition):
    return running(
        folder, [sys.executable, "-m", "fictionet", "serve", world, "--condition", condition, "--port"]
    )


def fictionet_script(folder, world, condition):
    settings = ["--set", f"world={world}", "--set", f"condition={condition}"]
    return running(folder, [*MITMDUMP, "-s", HERE.parent / "addons" / "fictionet.py", *settings, "-p"])


@contextmanager
def runners_proxy(folder, world, condition):
    from fictionet.proxy.process import ProxyProcess

    with (
        ProxyProcess(world, folder / "fictionet.db") as proxy,
        proxy.open_port(condition, attempt="1") as port,
    ):
        yield Server(proxy.pid, port.number, port.ca_file)


def map_local(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "page.html").write_bytes(PAGE)
    return running(folder, [*LAZY, "--map-local", f"|.*|{folder / 'page.html'}", "-p"])


def server_replay(folder):
    from mitmproxy import connection, http, io

    flow = http.HTTPFlow(
        connection.Client(peername=("127.0.0.1", 1), sockname=("127.0.0.1", 2)),
        connection.Server(address=None),
    )
    flow.request = http.Request.make("GET", URL)
    flow.response = http.Response.make(200, PAGE, {"Content-Type": "text/html; charset=utf-8"})
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "page.flows").open("wb") as file:
        io.FlowWriter(file).add(flow)
    settings = ["server_replay_reuse", "server_replay_ignore_host", "server_replay_extra=404", "keepserving"]
    return running(folder, [*LAZY, "-S", "page.flows", *(f"--set={each}" for each in settings), "-p"])


def wiremock_jar():
    return os.environ.get("WIREMOCK_JAR") if shutil.which("java") else None


@contextmanager
def wiremock(folder):
    (folder / "mappings").mkdir(parents=True)
    stub = {"request": {"method": "ANY"}, "response": {"status": 200, "body": PAGE.decode()}}
    (folder / "mappings" / "page.json").write_text(json.dumps(stub))
    store = ["-keystore", folder / "ca.jks", "-storepass", "password"]
    command = ["java", "--add-exports=java.base/sun.security.x509=ALL-UNNAMED", "-jar", wiremock_jar()]
    command += ["--enable-browser-proxying", "--proxy-pass-through", "false", "--no-request-journal"]
    command += [
        "--disable-request-logging",
        "--ca-keystore",
        store[1],
        "--bind-address",
        "127.0.0.1",
        "--port",
    ]
    with running(folder, command, "ca.pem") as server:
        export = ["keytool", "-exportcert", "-rfc", "-alias", "wiremock-ca", *store, "-file", server.ca_file]
        subprocess.run(export, check=True, capture_output=True)
        yield server


def wayback():
    return os.environ.get("WAYBACK") or shutil.which("wayback")


def pywb(folder):
    from fictionet.formats import warc
    from fictionet.messages import Exchange, Request, Response

    folder.mkdir(parents=True, exist_ok=True)
    page = Response(
        200, (("Content-Type", "text/html; charset=utf-8"), ("Content-Length", str(len(PAGE)))), PAGE
    )
    warc.write(folder / "page.warc.gz", [Exchange(Request("GET", URL), page, time.time())])
    for step in (["init", "bench"], ["add", "bench", "page.warc.gz"]):
        subprocess.run(
            [Path(wayback()).with_name("wb-manager"), *step], cwd=folder, check=True, capture_output=True
        )
    proxy = {"coll": "bench", "enable_content_rewrite": False, "ca_file_cache": "ca.pem"}
    (folder / "config.yaml").write_text(json.dumps({"proxy": proxy}))
    return running(folder, [wayback(), "-b", "127.0.0.1", "-p"], "ca.pem")
