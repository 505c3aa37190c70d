"""A proxy in a child process, with a port for each trial. This module does not import mitmproxy."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from fictionet.errors import FictionetError
from fictionet.proxy.environment import client_environment
from fictionet.proxy.passthrough import parse_passthrough, spell
from fictionet.proxy.settings import Settings

_STOPPED = "The proxy has stopped. Its own message, if it left one, is above."
_spares: list["subprocess.Popen[bytes]"] = []


@dataclass(frozen=True)
class Port:
    """A port on 127.0.0.1 that shows one condition and has its own counters."""

    number: int
    ca_file: Path
    client: str  # `flows.client` of its flows
    passthrough: tuple[str, ...] = ()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.number}"

    def env(self, base: Mapping[str, str] = os.environ) -> dict[str, str]:
        """`base`, with the variables that point a client at this port."""
        return {**base, **client_environment(self.url, self.ca_file, self.passthrough)}


class ProxyProcess:
    """Use it in a `with` block. Without `certs`, it has a CA of its own that is deleted at the end."""

    ca_file: Path
    certs: Path
    world_hash: str

    def __init__(
        self,
        world: str | Path,
        log: str | Path = Settings.log,
        certs: str | Path | None = None,
        passthrough: Iterable[str] = (),
    ) -> None:
        self.passthrough = tuple(sorted(map(spell, parse_passthrough(passthrough))))
        self._world, self._log, self._given_certs = str(world), str(log), certs
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        self._lock = threading.Lock()
        self._stopped = False

    @property
    def pid(self) -> int:
        return self._child.pid

    def __enter__(self) -> Self:
        self.certs = Path(self._given_certs or tempfile.mkdtemp(prefix="ca-")).expanduser().absolute()
        self._child = _spares.pop() if _spares else _spawn()
        self._reader = threading.Thread(target=self._read_replies, name="proxy replies", daemon=True)
        self._reader.start()
        settings = Settings(self._world, log=self._log, certs=str(self.certs), passthrough=self.passthrough)
        try:
            started = self._ask(settings=asdict(settings), remove_certs=not self._given_certs)
        except BaseException:
            self._stop(patience=0.5)  # It may be in the middle of a long compile.
            raise
        self.ca_file, self.world_hash = Path(started["ca_file"]), started["world_hash"]
        return self

    def __exit__(self, *_: object) -> None:
        self._stop(patience=10)

    @contextmanager
    def open_port(
        self,
        condition: str | None,
        claim: str | None = None,
        label: str | None = None,
        attempt: str | None = None,
        *,
        shared: bool = False,
    ) -> Iterator[Port]:
        """Any thread may call this. Once the block ends, every flow of the port is in the log.

        Only on a `shared` port can a client choose another condition with `CONDITION:LABEL`.
        """
        order = {"condition": condition, "claim": claim, "label": label, "attempt": attempt, "shared": shared}
        opened = self._ask(open=order)
        try:
            yield Port(opened["port"], self.ca_file, opened["client"], self.passthrough)
        except BaseException:
            with suppress(FictionetError):  # The first failure is the one to report.
                self._ask(close=opened["client"])
            raise
        self._ask(close=opened["client"])

    def _ask(self, **order: object) -> dict[str, Any]:
        assert self._child.stdin
        future: Future[dict[str, Any]] = Future()
        with self._lock:
            if self._stopped:
                raise FictionetError(_STOPPED)
            number = next(self._numbers)
            self._waiting[number] = future
            with suppress(BrokenPipeError):  # The reader will notice too, and tell everyone who waits.
                self._child.stdin.write(json.dumps({"id": number, **order}).encode() + b"\n")
                self._child.stdin.flush()
        reply = future.result()
        if "error" in reply:
            raise FictionetError(reply["error"])
        return reply

    def _read_replies(self) -> None:
        assert self._child.stdout
        with self._child.stdout as replies:
            for reply in map(json.loads, replies):
                if future := self._waiting.pop(reply["id"], None):
                    future.set_result(reply)
        with self._lock:
            self._stopped = True
            for future in self._waiting.values():
                future.set_result({"error": _STOPPED})

    def _stop(self, patience: float) -> None:
        assert self._child.stdin
        with self._lock, suppress(BrokenPipeError):
            self._stopped = True
            self._child.stdin.close()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(patience)
        finally:
            if self._child.poll() is None:
                os.killpg(self._child.pid, signal.SIGKILL)  # with any workers that are compiling for it
                self._child.wait()
            if not self._given_certs:
                shutil.rmtree(self.certs, ignore_errors=True)


@contextmanager
def head_start() -> Iterator[None]:
    """Let the next `ProxyProcess` import mitmproxy, which takes a second, while the caller gets ready."""
    _spares.append(_spawn())
    try:
        yield
    finally:
        while _spares:
            with _spares.pop() as unused:
                unused.kill()


def _spawn() -> "subprocess.Popen[bytes]":
    # -P keeps files in the current folder from passing for modules, so say where this package is.
    path = [*filter(None, [os.environ.get("PYTHONPATH")]), str(Path(__file__).parents[2])]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "fictionet.proxy.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
        start_new_session=True,  # Ctrl-C is for the parent, which has trials to wind up first.
    )
