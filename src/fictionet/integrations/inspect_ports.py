"""The proxy behind an Inspect task, with a port for each running sample."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from inspect_ai.solver import TaskState

from fictionet.integrations.traffic import asked_the_world
from fictionet.log.file import open_log
from fictionet.log.flows import read_flows
from fictionet.proxy.process import ProxyProcess

_TRAFFIC = "fictionet:traffic"
_readers: dict[str, Callable[[], dict[str, Any]]] = {}  # by running sample


class Ports:
    """Inspect does not say when a task ends, so the proxy lasts as long as this object or the process."""

    def __init__(self, world: Path, log: str | None, passthrough: Sequence[str]) -> None:
        self._world, self._passthrough = world, passthrough
        self._log = Path(log).expanduser().absolute() if log else None
        self._proxy: ProxyProcess | None = None
        self._lock = threading.Lock()
        self._open: dict[str, ExitStack] = {}

    def enter(self, state: TaskState) -> None:
        proxy, log = self._started()
        condition, claim = state.metadata["condition"], state.metadata["claim"]["name"]
        stack = self._open[state.uuid] = ExitStack()
        port = stack.enter_context(proxy.open_port(condition, claim, f"{state.sample_id}/{state.epoch}"))
        state.store.set(
            "fictionet:proxy", {"url": port.url, "ca_file": str(port.ca_file), "env": port.env({})}
        )
        _readers[state.uuid] = partial(_read, log, port.client)

    def leave(self, state: TaskState) -> None:
        if stack := self._open.pop(state.uuid, None):
            stack.close()
            traffic(state)
            _readers.pop(state.uuid, None)

    def _started(self) -> tuple[ProxyProcess, Path]:
        with self._lock:
            if not (self._proxy and self._log):
                stack = ExitStack()
                weakref.finalize(self, stack.close)
                self._log = self._log or Path(stack.enter_context(tempfile.TemporaryDirectory()), "flows.db")
                self._proxy = stack.enter_context(
                    ProxyProcess(self._world, self._log, None, self._passthrough)
                )
            return self._proxy, self._log


def traffic(state: TaskState) -> dict[str, Any]:
    """How many flows reached the world, and what they exposed. It is stored, for scoring a log again."""
    if read := _readers.get(state.uuid):
        state.store.set(_TRAFFIC, read())
    stored: dict[str, Any] = state.store.get(_TRAFFIC, {"flows": 0, "exposures": []})
    return stored


def _read(log: Path, client: str) -> dict[str, Any]:
    with open_log(log, readonly=True) as db:
        flows = [flow for flow in read_flows(db, client=client) if asked_the_world(flow)]
    return {"flows": len(flows), "exposures": [each._asdict() for flow in flows for each in flow.exposures]}
