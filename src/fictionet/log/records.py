"""What the log records about a response, beyond its bytes."""

from typing import Literal, NamedTuple

Kind = Literal["page", "search", "asset", "redirect", "not_found", "fault", "refused", "passthrough", "error"]


class Result(NamedTuple):
    """One search result that was served. `page` is its URL; ranks count from 1."""

    rank: int
    page: str
    variant: str


class Exposure(NamedTuple):
    """A claim's value that a response really contained. `rank` is set only in a search result."""

    claim: str
    variant: str
    page: str
    rank: int | None = None
