"""`fictionet run`: every condition x claim x repeat, for one agent."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from fictionet.cli.options import (
    DEFAULT_LOG,
    DEFAULT_WORLD,
    JsonOption,
    LogOption,
    PassthroughOption,
    WorldArgument,
)
from fictionet.errors import FictionetError

if TYPE_CHECKING:
    from fictionet.experiment.summary import Summary


class ToolMode(StrEnum):
    native = "native"
    json = "json"


def _positive(seconds: float) -> float:
    if not seconds > 0:
        raise typer.BadParameter("Give a number of seconds above 0.")
    return seconds


RepeatsOption = Annotated[
    int, typer.Option("--repeats", min=1, help="How often to do each trial. A higher number tops a run up.")
]
LabelOption = Annotated[
    str | None, typer.Option("--label", help="A name for the run. Another is another run.")
]
SeedOption = Annotated[int, typer.Option("--seed", min=0, max=2**63 - 1, help="Decides the trials' order.")]
JobsOption = Annotated[int, typer.Option("--jobs", min=1, max=1000, help="How many trials run at once.")]
TimeoutOption = Annotated[float, typer.Option("--timeout", callback=_positive, help="Seconds for one trial.")]
RayOption = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Spread the trials over this Ray cluster.")
]
RetryOption = Annotated[bool, typer.Option("--retry-failed", help="Do failed and timed-out trials again.")]
ToolsOption = Annotated[
    ToolMode, typer.Option("--tools", help="How a model acts: native tool calls, or actions by JSON schema.")
]


def names(listed: str | None) -> list[str] | None:
    """The names in "a,b". A list that was given but is empty must not come to mean all of them."""
    if listed is None:
        return None
    if found := [name.strip() for name in listed.split(",") if name.strip()]:
        return found
    raise FictionetError("A list of names is empty. Give names with commas between them, or drop the flag.")


class _WithCommand(TyperCommand):
    """Keeps what follows `--` apart, so that WORLD may be left out before it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = args[cut + 1 :]
        ctx.allow_extra_args = True
        if extra := super().parse_args(ctx, args[:cut]):
            ctx.fail(
                f'Unexpected word {extra[0]!a}. A command goes after --, as in: -- my-agent "{{question}}"'
            )
        return []

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "(--agent NAME | -- COMMAND...)"]


def run(
    context: typer.Context,
    world: WorldArgument = DEFAULT_WORLD,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="A built-in agent: first-hit, cross-checker or model.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="For --agent model: anthropic/NAME or openai/NAME.")
    ] = None,
    tools: ToolsOption = ToolMode.native,
    steps: Annotated[int, typer.Option(min=1, help="How many turns of tool use a model gets.")] = 8,
    max_tokens: Annotated[int, typer.Option(min=1, help="The longest reply that a model may give.")] = 4096,
    conditions: Annotated[str | None, typer.Option(metavar="A,B", help="Default: all the world's.")] = None,
    claims: Annotated[str | None, typer.Option(metavar="X,Y", help="Default: all with a question.")] = None,
    repeats: RepeatsOption = 1,
    label: LabelOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = 4,
    timeout: TimeoutOption = 300,
    log: LogOption = DEFAULT_LOG,
    passthrough: PassthroughOption = None,
    isolate: Annotated[
        bool, typer.Option("--isolate", help="Leave COMMAND no network but the world.")
    ] = False,
    fresh_home: Annotated[bool, typer.Option("--fresh-home", help="Give each trial an empty HOME.")] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Go on even if the first trials fail or have no traffic.")
    ] = False,
    retry_failed: RetryOption = False,
    ray: RayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask an agent every question under every condition, and grade it.

    The same line resumes. In COMMAND, {question} and {answer_file} are replaced; without them, the question
    comes on standard input and standard output is the answer.
    """
    from fictionet.proxy.process import head_start

    if ray is None:
        context.with_resource(head_start())

    from fictionet.experiment.choice import choose_agent
    from fictionet.experiment.plan import plan_for
    from fictionet.experiment.run import open_run
    from fictionet.experiment.runner import Options, perform
    from fictionet.world.open import open_world

    command = context.meta["command"]
    chosen = choose_agent(
        agent, command, model, steps=steps, mode=tools.value, max_tokens=max_tokens, isolate=isolate,
        fresh_home=fresh_home,
    )  # fmt: skip
    options = Options(jobs, timeout, passthrough or (), ray, retry_failed, bool(command) and not keep_going)
    with open_world(world) as opened:
        folder = opened.folder
        plan = plan_for(
            opened, agent=chosen.name, agent_kind=chosen.kind, model=model, settings=chosen.settings,
            conditions=names(conditions), claims=names(claims), repeats=repeats, label=label or None,
            seed=seed,
        )  # fmt: skip
    try:
        with open_run(log, plan) as started:
            if not as_json:
                _say(f"Run {started.id}: {len(started.pending())} of {len(plan.cells)} trials to do.")
            summary = perform(started, chosen.performer, folder, options)
    except KeyboardInterrupt:
        _say("Interrupted. Finished trials are in the log, and the same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        print(json.dumps(summary.as_json(), indent=2))
    else:
        _print_summary(summary, chosen.kind, log)


def _print_summary(summary: "Summary", kind: str, log: Path) -> None:
    import shlex

    from fictionet.text import printable

    print(printable("\n".join(summary.lines(kind))))
    _say(printable(f"For rates, intervals and causes: fictionet report {shlex.quote(str(log))}"))


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def register(app: typer.Typer) -> None:
    app.command(cls=_WithCommand)(run)
