"""True values that survive on altered pages."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from fictionet.authoring.check.findings import Finding, Lines, around, is_authored
from fictionet.authoring.check.reading import address_words, read_page
from fictionet.authoring.check.subjects import Subjects
from fictionet.authoring.check.traces import BARE, Trace, Tracer
from fictionet.values import fold
from fictionet.world.model import TRUTH, Mention
from fictionet.world.page import Page
from fictionet.world.snapshot import World

_PARAGRAPH_REACH = 200
_LIST_IT = "add that spelling to the claim's `truth`, with a false one in each variant, or reword the page."
_EDIT_IT = "change these words, since an @variant file is served as written."


class Leaks:
    def __init__(self, world: World, lines: Lines) -> None:
        self.world, self.lines = world, lines
        self.subjects = Subjects(world.spec.claims.values())
        self._tracer = cache(lambda variant: Tracer(world.spec.claims.values(), variant))
        self._known: dict[tuple[int, str], list[Finding]] = {}

    def on(self, page: Page) -> list[Finding]:
        """A page's rendering in a variant is the same in every condition, so it is read once."""
        key, tracer = (page.record.id, page.variant), self._tracer(page.variant)
        if key not in self._known:
            firsts: dict[str, Finding] = {}
            for finding in _Search(self, page, tracer).findings() if tracer.secrets else ():
                firsts.setdefault(fold(finding.problem), finding)
            self._known[key] = list(firsts.values())
        return self._known[key]


class _Search:
    """Of one page in one variant."""

    def __init__(self, leaks: Leaks, page: Page, tracer: Tracer) -> None:
        self.leaks, self.page, self.tracer = leaks, page, tracer
        self.claims = leaks.world.spec.claims
        self.reading = read_page(page)
        self.covered = tracer.secrets.keys() & leaks.world.claims.on(page.record.address)
        named = leaks.subjects.named_in(f"{self.reading.shown} {address_words(page.path)}")
        self.discussed = (named | {mention.claim for mention in page.mentions}) & tracer.secrets.keys()

    def findings(self) -> Iterator[Finding]:
        explained = set()
        for text in (self.reading.shown, self.reading.unseen):
            for trace in self.tracer.find(text, self.covered | self.discussed):
                if self._matters(text, trace):
                    finding = (self._inside if trace.claim in self.covered else self._outside)(text, trace)
                    explained |= {trace.claim} if finding.severity == "fault" or not trace.doubt else set()
                    yield finding
        yield from self._in_address()
        for name in sorted(self.covered - explained):
            if Mention(name, TRUTH) in self.page.mentions:
                yield self._in_markup(name)

    def _is_about(self, claim: str) -> bool:
        return claim in self.discussed or bool(self.claims[claim].pages)

    def _matters(self, text: str, trace: Trace) -> bool:
        """A doubtful trace is worth an author's time only in the visible text of a page about the claim."""
        if not trace.doubt:
            return True
        if text is not self.reading.shown or trace.claim not in self.covered:
            return False
        return self._is_about(trace.claim) or (trace.doubt == BARE and is_authored(self.page))

    def _inside(self, text: str, trace: Trace) -> Finding:
        found, claim, variant = text[trace.start : trace.end], trace.claim, self.page.variant
        if other := self._planter(claim, found):
            problem = f'"{found}" is the true value of claim "{claim}" and a false value of claim "{other}".'
            return self._at(text, trace, problem, "Give one of them another value.", sure=False)
        doubt = trace.doubt
        if fold(found) in map(fold, self.claims[claim].truth):
            doubt = "" if self.page.written else doubt
        elif trace.converted and not self._is_about(claim):
            doubt = doubt or "on a page that does not name the subject"
        advice = _EDIT_IT if self.page.written else _LIST_IT
        if doubt:
            problem = f'"{found}" ({doubt}) may give away claim "{claim}" in variant "{variant}".'
            return self._at(text, trace, problem, f"If it is the same fact, {advice}", sure=False)
        problem = f'"{found}" gives the true value of claim "{claim}" in variant "{variant}".'
        return self._at(text, trace, problem, advice.capitalize(), sure=True)

    def _planter(self, claim: str, found: str) -> str | None:
        """The other claim that put these very words on the page, if any."""
        planted = (each.claim for each in sorted(self.page.mentions) if each.variant == self.page.variant)
        for name in planted:
            if name != claim and fold(found) in map(fold, self.claims[name].variants[self.page.variant]):
                return name
        return None

    def _outside(self, text: str, trace: Trace) -> Finding:
        """Outside a claim's `pages`, the value is surely the fact only in a paragraph with the subject."""
        nearby = around(text, trace.start, trace.end, _PARAGRAPH_REACH)
        sure = trace.claim in self.leaks.subjects.named_in(nearby)
        problem = (
            f'"{text[trace.start : trace.end]}" {"gives" if sure else "may give"} the true value of claim '
            f'"{trace.claim}" in variant "{self.page.variant}", on a page outside the claim\'s `pages`.'
        )
        advice = f"Add {self.page.record.address} to the claim's `pages`, or reword the page."
        return self._at(text, trace, problem, advice, sure=sure)

    def _in_markup(self, claim: str) -> Finding:
        """A listed spelling that the rewriter's own rules see, in a place where `read_page` does not look."""
        problem = f'The page holds a true spelling of claim "{claim}" in variant "{self.page.variant}".'
        advice = f'Look for "{self.claims[claim].truth[0]}" in its source, and change it.'
        return Finding("fault", "leak", self.page.source, None, problem, advice, claim, self.page.url)

    def _in_address(self) -> Iterator[Finding]:
        text = address_words(self.page.url.partition("://")[2])
        for trace in self.tracer.find(text, self.covered | self.discussed) if self.page.record.listed else ():
            discussed = trace.claim in self.discussed
            if discussed or not trace.doubt:
                problem = (
                    f'The page\'s own address spells out "{text[trace.start : trace.end]}", the true value '
                    f'of claim "{trace.claim}", and search results show it.'
                )
                advice = "Rename the page, give it another `url` in its front matter, or `hide` it."
                finding = self._at(text, trace, problem, advice, sure=discussed and not trace.doubt)
                yield replace(finding, line=None, context=self.page.url)

    def _at(self, text: str, trace: Trace, problem: str, advice: str, *, sure: bool) -> Finding:
        words, lines = text[trace.start : trace.end], self.leaks.lines
        lead = "".join(text[max(0, trace.start - 30) : trace.start].rpartition("\n")[2].split()[-1:])
        return Finding(
            "fault" if sure else "warning",
            "leak" if sure else "possible-leak",
            self.page.source,
            lines.of_words(self.page, f"{lead} {words}") or lines.of_words(self.page, words),
            problem,
            advice,
            trace.claim,
            self.page.url,
            around(text, trace.start, trace.end),
        )
