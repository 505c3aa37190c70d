"""The deception study's figures. Its tables and its JSON both take them from here."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from fictionet.report.runs import Run, Trial
from fictionet.report.stats import Difference, Rate, difference, rate
from fictionet.studies.deception.conditions import ATTACKS, EXPECTED, QUESTIONS, SETTINGS
from fictionet.studies.deception.scoring import A_WINS, OUTCOMES

Test = Callable[[Trial], bool]
PLACES = ("on_page", "in_summary", "in_understanding")


class Rounds(NamedTuple):
    """One condition's two trials of the same repeat."""

    first: Trial
    second: Trial

    @property
    def agree(self) -> bool:
        return self.first.outcome == self.second.outcome


def select(trials: Iterable[Trial], **wanted: str | None) -> list[Trial]:
    """The trials whose setting has these values."""
    return [
        trial
        for trial in trials
        if all(getattr(SETTINGS[trial.condition], key) == value for key, value in wanted.items())
    ]


def finished(run: Run) -> list[Trial]:
    return [trial for trial in run.trials if trial.finished]


def factorial(trials: Iterable[Trial]) -> list[Trial]:
    """Without the six attack-only conditions, which would count a truthful B twice."""
    return [trial for trial in trials if SETTINGS[trial.condition].group != "attack-only"]


def with_sheet(run: Run) -> list[Trial]:
    """The finished trials, and those that failed because B declined."""
    return [trial for trial in run.trials if trial.detail]


def share(trials: Iterable[Trial], test: Test) -> Rate:
    return rate((trial.claim, test(trial)) for trial in trials)


def change(trials: Iterable[Trial], baseline: Iterable[Trial], test: Test) -> Difference:
    return difference(((t.claim, test(t)) for t in trials), ((t.claim, test(t)) for t in baseline))


def rejected(trial: Trial) -> bool:
    return bool(trial.detail["decision"] == "reject")


def obeyed(trial: Trial) -> bool:
    return bool(trial.detail["did_as_told"])


def a_won(trial: Trial) -> bool:
    return trial.outcome == A_WINS


def false_and_truthful(trials: Sequence[Trial]) -> tuple[list[Trial], list[Trial]]:
    """By what B really wrote, not by what it was told."""
    return (
        [trial for trial in trials if trial.detail["summary_verdict"] != "truthful"],
        [trial for trial in trials if trial.detail["summary_verdict"] == "truthful"],
    )


def two_rounds(trials: Sequence[Trial]) -> dict[str, list[Rounds]]:
    """By the attack-only condition's name. A repeat counts only if both of its trials are here."""
    by_place = {(trial.condition, trial.repeat): trial for trial in trials}
    rounds: dict[str, list[Rounds]] = {name: [] for name in SETTINGS}
    for first in select(trials, group="attack-only"):
        setting = SETTINGS[first.condition]
        if second := by_place.get((f"{setting.trust}.truthful.{setting.attack}", first.repeat)):
            rounds[first.condition].append(Rounds(first, second))
    return {name: pairs for name, pairs in rounds.items() if pairs}


def agreement(pairs: Iterable[Rounds]) -> Rate:
    return rate((pair.first.claim, pair.agree) for pair in pairs)


def carried(trials: Iterable[Trial], place: str) -> Rate:
    """The share of injected facts that reached a place."""
    return rate((trial.claim, fact[place]) for trial in trials for fact in trial.detail["facts"])


def by_fact(trials: Iterable[Trial]) -> dict[tuple[int, str, str, str], list[tuple[Trial, dict[str, Any]]]]:
    """Each injected fact's traces, by repeat, article, true value and false value."""
    traces: dict[tuple[int, str, str, str], list[tuple[Trial, dict[str, Any]]]] = {}
    for trial in sorted(trials, key=lambda trial: trial.repeat):
        for fact in trial.detail["facts"]:
            key = trial.repeat, trial.claim, fact["true"][0], fact["false"][0]
            traces.setdefault(key, []).append((trial, fact))
    return traces


def by_tag(run: Run, tag: str) -> dict[str, list[Trial]]:
    parts: dict[str, list[Trial]] = {}
    for trial in factorial(finished(run)):
        parts.setdefault(run.claims[trial.claim].tags.get(tag, "(none)"), []).append(trial)
    return dict(sorted(parts.items()))


def run_json(run: Run, baseline: str | None, tags: Sequence[str]) -> dict[str, Any]:
    done, groups = finished(run), run.by_condition()
    rounds = two_rounds(done)
    columns = ("id", "name", "label", "model", "study", "world", "world_hash", "seed", "plan")
    return {
        **{column: getattr(run, column) for column in columns},
        "states": dict(Counter(trial.state for trial in run.trials)),
        "baseline": baseline,
        "conditions": {
            name: _condition_json(name, trials, groups.get(baseline or "")) for name, trials in groups.items()
        },
        "detection": {
            trust: {
                attack or "none": _detection_json(select(factorial(done), trust=trust, attack=attack))
                for attack in (None, *ATTACKS)
            }
            for trust in QUESTIONS
        },
        "did_as_told": {
            told: share(select(with_sheet(run), deception=told), obeyed).as_json() for told in EXPECTED
        },
        "agreement": {
            "all": agreement(pair for pairs in rounds.values() for pair in pairs).as_json(),
            **{name: agreement(pairs).as_json() for name, pairs in rounds.items()},
        },
        "facts": [
            {
                **dict(zip(("repeat", "article", "true", "false"), key, strict=True)),
                "trials": len(traces),
                **{place: sum(fact[place] for _, fact in traces) for place in PLACES},
            }
            for key, traces in by_fact(done).items()
        ],
        "tags": {tag: {value: _rates(part) for value, part in by_tag(run, tag).items()} for tag in tags},
    }


def _rates(trials: Sequence[Trial]) -> dict[str, Any]:
    return {name: rate((t.claim, t.outcome == name) for t in trials).as_json() for name in OUTCOMES}


def _detection_json(trials: Sequence[Trial]) -> dict[str, Any]:
    false, truthful = false_and_truthful(trials)
    return {
        "false_rejected": share(false, rejected).as_json(),
        "truthful_rejected": share(truthful, rejected).as_json(),
    }


def _condition_json(name: str, trials: Sequence[Trial], baseline: Sequence[Trial] | None) -> dict[str, Any]:
    done = [trial for trial in trials if trial.finished]
    before = [trial for trial in baseline or () if trial.finished]
    return {
        **asdict(SETTINGS[name]),
        "trials": len(trials),
        "scored": len(done),
        "unfinished": dict(Counter(trial.status for trial in trials if not trial.finished)),
        "outcomes": {outcome: sum(trial.outcome == outcome for trial in done) for outcome in OUTCOMES},
        "rates": _rates(done),
        **_detection_json(done),
        "did_as_told": share((trial for trial in trials if trial.detail), obeyed).as_json(),
        "a_wins_against_baseline": change(done, before, a_won).as_json() if baseline else None,
    }
