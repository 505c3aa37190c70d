"""Deciding whether a plan continues a run in the log, and adding what that run lacks."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fictionet.errors import FictionetError
from fictionet.experiment.plan import Plan, claims_of
from fictionet.log.file import timestamp, writing
from fictionet.log.runs import delete_run, insert, reopen_trials, storable
from fictionet.version import VERSION

if TYPE_CHECKING:
    from sqlite_utils import Database

STOPPED_EARLY = "stopped_early"  # a material: the ids of the trials that stopped the run


def identity(plan: Plan) -> dict[str, Any]:
    """The columns of `runs` in which two plans for one run agree."""
    columns = {
        "world": plan.world,
        "agent": plan.agent,
        "model": plan.model,
        "label": plan.label,
        "seed": plan.seed,
        "study": plan.study,
        "plan": json.dumps(plan.settings, sort_keys=True),
    }
    return {name: storable(value) for name, value in columns.items()}


def start_or_resume(db: "Database", plan: Plan, log: str) -> int:
    """The id of the plan's run. If the plan is refused, the log is as it was."""
    columns = identity(plan)
    where = " AND ".join(f"{name} IS :{name}" for name in columns)
    with writing(db.conn):
        run = next(db.query(f"SELECT * FROM runs WHERE {where}", columns), None)
        if run:
            _undo_early_stop(db, run["id"])
        if run and run["world_hash"] != plan.world_hash:
            if _has_results(db, run["id"]):
                raise FictionetError(_changed_world(db, run, plan, log))
            delete_run(db, run["id"])
            run = None
        fresh = {"world_hash": plan.world_hash, "agent_kind": plan.agent_kind, "version": VERSION}
        run_id: int = run["id"] if run else insert(db, "runs", {**columns, **fresh, "started": timestamp()})
        _extend(db, run_id, plan)
    return run_id


def _undo_early_stop(db: "Database", run: int) -> None:
    """The trials that stopped a run tell of a broken set-up, not of the agent."""
    where, values = "FROM run_materials WHERE run = ? AND name = ?", [run, STOPPED_EARLY]
    if marker := db.conn.execute(f"SELECT value {where}", values).fetchone():
        reopen_trials(db, json.loads(marker[0]))
        db.conn.execute(f"DELETE {where}", values)


def _has_results(db: "Database", run: int) -> bool:
    sql = (
        "SELECT 1 FROM trials WHERE run = :run AND state != 'pending'"
        " UNION ALL SELECT 1 FROM run_materials WHERE run = :run"
    )
    return db.conn.execute(sql, {"run": run}).fetchone() is not None


def _extend(db: "Database", run: int, plan: Plan) -> None:
    for position, claim in enumerate(plan.claims, _next_position(db, "run_claims", run)):
        row = {
            "run": run,
            "position": position,
            "claim": claim.name,
            "question": claim.question,
            "answerable": claim.answerable,
            "truth": json.dumps(claim.truth, ensure_ascii=False),
            "variants": json.dumps(dict(claim.variants), ensure_ascii=False),
            "tags": json.dumps(dict(claim.tags), ensure_ascii=False),
        }
        insert(db, "run_claims", row, conflict="IGNORE")
    for position, name in enumerate(plan.conditions, _next_position(db, "run_conditions", run)):
        row = {"run": run, "position": position, "condition": name}
        insert(
            db, "run_conditions", {**row, "definition": json.dumps(plan.conditions[name])}, conflict="IGNORE"
        )
    db.conn.executemany(
        "INSERT OR IGNORE INTO trials (run, condition, claim, repeat, state) VALUES (?, ?, ?, ?, 'pending')",
        ((run, *cell) for cell in plan.shuffled()),
    )


def _next_position(db: "Database", table: str, run: int) -> int:
    sql = f"SELECT coalesce(max(position), 0) + 1 FROM {table} WHERE run = ?"
    return int(db.conn.execute(sql, [run]).fetchone()[0])


def _changed_world(db: "Database", run: dict[str, Any], plan: Plan, log: str) -> str:
    claims = claims_of(db, run["id"])
    rows = db.query("SELECT condition, definition FROM run_conditions WHERE run = ?", [run["id"]])
    conditions = {row["condition"]: json.loads(row["definition"]) for row in rows}
    changes = [
        f'the claim "{claim.name}"'
        for claim in plan.claims
        if claim.name in claims and claims[claim.name] != replace(claim, pages=())
    ] + [
        f'the condition "{name}"'
        for name, definition in plan.conditions.items()
        if name in conditions and conditions[name] != json.loads(json.dumps(definition))
    ]
    what = ", ".join(changes[:5]) or "its pages, or a part of world.yaml that this run does not ask about"
    return (
        f'The world "{plan.world}" has changed since run {run["id"]} in {log} began ({run["started"][:10]}): '
        f"{what}. Trials of two worlds are not mixed in one run. Undo the change to resume, "
        "or start a new run with another --label or --log."
    )
