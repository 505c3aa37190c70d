"""Which captured exchanges stand for something on the web."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fictionet.authoring.importing.model_apis import is_model_call
from fictionet.authoring.importing.ranges import Ranges
from fictionet.formats.records import BadRecord, Warn
from fictionet.messages import Exchange


def usable(exchanges: Iterable[Exchange], warn: Warn) -> Iterator[Exchange]:
    """Each with a whole response, as a client with an empty cache would have got it."""
    ranges = Ranges(warn)
    for exchange in exchanges:
        try:
            _check(exchange)
            whole = ranges.add(exchange) if exchange.response.status == 206 else exchange
        except BadRecord as reason:
            warn(f"{exchange.request.url}: {reason}")
            continue
        if whole and whole.response.status == 304:  # browsers save the cached body with it
            yield replace(whole, response=replace(whole.response, status=200))
        elif whole:
            yield whole
    ranges.finish()


def _check(exchange: Exchange) -> None:
    request, response = exchange.request, exchange.response
    if is_model_call(request):
        raise BadRecord("a call to a model API")
    if request.method == "CONNECT" or response.status < 200:
        raise BadRecord("a tunnel or WebSocket")
    if not request.method.isalpha() or response.status > 599:
        raise BadRecord("not valid HTTP")
    if request.method == "HEAD":
        raise BadRecord("a HEAD request, so it has no body")
    if response.status == 304 and not response.body:
        raise BadRecord('a "304 Not Modified" with no body')
    if response.status == 407:
        raise BadRecord("a proxy's own reply")
