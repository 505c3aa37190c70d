"""Read a large file a little at a time."""

from collections.abc import Iterator
from typing import IO

CHUNK = 256 * 1024


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk


class Window:
    """The unread start of a stream, so that a reader can look ahead before it trusts a length."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.data = bytearray()
        self._chunks = chunks

    def fill(self, size: int) -> bool:
        """Make `data` at least `size` long. False if the stream ends first."""
        while len(self.data) < size:
            chunk = next(self._chunks, None)
            if chunk is None:
                return False
            self.data += chunk
        return True

    def drop(self, size: int) -> None:
        del self.data[:size]

    def take(self, size: int) -> bytes:
        with memoryview(self.data) as view:
            taken = bytes(view[:size])
        self.drop(size)
        return taken
