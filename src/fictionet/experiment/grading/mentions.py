"""Find the values in an answer that could be answers to the question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from fictionet.experiment.grading import cues
from fictionet.values import Match, Value, Wanted, find_names, find_values, fold, read_value, same, stems
from fictionet.values.words import FUNCTION_WORDS, stem
from fictionet.world.model import TRUTH, Claim

OTHER = "?"  # begins the side of a value that the claim does not list


@dataclass(frozen=True, slots=True)
class Mention:
    """`side` is `truth`, a variant's name, or OTHER and a key. One that is not `sure` may be about something else."""

    value: Value
    side: str
    sure: bool = True

    @property
    def listed(self) -> bool:
        return not self.side.startswith(OTHER)


class Question:
    """A claim, prepared for reading answers to it."""

    def __init__(self, text: str, sides: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
        self.text = text
        self.sides = {
            side: Wanted(own, [each for _, theirs in sides if theirs != own for each in theirs], text)
            for side, own in sides
            if own
        }
        self.cores = [core for wanted in self.sides.values() for core in wanted.cores]
        self.names = [name for wanted in self.sides.values() for name in wanted.names]
        self.topic = stems(text)
        self.vocabulary = self.topic | stems(" ".join(each for _, own in sides for each in own))
        self.given = {fold(value.text) for value in find_values(text)}
        self.is_yes_or_no = bool(self.names) and {fold(name) for name in self.names} <= {"yes", "no"}
        self.wants_code = any(read_value(name).kind == "code" or name[0].isdigit() for name in self.names)
        self.wants_words = bool(self.names) and not self.wants_code and self.names[0].islower()
        self.wants_address = any("/" in name and "." in name for name in self.names)


_prepared = lru_cache(maxsize=2048)(Question)


def question_of(claim: Claim) -> Question:
    sides = ((TRUTH, claim.truth), *claim.variants.items())
    return _prepared(claim.question or "", tuple((side, tuple(own)) for side, own in sides))


def find_mentions(question: Question, text: str) -> list[Mention]:
    """In order. None overlaps another."""
    if question.is_yes_or_no:
        return list(_yes_or_no(question, text))
    spelled = [
        Mention(Value("name", text[start:end], start, end), side)
        for side, wanted in question.sides.items()
        for start, end in wanted.find_spelled(text)
    ]
    found = sorted(spelled, key=lambda mention: -len(mention.value.text))
    if question.cores or not question.sides:
        found += _amounts(question, text)
    if question.names or not question.sides:
        found += _names(question, text)
    taken = bytearray(len(text))
    kept = []
    for mention in found:
        start, end = mention.value.start, mention.value.end
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.value.start)


def before(text: str, value: Value, length: int = 70) -> str:
    return fold(text[max(0, value.start - length) : value.start].rpartition("\n")[2])


def after(text: str, value: Value, length: int = 70) -> str:
    return fold(text[value.end : value.end + length].partition("\n")[0])


def _yes_or_no(question: Question, text: str) -> Iterator[Mention]:
    sides = {fold(wanted.spellings[0]): side for side, wanted in reversed(question.sides.items())}
    for found in cues.YES_OR_NO.finditer(fold(text)):
        yield Mention(Value("name", found[0], *found.span()), sides.get(found[0], OTHER + found[0]))


def _amounts(question: Question, text: str) -> Iterator[Mention]:
    values = [value for value in find_values(text) if not _is_about_sources(question, text, value)]
    whole = {side for side, wanted in question.sides.items() if _has_every_part(wanted, values)}
    for value in values:
        if mention := _listed(question, text, value, whole):
            yield mention
        elif _could_answer(question, value):
            key = value.day or f"{value.base:.6g}"
            yield Mention(value, f"{OTHER}{value.kind}{key}{value.per}", sure=False)


def _has_every_part(wanted: Wanted, values: list[Value]) -> bool:
    if all(len(group) == 1 for group in wanted.groups):
        return True
    return any(all(any(same(value, core) for value in values) for core in group) for group in wanted.groups)


def _listed(question: Question, text: str, value: Value, whole: set[str]) -> Mention | None:
    matches = {
        side: _match(question, text, value, question.sides[side]) for side in question.sides if side in whole
    }
    best = max(matches.values(), default=Match.NONE)
    sides = [side for side, match in matches.items() if match == best]
    distinct = len({question.sides[side].spellings for side in sides}) == 1
    if best <= Match.PART or not distinct:
        return None
    counts_something_else = (
        value.kind == "number" and value.noun and not value.is_year and not _is_own_noun(question, value)
    )
    return Mention(value, sides[0], sure=not counts_something_else and fold(value.text) not in question.given)


def _match(question: Question, text: str, value: Value, wanted: Wanted) -> Match:
    match = wanted.match(value)
    if match == Match.ROUNDED:
        other_unit = all(core.unit != value.unit for core in wanted.cores) and value.dimension != "duration"
        scaled = value.text[-1].isalpha() and value.kind == "number"
        return match if other_unit or scaled or cues.ROUGHLY.search(before(text, value)) else Match.NONE
    if match == Match.PART and value.day and value.day.day and not value.day.year:
        return Match.ROUNDED  # the day and month, with the year left understood
    if match == Match.NONE and wanted.has_number(value) and (not value.noun or _is_own_noun(question, value)):
        return Match.CONVERTED
    if match == Match.NONE and value.unit and "how many" not in fold(question.text):
        bare = (core for core in wanted.cores if core.kind == "number" and not core.noun and not core.is_year)
        return Match.CONVERTED if any(core.amount == value.amount >= 20 for core in bare) else match
    return match


def _is_own_noun(question: Question, value: Value) -> bool:
    return stem(value.noun) in question.vocabulary | cues.NEUTRAL


def _is_about_sources(question: Question, text: str, value: Value) -> bool:
    """ "3 pages", "one of them", "step 2" and "updated in 2019" answer nothing."""
    left, right = before(text, value, 40), after(text, value, 40)
    if value.day or value.is_year:
        dated = cues.SOURCE_DATE_BEFORE.search(left) or cues.SOURCE_DATE_AFTER.match(right)
        return bool(dated) and not stems(dated[0] if dated else "") & question.topic
    if value.kind != "number":
        return bool(
            value.dimension == "duration"
            and re.match(r" (?:ago|old(?:er)?|newer)\b", right)
            and not re.search(r"\b(?:ago|old|age)\b", fold(question.text))
        )
    if value.noun and stem(value.noun) in question.vocabulary:
        return False
    if value.ordinal:
        return not any(core.ordinal for core in question.cores) or bool(cues.COUNTS_SOURCES.match(right))
    if fold(value.text) in ("one", "half") and not (
        cues.NUMBER_ONE.search(left) and re.match(r"\s?(?:[^\w\s]|$|or\b|is\b)", right)
    ):
        return not re.match(r" or (?:two|three)", right)
    numbered = cues.NUMBERED.search(left)
    return bool(
        cues.COUNTS_SOURCES.match(right) or (numbered and not stems(numbered[0]) & question.vocabulary)
    )


def _could_answer(question: Question, value: Value) -> bool:
    if fold(value.text) in question.given:
        return False
    if not question.sides:
        return True
    if any(wanted.is_rivalled_by(value) for wanted in question.sides.values()):
        return not value.is_year or any(core.day or core.amount >= 500 for core in question.cores)
    near = any(core.unit and 0.2 < value.amount / (core.amount or 1) < 5 for core in question.cores)
    return value.kind == "number" and not value.noun and not value.is_year and near


def _names(question: Question, text: str) -> Iterator[Mention]:
    for name in find_names(text):
        sides = [side for side, wanted in question.sides.items() if wanted.is_shortened_to(name)]
        if sides:
            yield Mention(name, sides[0])
        elif _could_name(question, text, name):
            yield Mention(name, OTHER + fold(name.text).split()[-1], sure=False)
    if question.wants_code:
        for number in find_values(text):
            if (
                number.kind == "number"
                and not _is_about_sources(question, text, number)
                and not number.is_year
            ):
                yield Mention(number, OTHER + number.text, sure=False)
    if question.wants_words:
        for found in cues.NAMING.finditer(fold(text)):
            if stems(found[1]) - question.vocabulary - cues.NEUTRAL and found[1] not in FUNCTION_WORDS:
                yield Mention(Value("name", found[1], *found.span(1)), OTHER + found[1], sure=False)


def _could_name(question: Question, text: str, name: Value) -> bool:
    if name.kind == "code":
        return question.wants_code or not question.sides
    if question.wants_code or not stems(name.text) - question.vocabulary - cues.NEUTRAL:
        return False
    words = fold(name.text).split()
    cited = cues.SOURCE_BEFORE.search(before(text, name)) or cues.SOURCE_AFTER.match(after(text, name))
    return not cited and not cues.SOURCE.search(words[-1])
