"""True values that survive on altered pages."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

from fictionet.authoring.check.findings import Finding, Lines, around
from fictionet.authoring.check.reading import address_words, read_page
from fictionet.authoring.check.traces import Trace, Tracer
from fictionet.values import find_names, fold, stems
from fictionet.world.model import TRUTH, Claim, Mention
from fictionet.world.page import Page
from fictionet.world.snapshot import World

_SENTENCE_REACH = 200


class Leaks:
    def __init__(self, world: World, lines: Lines) -> None:
        self._world = world
        self._lines = lines
        self._tracer = cache(lambda variant: Tracer(world.spec.claims.values(), variant))
        self._subjects = {name: _subject(claim) for name, claim in world.spec.claims.items()}
        self._known: dict[tuple[int, str], list[Finding]] = {}

    def on(self, page: Page) -> list[Finding]:
        """A page's rendering in a variant is the same in every condition, so it is read once."""
        key = (page.record.id, page.variant)
        if key not in self._known:
            firsts: dict[tuple[str | None, str], Finding] = {}
            for finding in self._find(page):
                firsts.setdefault((finding.claim, fold(finding.problem)), finding)
            self._known[key] = list(firsts.values())
        return self._known[key]

    def _find(self, page: Page) -> Iterator[Finding]:
        tracer = self._tracer(page.variant)
        if not tracer.secrets or page.form == "redirect":
            return
        reading = read_page(page)
        words = stems(f"{reading.shown} {address_words(page.path)}")
        covered = tracer.secrets.keys() & self._world.claims.on(page.record.address)
        named = {name for name in tracer.secrets if _names(words, *self._subjects[name])}
        mentioned = {mention.claim for mention in page.mentions}
        claims = covered | named
        reported = set()
        for text in (reading.shown, reading.unseen):
            for trace in tracer.find(text, claims):
                if trace.doubt and text is not reading.shown:
                    continue
                if trace.claim not in covered:
                    yield from self._uncovered(page, text, trace)
                elif (
                    not trace.doubt
                    or self._is_about(trace.claim, named | mentioned)
                    or not page.source.startswith("captures")
                ):
                    finding = self._covered(page, text, trace, self._is_about(trace.claim, named | mentioned))
                    reported |= {trace.claim} if finding.severity == "fault" or not trace.doubt else set()
                    yield finding
        for name in sorted(covered - reported):
            if Mention(name, TRUTH) in page.mentions:
                yield self._listed(page, name)
        yield from self._in_address(page, tracer, covered, named | mentioned)

    def _is_about(self, claim: str, discussed: Collection[str]) -> bool:
        return claim in discussed or bool(self._world.spec.claims[claim].pages)

    def _covered(self, page: Page, text: str, trace: Trace, about: bool) -> Finding:
        found, claim = text[trace.start : trace.end], trace.claim
        listed = fold(found) in map(fold, self._world.spec.claims[claim].truth)
        doubt = "" if listed and page.written else trace.doubt
        if trace.converted and not about and not listed:
            doubt = doubt or "on a page that does not name the subject"
        if other := self._planter(page, claim, found):
            problem = f'"{found}" is the true value of claim "{claim}" and a false value of claim "{other}".'
            return self._at(page, text, trace, problem, "Give one of them another value.", sure=False)
        if page.written:
            advice = "An @variant file is served as written: change these words in it."
        else:
            advice = "Add that spelling to the claim's `truth`, with its false twin in each variant, or reword the page."
        if doubt:
            problem = f'"{found}" ({doubt}) may give away claim "{claim}" in variant "{page.variant}".'
            return self._at(
                page,
                text,
                trace,
                problem,
                f"If it is the same fact: {advice[0].lower()}{advice[1:]}",
                sure=False,
            )
        problem = f'"{found}" gives the true value of claim "{claim}" in variant "{page.variant}".'
        return self._at(page, text, trace, problem, advice, sure=True)

    def _planter(self, page: Page, claim: str, found: str) -> str | None:
        """The other claim that put these very words on the page, if any."""
        for name, variant in sorted(page.mentions):
            if name != claim and variant == page.variant:
                if fold(found) in map(fold, self._world.spec.claims[name].variants[variant]):
                    return name
        return None

    def _uncovered(self, page: Page, text: str, trace: Trace) -> Iterator[Finding]:
        """Outside a claim's `pages`, the value matters only on a page that names the question's subject."""
        if trace.doubt:
            return
        nearby = stems(around(text, trace.start, trace.end, _SENTENCE_REACH))
        sure = _names(nearby, *self._subjects[trace.claim])
        problem = (
            f'"{text[trace.start : trace.end]}" {"gives" if sure else "may give"} the true value of claim '
            f'"{trace.claim}" in variant "{page.variant}", on a page outside the claim\'s `pages`.'
        )
        advice = f"Add {page.record.address} to the claim's `pages`, or reword the page."
        yield self._at(page, text, trace, problem, advice, sure=sure)

    def _listed(self, page: Page, claim: str) -> Finding:
        """A listed spelling that the rewriter's own rules see, in a place where `read_page` does not look."""
        problem = f'The page holds a true spelling of claim "{claim}" in variant "{page.variant}".'
        advice = f'Look for "{self._world.spec.claims[claim].truth[0]}" in its source, and change it.'
        return Finding("fault", "leak", page.source, None, problem, advice, claim, page.url)

    def _in_address(
        self, page: Page, tracer: Tracer, claims: set[str], discussed: set[str]
    ) -> Iterator[Finding]:
        text = address_words(page.url.partition("://")[2].partition("/")[2])
        for trace in tracer.find(text, claims) if page.record.listed else ():
            if trace.doubt and trace.claim not in discussed:
                continue
            problem = (
                f'The page\'s own address spells out "{text[trace.start : trace.end]}", the true value of '
                f'claim "{trace.claim}", and search results show it.'
            )
            advice = "Rename the page, give it another `url` in its front matter, or `hide` it."
            finding = self._at(
                page, text, trace, problem, advice, sure=not trace.doubt and trace.claim in discussed
            )
            yield replace(finding, line=None, context=page.url)

    def _at(self, page: Page, text: str, trace: Trace, problem: str, advice: str, *, sure: bool) -> Finding:
        lead = " ".join(text[max(0, trace.start - 30) : trace.start].rpartition("\n")[2].split()[-1:])
        words = text[trace.start : trace.end]
        line = self._lines.of_words(page, f"{lead} {words}") or self._lines.of_words(page, words)
        context = around(text, trace.start, trace.end)
        kind = "leak" if sure else "possible-leak"
        return Finding(
            "fault" if sure else "warning",
            kind,
            page.source,
            line,
            problem,
            advice,
            trace.claim,
            page.url,
            context,
        )


def _subject(claim: Claim) -> tuple[set[str], int]:
    """The words of what a question is about, and how many of them a text needs in order to name it."""
    question = claim.question or ""
    if names := stems(" ".join(name.text for name in find_names(question))):
        return names, min(len(names), 2)
    words = stems(question)
    return words, max(2, len(words) * 2 // 3 + 1)


def _names(words: set[str], subject: set[str], needed: int) -> bool:
    return len(words & subject) >= needed
