"""One search engine, over what a condition shows."""

from fictionet.world.search.hits import Hit, Hits
from fictionet.world.search.query import Query

__all__ = ["Hit", "Hits", "Query"]
