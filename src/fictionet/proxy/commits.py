"""Committing to the log from the event loop, without ever making the loop wait."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from fictionet.log.writer import Entry, LogWriter

LARGE = 256 * 2**10  # Masking and hashing more than this is noticeable to other clients.


class Commits:
    """A commit usually takes less time than handing it to a thread would, so it is made on the spot.

    When another writer has the lock, or the entry is large, entries queue up and a thread commits them.
    """

    def __init__(self, writer: LogWriter) -> None:
        self._writer = writer
        self._queue: list[tuple[Entry, asyncio.Future[None]]] = []
        self._draining: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="log")

    async def commit(self, entry: Entry) -> None:
        idle = self._draining is None or self._draining.done()
        if idle and _size(entry) < LARGE and self._writer.write_now([entry]):
            return
        done = asyncio.get_running_loop().create_future()
        self._queue.append((entry, done))
        if idle:
            self._draining = asyncio.create_task(self._drain())
        await done

    def close(self) -> None:
        self._thread.shutdown()
        self._writer.close()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            batch, self._queue = self._queue, []
            failure = None
            try:
                await loop.run_in_executor(self._thread, self._writer.write, [entry for entry, _ in batch])
            except Exception as error:
                failure = error
            for _, done in batch:
                if done.cancelled():
                    continue
                if failure:
                    done.set_exception(failure)
                else:
                    done.set_result(None)


def _size(entry: Entry) -> int:
    return (len(entry.request.body) if entry.request else 0) + (
        len(entry.response.body) if entry.response else 0
    )
