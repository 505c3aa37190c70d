"""What an English question is about, and what sort of value would answer it."""

import re
from dataclasses import dataclass

from fictionet.values import Value, find_names, fold, stems

MEASURES = "length duration mass area volume speed temperature data percent money number"

# The first match decides. Each row has the question's words, the sorts that answer it (the best first),
# and words that tend to stand near such an answer.
FORMS = (
    (r"how (tall|high)|height|elevation|altitude", "length", "tall height high stand rise elevation summit"),
    (r"how deep|depth", "length", "deep deepest depth"),
    (r"how wide|width|diameter", "length", "wide width across diameter"),
    (r"how far|distance", "length", "far distance away"),
    (r"how long (is|was) (?!.*(ed|kept|held|valid)\b)|length", "length duration", "long length distance run"),
    (r"how (long|often|soon|quickly|frequently|old)", "duration time weekday", "every within last take"),
    (r"how fast|speed", "speed duration", "speed fast"),
    (r"how heavy|weigh|\bmass\b", "mass", "weigh weight mass heavy"),
    (r"how (hot|cold|warm)|temperature|(boiling|melting) point", "temperature", "temperature"),
    (r"how (big|large)|\bsize\b|\barea\b", "area data volume length number", "size area cover"),
    (r"how many|population|number of", f"number {MEASURES}", "total"),
    (r"how much|\b(cost|price|budget)\b", f"money {MEASURES}", "cost price"),
    (r"percent|what (share|proportion)", "percent", ""),
    (r"(what|which) year", "year date", ""),
    (r"weekday|day of the week", "weekday", ""),
    (r"(what|which) day", "weekday date", ""),
    (r"(what|which) time", "time", ""),
    (r"^when\b|\bdate\b", "date year time weekday duration", ""),
    (r"\bwho(m|se)?\b", "name code", ""),
    (r"\b(version|release)\b", "code number", ""),
    (r"\b(port|number|code|id)\b", "number code year", ""),
    (r"^where\b|\b(called|named?|which)\b", "name code", "called named"),
    (r"", f"{MEASURES} name code date year time weekday", ""),
)
QUESTION_WORDS = re.compile(r"\bhow \w+|\b(what|which) (year|date|day|weekday|time)\b|\b(called|name)\b")
LIGHT_VERBS = stems("come came get got go went use take took")
# A page may tell of one event in any of these words.
SYNONYMS = [
    stems(group)
    for group in (
        "invent inventor create creator devise develop made make maker",
        "design designer architect",
        "write wrote written writer author",
        "build built construct complete finish",
        "found founder establish",
        "discover discovery discoverer found",
        "open inaugurate",
        "publish publication release issue appear",
        "close closure shut",
        "keep kept retain retention",
        "own owner",
        "breed bred breeder raise",
        "born birth",
        "die death",
    )
]


@dataclass(frozen=True)
class Question:
    terms: frozenset[str]  # stems
    names: frozenset[str]  # those of them that are in proper names
    head: frozenset[str]  # the one that names the kind of answer, as in "which village"
    sorts: tuple[str, ...]
    hints: frozenset[str]
    text: str  # folded

    def fit(self, value: Value) -> float:
        """How well a value's sort suits the question: 0 not at all, 1 fully."""
        sort = "year" if value.is_year else value.dimension or value.kind
        is_given = re.search(rf"(?<!\w){re.escape(fold(value.text))}(?!\w)", self.text)
        if is_given or value.ordinal or (value.kind == "name" and stems(value.text) & self.names):
            return 0.0
        if "number" in self.sorts and stems(value.noun) & (self.terms - self.names):
            return 1.5  # It counts the very thing that is asked about.
        if sort in self.sorts:
            return 1.0 if sort == self.sorts[0] else 0.8
        return 0.5 if sort == "year" and "number" in self.sorts else 0.0


def read_question(text: str) -> Question:
    folded = fold(text).strip()
    _, sorts, hints = next(form for form in FORMS if re.search(form[0], folded))
    terms = stems(QUESTION_WORDS.sub(" ", folded)) - LIGHT_VERBS
    head = stems(found[1]) if (found := re.search(r"\b(?:which|what) (\w+)", folded)) else set()
    names = {stem for name in find_names(text) if name.start for stem in stems(name.text)}
    return Question(
        frozenset(terms),
        frozenset(names & terms),
        frozenset(head & terms),
        tuple(sorts.split()),
        frozenset(stems(hints)),
        folded,
    )


def with_synonyms(words: set[str]) -> set[str]:
    return words.union(*(group for group in SYNONYMS if group & words))
