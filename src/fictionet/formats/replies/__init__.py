"""Recorded replies of search and reader services, as quotes from the pages that they list.

Served again as it was, a reply would answer one query only, and in the service's variant instead of each
page's. As pages, its text reaches every query and route.
"""

from collections.abc import Iterator

from fictionet.formats.replies import apis, engines
from fictionet.formats.replies.quotes import Quote
from fictionet.messages import Exchange

__all__ = ["Quote", "is_reply", "quotes"]


def is_reply(exchange: Exchange) -> bool:
    return apis.is_reply(exchange) or engines.is_reply(exchange)


def quotes(exchange: Exchange) -> Iterator[Quote]:
    if exchange.response.status == 200:
        yield from apis.quotes(exchange) if apis.is_reply(exchange) else engines.quotes(exchange)
