"""The program that `ProxyProcess` runs.

It reads one JSON order per line and writes one reply per line, each with the order's `id`. The first order
holds the settings. It stops when its input closes, which also happens when its parent is killed.
"""

import asyncio
import gc
import json
import os
import shutil
import sys
from contextlib import suppress
from typing import Any

import fictionet.proxy.lean  # noqa: F401
from fictionet.errors import FictionetError
from fictionet.proxy.clients import Entrance
from fictionet.proxy.embedded import Listener, bind, embedded
from fictionet.proxy.settings import Settings
from fictionet.proxy.suite import Suite

Message = dict[str, Any]


class Child:
    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(1), "wb", buffering=0)
        os.dup2(2, 1)  # A stray `print` must not pass for a reply.
        self._listeners: dict[str, Listener] = {}

    async def run(self) -> None:
        orders = asyncio.StreamReader(limit=2**24)
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(orders), sys.stdin
        )
        if not (line := await orders.readline()):
            return
        start = json.loads(line)
        try:
            async with embedded(Settings(**start["settings"])) as suite:
                self._reply(start, world_hash=suite.world.hash, ca_file=str(suite.authority.ca_file))
                async with asyncio.TaskGroup() as tasks:
                    async for line in orders:
                        tasks.create_task(self._obey(suite, json.loads(line)))
                await asyncio.gather(*(listener.close() for listener in self._listeners.values()))
        except (FictionetError, OSError) as error:
            self._reply(start, error=str(error))
        finally:
            if start["remove_certs"]:
                shutil.rmtree(start["settings"]["certs"], ignore_errors=True)

    async def _obey(self, suite: Suite, order: Message) -> None:
        try:
            if "close" in order:
                if listener := self._listeners.pop(order["close"], None):
                    await listener.close()
                self._reply(order)
            else:
                listener = await self._open(suite, **order["open"])
                self._reply(order, port=listener.port, client=listener.entrance.default.name)
        except (FictionetError, OSError) as error:
            self._reply(order, error=str(error))

    async def _open(self, suite: Suite, **settings: Any) -> Listener:
        entrance = Entrance(suite.world, **settings)
        listener = Listener(suite, entrance, bind("127.0.0.1", 0))
        await listener.start()
        self._listeners[entrance.default.name] = listener
        return listener

    def _reply(self, order: Message, **values: object) -> None:
        with suppress(BrokenPipeError):
            self._replies.write(json.dumps({"id": order["id"], **values}).encode() + b"\n")


if __name__ == "__main__":
    asyncio.run(Child().run())
    gc.freeze()  # The parent is waiting, so spare it a last collection.
