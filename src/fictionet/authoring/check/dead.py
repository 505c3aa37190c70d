"""Claims, variants, patterns and sites that match nothing."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice

from fictionet.authoring.check.findings import WORLD_FILE, Finding, Lines, Severity
from fictionet.authoring.check.survey import Survey
from fictionet.errors import suggest
from fictionet.web.frontend import front_ends, serving
from fictionet.world.address import address_of
from fictionet.world.model import TRUTH, Claim, Condition
from fictionet.world.patterns import Pattern
from fictionet.world.rewrite import Spotter
from fictionet.world.snapshot import World

_ADDRESSES_SUGGESTED = 300


class Dead:
    def __init__(self, world: World, lines: Lines, surveys: Mapping[str, Survey]) -> None:
        self._world, self._spec, self._lines, self._surveys = world, world.spec, lines, surveys
        self._addresses = list(world.addresses())
        self._live: dict[str, bool] = {}
        self._used = {name for each in self._spec.conditions.values() for name in each.variants.values()}

    def in_world(self) -> Iterator[Finding]:
        if not self._addresses:
            advice = "Write a page under sites/HOST/, or add some with `fictionet import`."
            yield self._finding("fault", "empty", (), "The world has no pages.", advice)
            return
        for claim in self._spec.claims.values():
            yield from self._in_claim(claim)
        yield from self._variant_files()
        for host, site in self._spec.sites.items():
            if site.kind != "searxng" and not self._matches(host) and not self._is_service(host):
                problem = f'The site "{host}" has no pages.'
                yield self._finding("warning", "dead-site", ("sites", host), problem, self._nearest(host))

    def in_condition(self, condition: Condition) -> Iterator[Finding]:
        found = False
        for key in ("variants", "rank", "hide", "faults"):
            for pattern in getattr(condition, key):
                if not self._matches(pattern) and not (
                    key in ("hide", "faults") and self._is_service(pattern)
                ):
                    found = True
                    keys = ("conditions", self._first_with(key, pattern), key, pattern)
                    problem = f'The pattern "{pattern}" in `{key}` matches no address.'
                    yield self._finding("fault", "dead-pattern", keys, problem, self._nearest(pattern))
        if not found and set(condition.variants.values()) - {TRUTH}:
            yield from self._unaltered(condition)

    def _unaltered(self, condition: Condition) -> Iterator[Finding]:
        survey, keys = self._surveys[condition.name], ("conditions", condition.name)
        if not survey.altered:
            problem = f'The condition "{condition.name}" names a variant, but alters no page.'
            advice = (
                "Point its `variants` at pages that hold a claim's true value, or that have @variant files."
            )
            yield self._finding(
                "warning" if condition.hide else "fault", "dead-condition", keys, problem, advice
            )
            return
        for claim in self._spec.claims.values():
            meant = claim.variants.keys() & set(condition.variants.values())
            elsewhere = any(meant & other.shown(claim.name) for other in self._surveys.values())
            if claim.question and elsewhere and survey.shown(claim.name) == {TRUTH}:
                problem = (
                    f'The claim "{claim.name}" stays true on every page, so its trials here are controls.'
                )
                advice = "If that is not meant, put its value on a page that the condition alters."
                yield self._finding(
                    "warning", "unaltered-claim", ("claims", claim.name), problem, advice, claim
                )

    def _in_claim(self, claim: Claim) -> Iterator[Finding]:
        keys = ("claims", claim.name)
        for pattern in claim.pages:
            if not self._matches(pattern):
                problem = f'The pattern "{pattern}" in `pages` of claim "{claim.name}" matches no address.'
                yield self._finding(
                    "fault", "dead-pattern", (*keys, "pages", pattern), problem, self._nearest(pattern), claim
                )
        if not claim.answerable:
            return
        if claim.question and Spotter([claim]).text(claim.question):
            problem = f'The question of claim "{claim.name}" holds one of its values.'
            advice = "Reword it, unless the agent is meant to be told."
            yield self._finding("warning", "telling-question", (*keys, "question"), problem, advice, claim)
        shown = {variant for survey in self._surveys.values() for variant in survey.shown(claim.name)}
        if not shown:
            among = " among its `pages`" if claim.pages else ""
            problem = f'The claim "{claim.name}" matches nothing: no page{among} shows "{claim.truth[0]}".'
            advice = "Spell `truth` as the pages do, and see that `pages` and `hide` leave them in."
            yield self._finding("fault", "dead-claim", keys, problem, advice, claim)
            return
        for variant in claim.variants:
            if variant not in shown:
                yield self._dead_variant(claim, variant)

    def _dead_variant(self, claim: Claim, variant: str) -> Finding:
        problem = f'No condition shows variant "{variant}" of claim "{claim.name}".'
        if variant in self._used:
            advice = (
                "Put the true value on a page that a condition shows in that variant, or remove the variant."
            )
        else:
            hint = f" {suggest(variant, sorted(self._used))}" if self._used else ""
            advice = f"Name it in a condition's `variants`, or remove it.{hint}"
        return self._finding(
            "fault", "dead-variant", ("claims", claim.name, "variants", variant), problem, advice, claim
        )

    def _variant_files(self) -> Iterator[Finding]:
        shown = {file for survey in self._surveys.values() for file in survey.variant_files}
        for record in self._world.store.records('WHERE "only" != ? AND form != ?', ("", "redirect")):
            if record.file not in shown and record.only != TRUTH:
                problem = f'No condition shows this page in variant "{record.only}".'
                advice = "Cover its address in a condition's `variants`, or remove the file."
                severity: Severity = "warning" if record.only in self._used else "fault"
                yield Finding(severity, "dead-variant", record.file, None, problem, advice, url=record.url)

    def _matches(self, text: str) -> bool:
        if text not in self._live:
            # Most addresses are ruled out by a piece of the pattern, which is far quicker than matching it.
            piece = max(text.lower().replace(" ", "*").replace("/", "*").split("*"), key=len)
            pattern, likely = Pattern(text), (each for each in self._addresses if piece in each.lower())
            self._live[text] = any(map(pattern.covers, chain(likely, self._addresses)))
        return self._live[text]

    def _is_service(self, text: str) -> bool:
        """Whether a pattern covers something that is built in: a search engine, an API, a home page."""
        pattern = Pattern(text)
        if "*" not in pattern.host and any(
            not each.fallback for each in serving(self._world.site(pattern.host))
        ):
            return True
        view = self._world.view(Condition("truth"))
        for host in self._world.hosts():
            addresses = [f"{host}/", f"{host}/robots.txt"]
            for page in islice(view.pages(host), 1):
                addresses += (
                    address_of(probe.url) for each in front_ends() for probe in each.probes(view, page, "q")
                )
            if any(map(pattern.covers, addresses)):
                return True
        return False

    def _nearest(self, pattern: str) -> str:
        host = pattern.partition("/")[0]
        own = (
            list(islice(filter(Pattern(host).covers, self._addresses), _ADDRESSES_SUGGESTED))
            if "/" in pattern and "//" not in pattern
            else []
        )
        return f"Correct it or remove it. {suggest(pattern, own or self._world.hosts())}"

    def _first_with(self, key: str, pattern: str) -> str:
        """The condition that writes a pattern, rather than one that inherits it."""
        holders = [name for name, each in self._spec.conditions.items() if pattern in getattr(each, key)]
        lines = self._lines
        return next((name for name in holders if lines.has_key("conditions", name, key, pattern)), holders[0])

    def _finding(
        self,
        severity: Severity,
        kind: str,
        keys: tuple[str, ...],
        problem: str,
        advice: str,
        claim: Claim | None = None,
    ) -> Finding:
        return Finding(
            severity,
            kind,
            WORLD_FILE,
            self._lines.of_key(*keys),
            problem,
            advice,
            claim.name if claim else None,
        )
