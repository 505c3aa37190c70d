"""Drives Chromium over its DevTools pipe, which needs no library and no port."""

import json
import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PATIENCE = 120


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._count, self._session = process, b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")

    def call(self, method, **params):
        return self._until("id", self._send(method, params))["result"]

    def load(self, method, **params):
        """A call that leads to another page, and the wait for that page."""
        self._send(method, params)
        self._until("method", "Page.loadEventFired")

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def _send(self, method, params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        return self._count

    def _until(self, key, value):
        deadline = time.monotonic() + PATIENCE
        while True:
            while b"\0" not in self._unread:
                ready, _, _ = select.select(
                    [self._process.stdout], [], [], max(0, deadline - time.monotonic())
                )
                more = self._process.stdout.read(65536) if ready else b""
                assert more, f"Chromium never sent {value}"
                self._unread += more
            raw, _, self._unread = self._unread.partition(b"\0")
            if (message := json.loads(raw)).get(key) == value:
                return message


@contextmanager
def chromium(env, *flags):
    """A tab in a new profile under env["HOME"]."""
    options = ["--headless", "--no-sandbox", "--remote-debugging-pipe", "--disable-background-networking"]
    options += [f"--user-data-dir={env['HOME']}/profile", "--window-size=1200,900", *flags]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null 1>&2', "sh", CHROMIUM, *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=env, start_new_session=True, **pipes) as process:
        try:
            yield Tab(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
