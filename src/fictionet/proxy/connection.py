"""A client's connection: mitmproxy's handler, made cheaper, and ending it on demand.

These lean on mitmproxy's insides. The tests run them on every version that we support.
"""

import asyncio
import inspect
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mitmproxy import addonmanager, ctx, exceptions, flow, http
from mitmproxy.connection import ConnectionState
from mitmproxy.proxy import commands, events, mode_specs
from mitmproxy.proxy.layers.modes import HttpProxy
from mitmproxy.proxy.mode_servers import ProxyConnectionHandler

logger = logging.getLogger(__name__)

_ENOUGH = 2**16  # Beyond this, copying costs more than a second call.
_REGULAR = mode_specs.ProxyMode.parse("regular")


def cut(handler: ProxyConnectionHandler) -> None:
    """End a client's connection now, whatever it is doing."""
    handler.client.state = ConnectionState.CLOSED
    if io := handler.transports.get(handler.client):
        if isinstance(io.writer, asyncio.StreamWriter):
            io.writer.transport.abort()
        if io.handler:  # A client that has stopped sending, but might still read, is not woken by the abort.
            io.handler.cancel("proxy closed")


def skip_type_checks() -> None:
    """mitmproxy checks the types in every message, to help authors of addons. `python -O` skips that too."""
    http.MessageData.__post_init__ = lambda _: None  # type: ignore[method-assign]


def join_writes(handler: ProxyConnectionHandler) -> None:
    """Send a response's head and body in one system call. Each call wakes the client, which is dear."""
    layer: Any = handler.layer
    handle_event = layer.handle_event
    layer.handle_event = lambda event: _joined(handle_event(event))


def _joined(orders: Iterable[commands.Command]) -> Iterator[commands.Command]:
    held: commands.SendData | None = None
    for order in orders:
        if not isinstance(order, commands.SendData):
            yield from (held, order) if held else (order,)
            held = None
        elif held and held.connection is order.connection and len(held.data) < _ENOUGH:
            held.data += order.data
        else:
            if held:
                yield held
            held = order
    if held:
        yield held


class Hooks(dict[str, tuple[list[Callable[[Any], Any]], bool]]):
    """For each hook, the addons' methods and whether any is a coroutine.

    mitmproxy looks through every addon at every hook. This remembers, so the addons must not change.
    """

    def __missing__(self, name: str) -> tuple[list[Callable[[Any], Any]], bool]:
        found = (getattr(addon, name, None) for addon in addonmanager.traverse(ctx.master.addons.chain))
        methods = [method for method in found if callable(method)]
        self[name] = methods, any(map(inspect.iscoroutinefunction, methods))
        return self[name]

    async def run(self, name: str, data: object) -> None:
        for method in self[name][0]:
            try:
                if (result := method(data)) is not None and inspect.isawaitable(result):
                    await result
            except exceptions.AddonHalt:
                return
            except Exception:
                logger.exception("Addon error")

    async def handle_lifecycle(self, hook: commands.StartHook) -> None:
        """What the addon manager's method of this name does."""
        (data,) = hook.args()
        await self.run(hook.name, data)
        if isinstance(data, flow.Flow):
            await self.run("update", [data])


class Connection(ProxyConnectionHandler):
    """The handler of the embedded proxy. mitmproxy's own starts a task for each hook."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, options: Any, hooks: Hooks
    ) -> None:
        inherited: Any = super()  # It has no annotations.
        inherited.__init__(ctx.master, reader, writer, options, _REGULAR)
        layer: Any = HttpProxy(self.layer.context)
        self._handle_event = layer.handle_event
        layer.handle_event = self._with_plain_hooks
        self.layer = layer
        join_writes(self)
        self._hooks = hooks
        self._unfinished = 0
        self._finished = asyncio.Event()

    async def run(self) -> None:
        """Serve the client until it leaves and the last of its flows is logged."""
        await self.handle_client()
        while self._unfinished:
            self._finished.clear()
            await self._finished.wait()

    def _with_plain_hooks(self, event: events.Event) -> Iterator[commands.Command]:
        """The layers' commands, except that a hook with nothing to await is run here and now."""
        waiting = deque([event])
        while waiting:
            for order in self._handle_event(waiting.popleft()):
                if not isinstance(order, commands.StartHook):
                    yield order
                    continue
                methods, awaits = self._hooks[order.name]
                if awaits:
                    self._unfinished += 1
                    yield order
                    continue
                for method in methods:
                    with addonmanager.safecall():
                        method(*order.args())
                if order.blocking:
                    waiting.append(events.HookCompleted(order))

    async def hook_task(self, hook: commands.StartHook) -> None:
        try:
            await super().hook_task(hook)
        finally:
            self._unfinished -= 1
            self._finished.set()

    async def handle_hook(self, hook: commands.StartHook) -> None:
        with self.timeout_watchdog.disarm():
            await self._hooks.run(hook.name, *hook.args())
