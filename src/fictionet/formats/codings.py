"""Undo transfer and content codings, within limits.

Captures often keep a header that no longer describes the stored bytes, so the bytes decide.
"""

import re
import zlib
from collections.abc import Callable

import brotli

from fictionet.formats.records import MAX_BODY, TOO_LARGE, BadRecord
from fictionet.messages import Headers

GZIP_MAGIC = b"\x1f\x8b\x08"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
MAX_CODINGS = 4
FRAMING = frozenset({"content-encoding", "content-length", "transfer-encoding"})

_DAMAGED = "its compressed body is damaged or cut off"
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LINE_END = re.compile(rb"\r?\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_FILES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"%PDF", b"wOF", b"\x00\x00\x01\x00")


def decoded(headers: Headers, body: bytes) -> tuple[Headers, bytes]:
    """A message without its codings, and without the headers that described them."""
    transfer = _codings(headers, "transfer-encoding")
    codings = _codings(headers, "content-encoding") + [name for name in transfer if name != "chunked"]
    if len(codings) > MAX_CODINGS:
        raise BadRecord(f"its body is compressed more than {MAX_CODINGS} times over")
    if len(body) > MAX_BODY:
        raise BadRecord(TOO_LARGE)
    if "chunked" in transfer:
        body = _unchunked(body)
    for name in reversed(codings):
        body = _decompressed(name, body) if body else body
    return without_framing(headers), body


def without_framing(headers: Headers) -> Headers:
    return tuple((name, value) for name, value in headers if name.lower() not in FRAMING)


def _codings(headers: Headers, wanted: str) -> list[str]:
    values = ",".join(value for name, value in headers if name.lower() == wanted)
    return [name for part in values.lower().split(",") if (name := part.strip()) not in ("", "identity")]


def _unchunked(body: bytes) -> bytes:
    """The chunks joined, or `body` itself if it was stored without them."""
    joined = bytearray()
    position = 0
    while size := _CHUNK_SIZE.match(body, position):
        length = int(size[1], 16)
        if length == 0:
            return bytes(joined)
        end = _LINE_END.match(body, size.end() + length) if length < len(body) else None
        if not end:
            break
        joined += body[size.end() : end.start()]
        position = end.end()
    if joined and position == len(body):
        return bytes(joined)  # only the closing chunk is absent
    if joined or (size and size[0].endswith(b"\r\n") and size.end() < len(body)):
        raise BadRecord("its chunked body is damaged or cut off")
    return body


def _decompressed(name: str, body: bytes) -> bytes:
    if name in ("gzip", "x-gzip"):
        return _members(body, GZIP_MAGIC, _gunzip)
    if name == "zstd":
        return _members(body, ZSTD_MAGIC, _unzstd)
    if name == "br":
        plain = _unbrotli(body)
    elif name == "deflate":
        plain = _inflate(body)
    else:
        plain = None
    if plain is not None:
        return plain
    # These codings have no signature, so only the look of the bytes tells "stored decoded" from "damaged".
    if body.startswith(_BINARY_FILES) or not _CONTROL.search(body, 0, 4096):
        return body
    raise BadRecord(_DAMAGED if name in ("br", "deflate") else "its body is in an unknown content encoding")


def _members(body: bytes, magic: bytes, read: Callable[[memoryview, bytearray], int]) -> bytes:
    """gzip and zstd allow several compressed members in a row."""
    if not body.startswith(magic):
        return body
    plain = bytearray()
    position = 0
    try:
        while body.startswith(magic, position):
            position += read(memoryview(body)[position:], plain)
    except (zlib.error, EOFError):
        raise BadRecord(_DAMAGED) from None
    return bytes(plain)


def _feed(
    data: memoryview, step: int, decode: Callable[[bytes], bytes], done: Callable[[], bool], plain: bytearray
) -> int:
    """Decode into `plain`, and return how much was fed. `step` bytes can grow to about 32 MiB at most."""
    for start in range(0, len(data), step):
        plain += decode(bytes(data[start : start + step]))
        if len(plain) > MAX_BODY:
            raise BadRecord(TOO_LARGE)
        if done():
            return min(start + step, len(data))
    raise EOFError


def _gunzip(data: memoryview, plain: bytearray, window: int = 16 + zlib.MAX_WBITS) -> int:
    decoder = zlib.decompressobj(window)
    return _feed(data, 16_384, decoder.decompress, lambda: decoder.eof, plain) - len(decoder.unused_data)


def _unzstd(data: memoryview, plain: bytearray) -> int:
    import zstandard  # seldom needed, and every command that opens a world loads this module

    decoder = zstandard.ZstdDecompressor(max_window_size=MAX_BODY).decompressobj()
    try:
        return _feed(data, 1024, decoder.decompress, lambda: decoder.eof, plain) - len(decoder.unused_data)
    except zstandard.ZstdError:
        raise BadRecord(_DAMAGED) from None


def _inflate(body: bytes) -> bytes | None:
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):  # servers send both wrapped and bare streams
        plain = bytearray()
        try:
            if _gunzip(memoryview(body), plain, window) == len(body) or window > 0:
                return bytes(plain)
        except (zlib.error, EOFError):
            continue
    return None


def _unbrotli(body: bytes) -> bytes | None:
    decoder = brotli.Decompressor()
    plain = bytearray()
    try:
        used = _feed(memoryview(body), 16, decoder.process, decoder.is_finished, plain)
    except (brotli.error, EOFError):
        return None
    return bytes(plain) if used == len(body) else None
