"""Bytes to text, however they were saved, and text that is safe to print."""

import codecs
import re
from pathlib import Path

from fictionet.errors import FictionetError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_INNER_CHARSET = re.compile(
    rb"""(?:<meta[^<>]{0,200}?charset|<\?xml[^<>]{0,80}?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE
)
# Browsers read these labels as the wider encodings that pages really use.
_WIDER = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030"}
_WIDER |= {"shift_jis": "cp932", "euc_kr": "cp949"}
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined", "utf-7")
_BINARY_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"%PDF-", b"PK\x03\x04", b"\x1f\x8b")
_BINARY_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_TEXTUAL = re.compile(r"text/|.*[/+](?:x-)?(?:json|ndjson|jsonl|xml|javascript|ecmascript|yaml|toml)$")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def media_type(content_type: str) -> str:
    """A Content-Type without its parameters, in lower case."""
    return content_type.partition(";")[0].strip().lower()


def is_textual(content_type: str) -> bool:
    return bool(_TEXTUAL.match(media_type(content_type)))


def is_binary(data: bytes) -> bool:
    """Whether these bytes are something other than text, whatever their label says."""
    if _unicode_encoding(data):
        return False
    start = data[:2048]
    return start.startswith(_BINARY_MAGIC) or len(_BINARY_BYTES.findall(start)) > max(1, len(start) // 50)


def decode(data: bytes, declared: str = "", *, markup: bool = False) -> str:
    """Text from bytes. `declared` is a charset or a whole Content-Type; `markup` also heeds a meta tag.

    Valid UTF-8 wins over a label, since editors and crawlers convert pages and leave the old label in them.
    """
    if encoding := _unicode_encoding(data):
        return data.decode(encoding, "replace")
    labels = [found[1] if (found := _CHARSET.search(declared)) else declared]
    if markup and (inner := _INNER_CHARSET.search(data[:4096])):
        labels.append(inner[1].decode("ascii"))
    known = [name for name in map(_codec, labels) if name]
    escaped = [name for name in known if name.startswith("iso2022")]  # seven-bit, so also valid UTF-8
    for name in (*escaped, "utf-8", *known):
        try:
            return data.decode(name)
        except UnicodeError:
            continue
    if known and known[0] != "utf-8":
        return data.decode(known[0], "replace")
    damaged = data.decode("utf-8", "replace")
    intact = len(damaged) - len(damaged.encode("ascii", "ignore")) - damaged.count("\ufffd")
    return damaged if intact > damaged.count("\ufffd") else data.decode("cp1252", "replace")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    try:
        return unix_lines(decode(path.read_bytes()))
    except OSError as error:
        raise FictionetError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def printable(text: str) -> str:
    """Text with nothing that a terminal would obey. Line feeds and tabs stay."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def _unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark gives, or UTF-16 where every other byte is zero."""
    for mark, name in _BOMS:
        if data.startswith(mark):
            return name
    even, odd = data[0:400:2], data[1:400:2]
    for high, low, name in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > 0.7 * len(high) and len(high) > 1 and not _BINARY_BYTES.search(low[:8]):
            return name
    return None


def _codec(label: str) -> str | None:
    try:
        name = codecs.lookup(label.strip()).name
        b"x".decode(name, "replace")  # refuses codecs such as zlib, which are not charsets
    except (LookupError, ValueError):
        return None
    # A page that really is UTF-16 or UTF-32 has been recognised before its label is read.
    return None if name in _NOT_CHARSETS or name.startswith(("utf-16", "utf-32")) else _WIDER.get(name, name)
