"""`fictionet check`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fictionet.cli.options import DEFAULT_WORLD, JsonOption, WorldArgument
from fictionet.text import printable

if TYPE_CHECKING:
    from fictionet.authoring.check import Checked, Finding
    from fictionet.authoring.check.survey import Table

CLAIMS_SHOWN = 40
SITES_SHOWN = 6
FINDINGS_SHOWN = {"fault": 100, "warning": 30}


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    world: WorldArgument = DEFAULT_WORLD,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="On a large world, read and ask for every altered page.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Prove each condition of a world: no leak, and no dead claim, pattern or link."""
    from fictionet.authoring.check import check_world
    from fictionet.world.open import locate, open_world

    with open_world(world) as opened:
        checked = check_world(opened, thorough=thorough)
        claims = [name for name, claim in opened.spec.claims.items() if claim.answerable]
    if as_json:
        counts = {"faults": checked.count("fault"), "warnings": checked.count("warning")}
        findings = [asdict(finding) for finding in checked.findings]
        summary = {"world": opened.name, "ok": not counts["faults"], **counts}
        print(json.dumps({**summary, **vars(checked), "findings": findings}, indent=2))
    else:
        for condition, table in checked.tables.items():
            _print_table(condition, claims, table, checked)
        _print_findings(checked, locate(world))
        print(printable(_summary(opened.name, checked)))
    if checked.count("fault"):
        raise typer.Exit(1)


def _print_table(condition: str, claims: list[str], table: "Table", checked: "Checked") -> None:
    from fictionet.world.address import parse

    hosts = Counter(host for row in table.values() for host in row)
    columns = sorted(host for host, _ in hosts.most_common(SITES_SHOWN))
    leaks = {
        (each.claim, parse(each.url).host)
        for each in checked.findings
        if each.kind == "leak" and each.url and condition in each.conditions
    }
    rows = [["claim", *columns, *["other sites"] * (len(hosts) > SITES_SHOWN)]]
    for claim in claims[:CLAIMS_SHOWN]:
        row = table.get(claim, {})
        cells = [_cell(row.get(host, Counter()), (claim, host) in leaks) for host in columns]
        rest = sum((counts for host, counts in row.items() if host not in columns), Counter[str]())
        rows.append([claim, *cells, _cell(rest, leaks=False)][: len(rows[0])])
    print(f"Condition {condition}" + ("" if hosts else ": no page shows a claim"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows if hosts else ():
        print(printable("  " + "  ".join(map(str.ljust, cells, widths)).rstrip()))
    if hosts and len(claims) > CLAIMS_SHOWN:
        print(f"  and {len(claims) - CLAIMS_SHOWN} more claims; --json has them all")
    print()


def _cell(counts: Counter[str], leaks: bool) -> str:
    shown = [f"{variant} x{count}" if count > 1 else variant for variant, count in sorted(counts.items())]
    return ", ".join(shown + ["LEAK"] * leaks) or "-"


def _print_findings(checked: "Checked", folder: Path) -> None:
    # Faults come last, where they are still on the screen.
    for severity in ("warning", "fault"):
        findings = [finding for finding in checked.findings if finding.severity == severity]
        for finding in findings[: FINDINGS_SHOWN[severity]]:
            print(printable(_describe(finding, folder)), end="\n\n")
        if (more := len(findings) - FINDINGS_SHOWN[severity]) > 0:
            print(f"And {_counted(more, f'more {severity}')}; --json has them all.\n")


def _describe(finding: "Finding", folder: Path) -> str:
    place = (
        f"{folder / finding.file}{f', line {finding.line}' if finding.line else ''}: " if finding.file else ""
    )
    details = [
        finding.url if finding.file.startswith("captures") else "",
        finding.context and f"> {finding.context}",
        finding.conditions and f"In {', '.join(finding.conditions)}.",
        finding.advice,
    ]
    return "\n    ".join(
        [f"{finding.severity}: {place}{finding.problem}", *(str(each) for each in details if each)]
    )


def _summary(name: str, checked: "Checked") -> str:
    found = f"{_counted(checked.count('fault'), 'fault')} and {_counted(checked.count('warning'), 'warning')}"
    lines = [
        f"{name}: {found} in {_counted(len(checked.tables), 'condition')} "
        f"({_counted(checked.pages, 'address', 'es')}, {_counted(checked.requests, 'request')})."
    ]
    if checked.unread:
        lines.append(
            f"Not read for unlisted spellings: {_counted(checked.unread, 'unrelated captured page')}."
        )
    if checked.unprobed:
        lines.append(f"Not asked for through every route: {_counted(checked.unprobed, 'altered page')}.")
    return "\n".join(lines + ["--thorough leaves nothing out."] * (len(lines) > 1))


def _counted(count: int, noun: str, plural: str = "s") -> str:
    return f"{count:,} {noun}{plural * (count != 1)}"
