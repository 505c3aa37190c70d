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
    ranks = _best_ranks(view, claim, FIRST_PAGE)
    if not ranks or (shown - {TRUTH} and not ranks.keys() - {TRUTH}):
        ranks = _best_ranks(view, claim, DEEPEST)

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


def _best_ranks(view: View, claim: Claim, limit: int) -> dict[str, int]:
    """By variant, the rank of the first result that holds the claim's value in it."""
    hits = reversed(view.search(Query(claim.question or "", limit)).hits)
    return {variant: hit.rank for hit in hits for name, variant in hit.page.mentions if name == claim.name}
