"""Committing to the log from the event loop, without ever making the loop wait."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from fictionet.log.writer import Entry, LogWriter

LARGE = 2**20  # Masking and hashing more than this is noticeable to other clients.

Batch = list[tuple[Entry, "asyncio.Future[None]"]]


class Commits:
    """The entries of one turn of the loop share a commit.

    That usually takes less time than handing it to a thread would, so the loop makes it. A thread takes
    over when another writer has the lock, or the bodies are large.
    """

    def __init__(self, writer: LogWriter) -> None:
        self._writer = writer
        self._queue: Batch = []
        self._busy = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="log")

    def commit(self, entry: Entry) -> "asyncio.Future[None]":
        """Done once the entry is in the log."""
        loop = asyncio.get_running_loop()
        done = loop.create_future()
        self._queue.append((entry, done))
        if not self._busy:
            self._busy = True
            loop.call_soon(self._write)
        return done

    def close(self) -> None:
        self._thread.shutdown()
        self._writer.close()

    def _write(self) -> None:
        batch, self._queue = self._queue, []
        entries = [entry for entry, _ in batch]
        try:
            if sum(map(_work, entries)) < LARGE and self._writer.write_now(entries):
                self._finish(batch, None)
            else:
                job = asyncio.get_running_loop().run_in_executor(self._thread, self._writer.write, entries)
                job.add_done_callback(lambda job: self._finish(batch, job.exception()))
        except Exception as error:
            self._finish(batch, error)

    def _finish(self, batch: Batch, failure: BaseException | None) -> None:
        for _, done in batch:
            if done.cancelled():
                continue
            if failure:
                done.set_exception(failure)
            else:
                done.set_result(None)
        self._busy = bool(self._queue)
        if self._busy:
            asyncio.get_running_loop().call_soon(self._write)


def _work(entry: Entry) -> int:
    """In bytes to hash. A request's body is also searched for credentials, which is far slower."""
    return 50 * len(entry.request.body if entry.request else b"") + len(
        entry.response.body if entry.response else b""
    )
