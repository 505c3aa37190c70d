"""Which of the world's records answers an address."""

from collections.abc import Callable, Iterator

from fictionet.world import address
from fictionet.world.address import Address, without_ending
from fictionet.world.records import Origin, Record
from fictionet.world.store import Store

MAX_REDIRECTS = 20
MAX_PARAMETERS = 50  # those tried when only some of a query may belong to the page


class Lookup:
    def __init__(self, store: Store, visible: Callable[[Record], bool]) -> None:
        self._store, self._visible = store, visible

    def find(self, asked: Address, request: str = "") -> Record | None:
        """The best record, passing over any redirect that would lead back here."""
        for record in self._candidates(asked, request):
            if record.form != "redirect" or request or not self._leads_back(record, asked):
                return record
        return None

    def is_current(self, record: Record) -> bool:
        """Whether search and listings show this record: it is what its own address serves, once."""
        own = Address(record.scheme or "https", record.host, record.path, record.query)
        if not (found := self.find(own)) or found.id != record.id:
            return False
        twin = self.find(own._replace(scheme="https")) if own.scheme == "http" else None
        return not (twin and twin.listed and twin.id != record.id and twin.address == record.address)

    def _candidates(self, asked: Address, request: str) -> list[Record]:
        where = "WHERE folded = ? AND query IN (?, '') AND request = ?"
        records = [
            record
            for record in self._store.records(where, (asked.folded, asked.query, request))
            if (record.query == asked.query or _ignores_queries(record)) and self._visible(record)
        ]
        if "&" in asked.query and not request and not any(record.query for record in records):
            records += filter(self._visible, self._with_part_of_query(asked))
        if len(records) < 2:
            return records
        # An excerpt is the last resort, but says more than a refusal that was captured in its page's place.
        excerpted = any(record.origin == Origin.EXCERPT for record in records)
        return sorted(records, key=lambda record: _preference(record, asked, excerpted))

    def _with_part_of_query(self, asked: Address) -> Iterator[Record]:
        """An authored /item?id=7 also answers /item?id=7&lang=en."""
        pairs = asked.query.split("&")[:MAX_PARAMETERS]
        where = "WHERE folded = ? AND query BETWEEN ? AND ? AND origin < ?"
        for first in pairs:
            for record in self._store.records(where, (asked.folded, first, f"{first}&\x7f", Origin.CAPTURE)):
                if set(record.query.split("&")).issubset(pairs):
                    yield record

    def _leads_back(self, record: Record, start: Address) -> bool:
        for _ in range(MAX_REDIRECTS):
            if (here := address.parse(record.location)) == start:
                return True
            onward = (each for each in self._candidates(here, "") if not _points_at(each, here))
            if not (following := next(onward, None)) or following.form != "redirect":
                return False
            record = following
        return False


def _ignores_queries(record: Record) -> bool:
    return record.origin < Origin.CAPTURE or record.form == "article"


def _points_at(record: Record, place: Address) -> bool:
    return record.form == "redirect" and address.parse(record.location) == place


def _preference(record: Record, asked: Address, excerpted: bool) -> tuple[object, ...]:
    authored = record.origin < Origin.CAPTURE
    same_path = asked.path == record.path or (authored and _is_same_file(asked.path, record.path))
    exact = same_path and record.host == asked.host and record.scheme in ("", asked.scheme)
    return (
        excerpted and record.status >= 400,
        record.origin == Origin.EXCERPT,
        -len(record.query),
        not (exact and authored),
        record.origin != Origin.VARIANT_FILE,  # or a capture that it replaces would live on at `www`
        not exact,
        record.origin,
        record.path != asked.path,
        -record.quality,
        record.url,
        record.file,
        record.id,
    )


def _is_same_file(asked: str, own: str) -> bool:
    return without_ending(asked) == without_ending(own)
