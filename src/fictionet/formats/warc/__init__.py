"""WARC files: what crawlers write, and how a world keeps its captures."""

from fictionet.formats.warc.reader import read, read_streams
from fictionet.formats.warc.writer import encode, write

__all__ = ["encode", "read", "read_streams", "write"]
