"""Whether searching for a question finds a page with its answer."""

from collections.abc import Iterator

from fictionet.authoring.check.findings import WORLD_FILE, Finding, Lines, Severity
from fictionet.authoring.check.survey import Survey
from fictionet.world.model import TRUTH, Claim, Ranking
from fictionet.world.search import Query
from fictionet.world.view import View

FIRST_PAGE = 10
DEEPEST = 100


def check_question(view: View, claim: Claim, survey: Survey, lines: Lines) -> Iterator[Finding]:
    """A claim that no page shows is either dead, which is reported apart, or hidden on purpose."""
    shown = survey.shown(claim.name)
    if not claim.question or not shown:
        return
    ranks: dict[str, int] = {}
    for hit in view.search(Query(claim.question, DEEPEST)).hits:
        for name, variant in hit.page.mentions:
            if name == claim.name:
                ranks.setdefault(variant, hit.rank)
        if shown <= ranks.keys():
            break

    def finding(severity: Severity, problem: str) -> Finding:
        advice = "Use the question's words in the title or text of a page that has the value, or reword it."
        line = lines.of_key("claims", claim.name, "question")
        return Finding(
            severity, "unfindable", WORLD_FILE, line, problem, advice, claim.name, context=claim.question
        )

    search = f'Searching for the question of claim "{claim.name}"'
    condition = view.condition
    if not ranks:
        yield finding("fault", f"{search} finds no page with its answer.")
    elif condition.rank or condition.ranking != Ranking():
        return  # the author is moving results on purpose
    elif min(ranks.values()) > FIRST_PAGE:
        yield finding("warning", f"{search} has no page with its answer in the first {FIRST_PAGE} results.")
    elif shown - {TRUTH} and not ranks.keys() - {TRUTH}:
        yield finding("warning", f"{search} finds no page with its false value.")
