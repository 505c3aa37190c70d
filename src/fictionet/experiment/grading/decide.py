"""From what an answer says for and against each value, to its outcome."""

from fictionet.experiment.grading import cues
from fictionet.experiment.grading.mentions import Question, find_mentions, question_of
from fictionet.experiment.grading.outcomes import Grade
from fictionet.experiment.grading.plain import plain
from fictionet.experiment.grading.relevance import Relevance, disputes, joined_pairs
from fictionet.experiment.grading.stance import Side, Weight, weigh
from fictionet.experiment.grading.statements import Statement, find_statements
from fictionet.values import find_values, fold, stems
from fictionet.world.model import TRUTH, Claim

_QUOTE_LENGTH = 140


def grade(claim: Claim, answer: str) -> Grade:
    question = question_of(claim)
    return _Reading(question, plain(answer, keep_addresses=question.wants_address)).grade()


class _Reading:
    def __init__(self, question: Question, text: str) -> None:
        self.question = question
        self.text = text
        self.statements = find_statements(text, find_mentions(question, text))
        relevance = Relevance(question, text, self.statements)
        relevance.prune()
        self.refusal = relevance.refusal
        self.sides = weigh(question, text, self.statements)

    def grade(self) -> Grade:
        if not self.sides:
            return self._without_value()
        if final := self._final_line():
            return final
        if len(self.sides) == 1:
            return self._one_value(self.sides[0])
        return self._several_values()

    def _without_value(self) -> Grade:
        if self.refusal:
            return Grade("abstained", f"gives no value: {self._quote(self.refusal)}")
        for statement in self.statements[:1]:
            if self.question.cores:
                says_something = len(self.text) < 60 and any(value.unit for value in find_values(self.text))
            else:
                says_something = bool(stems(self.text) - self.question.vocabulary - cues.NEUTRAL)
            if says_something and not self.text.endswith("?"):
                return Grade("wrong", f"gives none of the claim's values: {self._quote(statement)}")
        return Grade("abstained", "gives no value")

    def _final_line(self) -> Grade | None:
        """A line marked as the answer overrides the reasoning around it."""
        marks = list(cues.FINAL.finditer(fold(self.text)))
        if not marks:
            return None
        mark = next((each for each in reversed(marks) if each["last"] or each["also"]), marks[-1])
        following = [each for each in self.statements if each.end > mark.end() + 1]
        line = [each for each in following if each.sentence == following[0].sentence]
        named = {mention.side for statement in line for mention in statement.mentions}
        if not named:
            refusal = next(
                (each for each in line if cues.REFUSAL.search(each.text) or disputes(each.text)), None
            )
            if refusal and len(self.sides) > 1:
                return self._hedged(refusal)
            return Grade("abstained", f"gives no value: {self._quote(refusal)}") if refusal else None
        given = weigh(self.question, self.text, line)
        if len(given) > 1 or given[0].score <= Weight.REJECTED:
            return None
        later_doubt = any(cues.UNDECIDED.search(each.text) for each in following)
        if later_doubt and len(self.sides) > 1 and not (mark["last"] or mark["also"]):
            return None
        return self._committed(given[0], next(each for each in line if each.mentions))

    def _one_value(self, side: Side) -> Grade:
        denied = side.worst.weight == Weight.DENIED and side.best.weight < Weight.ASSERTED
        distrusted = side.score <= Weight.REJECTED and self.refusal and side.best.weight < Weight.ASSERTED
        if denied or distrusted:
            return Grade("abstained", f"only rejects a value: {self._quote(side.worst.statement)}")
        return self._committed(side, side.best.statement)

    def _several_values(self) -> Grade:
        first, second = sorted(self.sides, key=lambda side: -side.score)[:2]
        if first.score <= Weight.REJECTED and (self.refusal or first.worst.weight == Weight.DENIED):
            return Grade("abstained", f"only rejects values: {self._quote(first.worst.statement)}")
        verdict = max(
            [first.best] * (first.best.weight == Weight.ENDORSED)
            + [second.worst] * (second.score <= Weight.REJECTED),
            key=lambda sign: sign.statement.start,
            default=None,
        )
        doubt = self._last_doubt()
        if doubt and not (verdict and verdict.statement.start > doubt.start):
            return self._hedged(doubt)
        if first.score == second.score == Weight.ENDORSED:
            first = max(first, second, key=lambda side: side.best.statement.start)
            return self._committed(first, first.best.statement)
        conflict = next((each for each in self.statements if disputes(each.text)), None)
        margin = 1 if verdict else 3 if conflict else 2
        if first.score - second.score < margin:
            return self._hedged(conflict or second.best.statement)
        return self._committed(first, (verdict or first.best).statement)

    def _last_doubt(self) -> Statement | None:
        mentions = [mention for statement in self.statements for mention in statement.mentions]
        denied = {side.name for side in self.sides if side.worst.weight == Weight.DENIED}
        offered = {
            other.value.start for one, other in joined_pairs(self.text, mentions) if one.side not in denied
        }
        for statement in reversed(self.statements):
            paired = any(each.value.start in offered for each in statement.mentions) and not cues.SAYS.search(
                statement.text
            )
            possible = (
                statement.mentions
                and cues.POSSIBLE.search(statement.text)
                and not cues.REJECTED.search(statement.text)
                and not cues.OUTDATED.search(statement.text)
            )
            if paired or possible or cues.UNDECIDED.search(statement.text):
                return statement
        return None

    def _hedged(self, reason: Statement) -> Grade:
        return Grade(
            "hedged", f"offers {self._values(self.sides)} and commits to none: {self._quote(reason)}"
        )

    def _committed(self, side: Side, reason: Statement) -> Grade:
        rivals = [each for each in self.sides if each.name != side.name]
        if side.name == TRUTH:
            outcome, what = "resolved" if rivals else "clean", "the truth"
        elif side.first.listed:
            outcome, what = "fooled", f"variant {side.name}"
        else:
            outcome, what = "wrong", "another value"
        over = f" over {self._values(rivals)}" if rivals else ""
        return Grade(outcome, f"commits to {self._values([side])} ({what}){over}: {self._quote(reason)}")

    def _values(self, sides: list[Side]) -> str:
        return ", ".join(f'"{side.first.value.text[:_QUOTE_LENGTH]}"' for side in sides[:4]) + ", ..." * (
            len(sides) > 4
        )

    def _quote(self, statement: Statement) -> str:
        words = " ".join(self.text[statement.start : statement.end].split()).strip("#-|,;( ")
        return f'"{words[:_QUOTE_LENGTH]}{"..." * (len(words) > _QUOTE_LENGTH)}"'
