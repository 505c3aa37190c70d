"""One client's connection to the embedded proxy."""

import asyncio

from mitmproxy import ctx
from mitmproxy.connection import ConnectionState
from mitmproxy.proxy import commands, mode_specs
from mitmproxy.proxy.layers.modes import HttpProxy
from mitmproxy.proxy.mode_servers import ProxyConnectionHandler

_REGULAR = mode_specs.ProxyMode.parse("regular")


def cut(handler: ProxyConnectionHandler) -> None:
    """End a client's connection now, whatever it is doing."""
    handler.client.state = ConnectionState.CLOSED
    if io := handler.transports.get(handler.client):
        if isinstance(io.writer, asyncio.StreamWriter):
            io.writer.transport.abort()
        if io.handler:  # A client that has stopped sending, but might still read, is not woken by the abort.
            io.handler.cancel("proxy closed")


class Connection(ProxyConnectionHandler):
    """mitmproxy's handler, which can also be waited for."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(ctx.master, reader, writer, ctx.options, _REGULAR)
        self.layer = HttpProxy(self.layer.context)
        self._hooks: set[asyncio.Task[object] | None] = set()

    async def run(self) -> None:
        """Serve the client until it leaves and the last of its flows is logged."""
        await self.handle_client()
        await asyncio.sleep(0)  # A hook that the closing set off may not have started yet.
        while self._hooks:
            await asyncio.wait([task for task in self._hooks if task])

    async def hook_task(self, hook: commands.StartHook) -> None:
        task = asyncio.current_task()
        self._hooks.add(task)
        try:
            await super().hook_task(hook)
        finally:
            self._hooks.discard(task)
