"""What a run is to do: its agent, its world, and its trials."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from fictionet.errors import FictionetError
from fictionet.log.runs import read_claims
from fictionet.world.model import Claim, WorldSpec

if TYPE_CHECKING:
    from sqlite_utils import Database

    from fictionet.world.snapshot import World

MOST_TRIALS = 1_000_000


class Cell(NamedTuple):
    """One trial's place in a run. Repeats count from 1."""

    condition: str
    claim: str
    repeat: int


@dataclass(frozen=True)
class Plan:
    """Plans that differ only in their claims, conditions and cells are parts of one run."""

    world: str
    world_hash: str
    agent: str
    agent_kind: str
    claims: tuple[Claim, ...]
    conditions: Mapping[str, Mapping[str, Any]]
    cells: tuple[Cell, ...]
    label: str | None = None
    seed: int = 0
    model: str | None = None
    study: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def shuffled(self) -> list[Cell]:
        """The cells in the seed's order, one repeat after another, so a run cut short is still balanced."""

        def place(cell: Cell) -> tuple[int, bytes]:
            return cell.repeat, hashlib.sha256(ascii((self.seed, *cell)).encode()).digest()

        return sorted(self.cells, key=place)


def plan_for(
    world: "World",
    *,
    agent: str,
    agent_kind: str,
    conditions: Sequence[str] | None = None,
    claims: Sequence[str] | None = None,
    repeats: int = 1,
    label: str | None = None,
    seed: int = 0,
    model: str | None = None,
    study: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Plan:
    """Every condition x claim x repeat. With no names given, all that the world has."""
    chosen = {name: _plain(world.spec.condition(name)) for name in conditions or world.spec.conditions}
    asked = _asked(world.spec, claims)
    if (count := len(chosen) * len(asked) * repeats) > MOST_TRIALS:
        raise FictionetError(
            f"That makes {count:,} trials, and the limit is {MOST_TRIALS:,}. Lower --repeats."
        )
    cells = tuple(
        Cell(condition, claim.name, repeat)
        for repeat in range(1, repeats + 1)
        for condition in chosen
        for claim in asked
    )
    return Plan(
        world.name,
        world.hash,
        agent,
        agent_kind,
        asked,
        chosen,
        cells,
        label,
        seed,
        model,
        study,
        settings or {},
    )


def claims_of(db: "Database", run: int) -> dict[str, Claim]:
    """The claims that a run in a log asked."""
    return {name: Claim(**arguments) for name, arguments in read_claims(db, run).items()}


def _asked(spec: WorldSpec, names: Sequence[str] | None) -> tuple[Claim, ...]:
    if not names:
        if claims := tuple(claim for claim in spec.claims.values() if claim.question):
            return claims
        raise FictionetError("The world has nothing to ask. In world.yaml, give a claim a `question`.")
    claims = tuple(spec.claim(name) for name in dict.fromkeys(names))
    for claim in claims:
        if not claim.question:
            raise FictionetError(
                f'The claim "{claim.name}" cannot be asked. In world.yaml, give it a `question`.'
            )
    return claims


def _plain(value: Any) -> Any:
    """As JSON would hold it. `dataclasses.asdict` cannot copy a read-only mapping."""
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return list(value) if isinstance(value, tuple) else value
