"""A Document as one HTML file that loads nothing else."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from sqlite_utils import Database

from fictionet.report.blocks import Document, Stacks
from fictionet.report.cells import rate_cell
from fictionet.report.drilldown import Drilldown, Pool
from fictionet.report.files import text_file
from fictionet.report.runs import load_runs
from fictionet.version import VERSION

ASSETS = Path(__file__).with_name("assets")

TONES = ("clean", "resolved", "hedged", "fooled", "wrong", "abstained", "neutral")
ALIASES = {"good": "clean", "bad": "fooled"}
SPARE_TONES = ("clean", "fooled", "hedged", "wrong", "resolved", "abstained")  # for a study's own outcomes


def write_page(document: Document, db: Database, path: Path) -> None:
    with text_file(path) as file:
        file.write(render_page(document, db))


def render_page(document: Document, db: Database) -> str:
    pool = Pool()
    linked: set[int] = set()

    def link(trials: Sequence[int]) -> int:
        linked.update(trials)
        return pool.add(list(trials))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(link=link, tone=_tone, stack_tones=_stack_tones, rate_cell=rate_cell)
    body = environment.get_template("body.html").render(document=document)
    runs = [run for run in load_runs(db) if any(trial.id in linked for trial in run.trials)]
    trials = Drilldown(db, runs, document.extras, pool).trials()
    script = (ASSETS / "report.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        document=document,
        body=body,
        style=(ASSETS / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_inert_json({"trials": trials, "pool": pool.values}),
        version=VERSION,
    )


def _inert_json(value: Any) -> str:
    """JSON with no `<`, so that no text in it can end its script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _tone(name: str) -> str:
    return name if name in TONES else ALIASES.get(name, "neutral")


def _stack_tones(chart: Stacks) -> dict[str, str]:
    """A colour for each outcome in the chart, in its order."""
    outcomes = dict.fromkeys(outcome for stack in chart.stacks for outcome in stack.parts)
    spare = (tone for tone in SPARE_TONES if tone not in outcomes)
    return {outcome: outcome if outcome in TONES else next(spare, "neutral") for outcome in outcomes}
