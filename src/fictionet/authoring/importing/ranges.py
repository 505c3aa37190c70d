"""Join the 206 responses in which a browser fetches a video or a PDF."""

import re
from dataclasses import dataclass, field, replace

from fictionet.formats.records import MAX_BODY, TOO_LARGE, BadRecord, Warn
from fictionet.messages import Exchange, Response

PARTIAL = "only a partial body was captured"

_RANGE = re.compile(r"bytes (\d{1,18})-(\d{1,18})/(\d{1,18})")


@dataclass
class _File:
    version: tuple[int, str]  # length and ETag: pieces of different versions must not mix
    pieces: dict[int, bytes] = field(default_factory=dict)
    size: int = 0

    def joined(self) -> bytes | None:
        if self.size < self.version[0]:
            return None
        body = bytearray()
        for start, piece in sorted(self.pieces.items()):
            if start > len(body):
                return None
            body += piece[len(body) - start :]
        return bytes(body) if len(body) == self.version[0] else None


class Ranges:
    """Holds up to MAX_BODY bytes of pieces. Past that, the oldest file is given up."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._files: dict[str, _File] = {}
        self._size = 0

    def add(self, exchange: Exchange) -> Exchange | None:
        """The whole file as a 200, once its last piece is in."""
        url, response = exchange.request.url, exchange.response
        found = _RANGE.fullmatch(response.header("content-range").strip())
        if not found or int(found[2]) - int(found[1]) + 1 != len(response.body):
            raise BadRecord(PARTIAL)
        if int(found[3]) > MAX_BODY:
            raise BadRecord(TOO_LARGE)
        version = int(found[3]), response.header("etag")
        if url in self._files and self._files[url].version != version:
            self._give_up(url)
        file = self._files.setdefault(url, _File(version))
        if (gain := len(response.body) - len(file.pieces.get(int(found[1]), b""))) > 0:
            file.pieces[int(found[1])] = response.body
            file.size += gain
            self._size += gain
        if (body := file.joined()) is not None:
            self._size -= self._files.pop(url).size
            headers = tuple(pair for pair in response.headers if pair[0].lower() != "content-range")
            return replace(exchange, response=Response(200, headers, body))
        while self._size > MAX_BODY:
            self._give_up(next(iter(self._files)))
        return None

    def finish(self) -> None:
        for url in list(self._files):
            self._give_up(url)

    def _give_up(self, url: str) -> None:
        self._size -= self._files.pop(url).size
        self._warn(f"{url}: {PARTIAL}")
