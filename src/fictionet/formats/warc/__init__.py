"""WARC files: what crawlers write, and how a world keeps its captures."""

from fictionet.formats.warc.reader import read, read_streams
from fictionet.formats.warc.writer import write

__all__ = ["read", "read_streams", "write"]
