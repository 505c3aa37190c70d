"""HAR files: what browsers' developer tools save."""

from fictionet.formats.har.reader import read
from fictionet.formats.har.writer import write

__all__ = ["read", "write"]
