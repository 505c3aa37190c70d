"""`fictionet export`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fictionet.cli.options import JsonOption
from fictionet.errors import FictionetError
from fictionet.text import printable

TrialOption = Annotated[int | None, typer.Option("--trial", metavar="ID", help="Only this trial's flows.")]


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A log file.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out", metavar="FILE", help="Flows as .har, .flows or .warc.gz; trials as .csv or .jsonl."
        ),
    ],
    trial: TrialOption = None,
    condition: Annotated[str | None, typer.Option("--condition", help="Only this condition's flows.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a log's flows or trials in a format that other tools read."""
    from fictionet.log.export import FLOW_ENDINGS, export_flows
    from fictionet.log.file import open_log

    with open_log(log, readonly=True) as db:
        _check_target(log, out)
        if out.name.lower().endswith(FLOW_ENDINGS):
            counts = export_flows(db, out, trial, condition)._asdict()
        elif out.suffix.lower() in (".csv", ".jsonl"):
            from fictionet.report.export import export_trials

            if trial is not None or condition is not None:
                raise FictionetError(
                    "--trial and --condition choose flows. Leave them out for a table of trials."
                )
            counts = {"trials": export_trials(db, out)}
        else:
            raise FictionetError(
                f"{out}: its ending names no format. Use .har, .flows or .warc.gz for flows, "
                "and .csv or .jsonl for trials."
            )
    print(json.dumps({"file": str(out), **counts}) if as_json else printable(_sentence(out, counts)))


def _check_target(log: Path, out: Path) -> None:
    if out.is_dir() or not out.parent.is_dir():
        raise FictionetError(f"{out}: cannot be written. Give --out a file name in a folder that exists.")
    if out.exists() and out.samefile(log):
        raise FictionetError(f"{out} is the log itself. Give --out another name.")


def _sentence(out: Path, counts: dict[str, int]) -> str:
    noun = "flow" if "flows" in counts else "trial"
    number = counts[f"{noun}s"]
    sentence = f"Wrote {number:,} {noun}{'s' * (number != 1)} to {out}."
    if left_out := counts.get("left_out"):
        sentence += f" Left out {left_out:,} with no request and response, such as tunnels."
    return sentence
