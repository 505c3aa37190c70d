"""WARC files: what crawlers write, and how a world keeps its captures."""

from fictionet.formats.warc.reader import Revisits, read, read_stream
from fictionet.formats.warc.writer import encode, write

__all__ = ["Revisits", "encode", "read", "read_stream", "write"]
