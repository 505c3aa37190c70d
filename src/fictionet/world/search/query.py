"""What is being searched for. Any text is a valid query."""

import contextlib
import re
from dataclasses import dataclass, field
from datetime import date

from fictionet.world.patterns import Pattern
from fictionet.world.search import terms

MAX_QUERY_CHARACTERS = 2000
MAX_TERMS = 64

_PART = re.compile(r'(?<!\S)(-?)(?:(site|intitle|after|before):)?(?:"([^"]*)"|(\S+))', re.IGNORECASE)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))


@dataclass(frozen=True)
class Query:
    """`text` may hold "phrases", -words, site:, -site:, intitle:, after: and before:."""

    text: str
    limit: int = 10
    offset: int = 0
    host: str | None = None  # exactly this host
    include: tuple[str, ...] = ()  # domains, or patterns
    exclude: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    titles_only: bool = False


Phrase = tuple[str, ...]


@dataclass
class Wanted:
    """A query, understood."""

    terms: list[str] = field(default_factory=list)  # a page needs any one
    phrases: list[Phrase] = field(default_factory=list)  # and all of these
    in_title: list[Phrase] = field(default_factory=list)
    without: list[Phrase] = field(default_factory=list)
    sites: list[list[Pattern]] = field(default_factory=list)  # a page matches one pattern of each list
    not_sites: list[Pattern] = field(default_factory=list)
    since: date | None = None
    until: date | None = None
    host: str | None = None
    titles_only: bool = False
    whole: str = ""  # all its words, for telling a page whose title it is
    lists_site: bool = False  # site: and nothing else


def understand(query: Query) -> Wanted:
    wanted = Wanted(since=query.since, until=query.until, host=query.host, titles_only=query.titles_only)
    text = query.text[:MAX_QUERY_CHARACTERS].encode(errors="replace").decode().translate(_QUOTES)
    sought: list[str] = []
    sites: list[Pattern] = []
    for minus, operator, quoted, bare in _PART.findall(_spaced(text)):
        value, operator = quoted or bare, operator.lower()
        if operator == "site":
            (wanted.not_sites if minus else sites).extend(_patterns((value,)))
        elif operator == "after" and (day := _day(value)):
            wanted.since = max(day, wanted.since or day)
        elif operator == "before" and (day := _day(value)):
            wanted.until = min(day, wanted.until or day)
        elif not (phrase := tuple(terms.of(value))):
            continue
        elif minus and not re.match(r"[\d.-]", bare):  # -40 is a number, and --force is a flag
            wanted.without.append(phrase)
        else:
            sought.append(value)
            if operator == "intitle" or quoted:
                (wanted.in_title if operator else wanted.phrases).append(phrase)
    required = [term for phrase in (*wanted.phrases, *wanted.in_title) for term in phrase]
    wanted.terms = list(dict.fromkeys(terms.keywords(" ".join(sought)) or required))[:MAX_TERMS]
    wanted.whole = terms.joined(terms.of(" ".join(sought)))
    wanted.sites = [group for group in (sites, _patterns(query.include)) if group]
    wanted.not_sites += _patterns(query.exclude)
    wanted.lists_site = bool(sites) and not sought
    return wanted


def _spaced(text: str) -> str:
    """Brackets only group, and a phrase stands alone whatever touches it."""
    text = re.sub(r'([:-]?)("[^"]*")', lambda found: f"{found[1] or ' '}{found[2]} ", text)
    text = re.sub(r"(?i)\b(site:) +(?=\S+\.\w)", r"\1", text)  # as models often write it
    return re.sub(r"(?<!\S)\(+|\)+(?!\S)", " ", text)


def _patterns(sites: tuple[str, ...]) -> list[Pattern]:
    """A site is a domain with its subdomains, and perhaps the start of a path."""
    patterns = []
    for site in sites[:200]:
        host, _, path = re.sub(r"^\w+://", "", site.strip()[:300]).partition("/")
        host = host.lower().removeprefix("*").removeprefix(".").removeprefix("www.")
        try:
            patterns.append(Pattern(f"{host}/{path}*" if path else host))
        except ValueError:
            patterns.append(Pattern("nowhere.invalid"))
    return patterns


def _day(text: str) -> date | None:
    with contextlib.suppress(ValueError):
        return date.fromisoformat(f"{text}-01-01" if len(text) == 4 else text.replace("/", "-"))
    return None
