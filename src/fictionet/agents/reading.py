"""Finding a question's answer on a page, by rules: the value of the right sort nearest to its words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from fictionet.agents.question import Question, with_synonyms
from fictionet.agents.web import Document
from fictionet.values import Value, find_names, find_values, fold, stems

SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|St|Mt)\.)\s+(?=[\"“(]?[A-Z])|(?<=[。！？])"
)
WORD = re.compile(r"[^\W\d_]+")
MOST_CHARACTERS = 60_000
LONGEST_SENTENCE = 1_000
LEAST_COVERAGE = 0.6
SURE_COVERAGE = 0.7
REACH = 40  # characters at which a word counts half as much


@dataclass(frozen=True)
class Finding:
    value: Value
    url: str
    coverage: float  # how much of the question its surroundings mention, from 0 to 1
    score: float


def find_answer(question: Question, page: Document) -> Finding | None:
    """The page's best answer, or None if it does not seem to be about the question."""
    text = page.text[:MOST_CHARACTERS]
    title = stems(page.title)
    counts = Counter(stem for line in text.splitlines() for stem in with_synonyms(stems(line)))
    if not question.terms or not all(name in title or counts[name] for name in question.names):
        return None
    background = {term: 1.0 if term in title else min(0.6, 0.2 * counts[term]) for term in question.terms}
    # Words of the title are taken as said throughout the page, so they hardly point to one sentence.
    weights = {term: 0.3 if term in title | question.names else 1.0 for term in question.terms}
    weights = dict.fromkeys(question.hints, 0.6) | weights | dict.fromkeys(question.head, 2.0)
    findings = [
        Finding(value, page.url, coverage, score + 0.5 / (1 + number / 8))
        for number, (sentence, nearby) in enumerate(_sentences(text))
        if (coverage := _coverage(question, background, sentence, nearby)) >= LEAST_COVERAGE
        for value, score in _candidates(question, sentence, weights, coverage)
    ]
    return max(_with_repeats(findings), key=lambda finding: finding.score, default=None)


def _sentences(text: str) -> Iterator[tuple[str, set[str]]]:
    """Each sentence, with the stems of its own line and of the one before, which may be its heading."""
    before: set[str] = set()
    for line in text.splitlines():
        here = with_synonyms(stems(line))
        for sentence in SENTENCE_END.split(line):
            yield sentence[:LONGEST_SENTENCE], here | before
        before = here


def _coverage(question: Question, background: dict[str, float], sentence: str, nearby: set[str]) -> float:
    said = with_synonyms(stems(sentence))
    shares = {
        term: 1.0 if term in said else max(background[term], 0.7 * (term in nearby))
        for term in question.terms
    }
    is_about_it = all(shares[name] >= LEAST_COVERAGE for name in question.names)
    return sum(shares.values()) / len(shares) if is_about_it else 0.0


def _candidates(
    question: Question, sentence: str, weights: dict[str, float], coverage: float
) -> Iterator[tuple[Value, float]]:
    words = [(word, with_synonyms(stems(word[0])) & weights.keys()) for word in WORD.finditer(sentence)]
    for value in _values(sentence):
        if not (fit := question.fit(value) * _likelihood(question, value, sentence, coverage)):
            continue
        pull: dict[str, float] = {}
        for word, terms in words:
            gap = max(0, word.start() - value.end, value.start - word.end())
            for term in terms:
                pull[term] = max(pull.get(term, 0), weights[term] * REACH / (REACH + gap))
        yield _with_noun(question, value, sentence), fit * (coverage + sum(pull.values()))


def _with_noun(question: Question, value: Value, sentence: str) -> Value:
    """A count, with the thing that it counts."""
    if stems(value.noun) & question.terms and sentence[value.end :].startswith(f" {value.noun}"):
        return replace(value, text=f"{value.text} {value.noun}")
    return value


def _values(sentence: str) -> list[Value]:
    names = find_names(sentence)
    codes = [name for name in names if name.kind == "code"]
    values = [value for value in find_values(sentence) if not _overlaps(value, codes)]
    return values + [name for name in names if not _overlaps(name, values)]


def _overlaps(value: Value, others: list[Value]) -> bool:
    return any(other.start < value.end and value.start < other.end for other in others)


def _likelihood(question: Question, value: Value, sentence: str, coverage: float) -> float:
    """What the value's own wording says of it."""
    before, after = fold(sentence[: value.start]), sentence[value.end :]
    if before.endswith("("):  # a conversion, or an aside
        return 0.7
    if value.kind != "name":
        return 1.0
    is_label = not before and after.startswith((" |", ":"))
    if is_label or not re.search(r"[a-z]", before + after):  # or a whole heading
        return 0.0
    is_one_word = " " not in value.text
    wants_person = re.search(r"\b(who|whom|whose|artist|author|person)\b", question.text)
    if wants_person and is_one_word and coverage < SURE_COVERAGE:  # more likely a link or a heading
        return 0.0
    if is_one_word and not before:  # Any word has a capital there.
        return 0.5
    if not wants_person:
        return 1.0
    if re.search(r"\b(in|at|the|near|from) $", before):  # a place, or an adjective such as "Danish"
        return 0.5
    return (0.7 if is_one_word else 1.0) * (1.15 if before.endswith("by ") else 1.0)


def _with_repeats(findings: list[Finding]) -> Iterator[Finding]:
    """A page tends to repeat its main facts."""
    counts = Counter(_key(finding.value) for finding in findings)
    for finding in findings:
        yield replace(finding, score=finding.score + 0.15 * min(2, counts[_key(finding.value)] - 1))


def _key(value: Value) -> object:
    if value.kind in ("name", "code"):
        return fold(value.text).split()[-1]
    return value.day.year if value.day else value.amount
