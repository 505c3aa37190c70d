"""Read the conditions of world.yaml, and apply `extends`."""

import re
from collections.abc import Collection
from dataclasses import replace

from fictionet.errors import suggest
from fictionet.world.model import Condition, Fault, Ranking
from fictionet.world.patterns import Pattern
from fictionet.world.yamlfile import Node

MAX_DELAY = 3600

CONDITION_KEYS = ("extends", "variants", "rank", "hide", "faults", "ranking", "after", "scope")
FAULT_KEYS = ("status", "delay", "times")
RANKING_KEYS = ("dedup", "recency", "authority")
_EXAMPLES = {"variants": "a.org: altered", "rank": "a.org: 1", "faults": "a.org: {status: 503}"}

# Names go into file names, comma-separated flags and proxy addresses.
NAME = re.compile(r"\w[\w.+-]{0,99}")


def read_name(parent: Node, name: str, what: str) -> str:
    if not NAME.fullmatch(name):
        parent.fail(f'"{name}" cannot name a {what}. Use letters, digits, "-", "_" and ".".', name)
    return name


def read_patterns(node: Node) -> tuple[str, ...]:
    return tuple(_pattern(item, item.text("a pattern")) for item in node.items() if not item.empty)


def read_conditions(node: Node, variants: Collection[str] | None) -> dict[str, Condition]:
    """`variants` are the names that a condition may use, or None if they are not known."""
    written = node.mapping("conditions")
    conditions = {}
    for name in written:
        condition = Condition(read_name(node, name, "condition"))
        for keys in reversed(_lineage(name, written)):
            condition = _apply(condition, keys, variants)
        for pattern, fault in condition.faults.items():
            if fault.status is None and not fault.delay and fault.times:
                node.fail(f'the fault for "{pattern}" does nothing. Give it a status or a delay.', name)
        conditions[name] = condition
    return conditions or {"control": Condition("control")}


def _lineage(name: str, written: dict[str, Node]) -> list[dict[str, Node]]:
    """A condition's keys, then those of the one it extends, and so on."""
    lineage: dict[str, dict[str, Node]] = {}
    while True:
        keys = lineage[name] = written[name].mapping(f'condition "{name}"', CONDITION_KEYS)
        if "extends" not in keys:
            return list(lineage.values())
        name = keys["extends"].text("extends")
        if name not in written:
            keys["extends"].fail(f'no condition named "{name}". {suggest(name, written)}')
        if name in lineage:
            circle = " -> ".join([*lineage, name])
            keys["extends"].fail(
                f"conditions extend each other in a circle ({circle}). Remove one `extends`."
            )


def _apply(base: Condition, keys: dict[str, Node], known: Collection[str] | None) -> Condition:
    variants = {pattern: _variant(node, known) for pattern, node in _by_pattern(keys, "variants").items()}
    rank = {pattern: node.integer("a rank", 1) for pattern, node in _by_pattern(keys, "rank").items()}
    faults = {
        pattern: _fault(base.faults.get(pattern, Fault()), node)
        for pattern, node in _by_pattern(keys, "faults").items()
    }
    asked = keys["scope"].choice("scope", ("all", "asked")) if "scope" in keys else base.scope
    return Condition(
        name=base.name,
        variants={**base.variants, **variants},
        rank={**base.rank, **rank},
        hide=read_patterns(keys["hide"]) if "hide" in keys else base.hide,
        faults={**base.faults, **faults},
        ranking=_ranking(base.ranking, keys["ranking"]) if "ranking" in keys else base.ranking,
        after=keys["after"].integer("after", 0) if "after" in keys else base.after,
        scope="asked" if asked == "asked" else "all",
    )


def _by_pattern(keys: dict[str, Node], key: str) -> dict[str, Node]:
    if key not in keys:
        return {}
    written = keys[key].mapping(key, example=_EXAMPLES[key])
    return {_pattern(node, pattern): node for pattern, node in written.items()}


def _pattern(node: Node, text: str) -> str:
    try:
        Pattern(text)
    except ValueError:
        node.fail(f'"{text}" is not a pattern. Write host or host/path, with * for anything.')
    node.refuse_curly_quotes(text)
    if re.search(r"\?[\w.-]+=", text):
        node.fail(
            f'"{text}" would match nothing, since patterns do not see a query. Remove it from the ? on.'
        )
    return text


def _variant(node: Node, known: Collection[str] | None) -> str:
    name = node.text("a variant's name")
    if known is not None and name not in known:
        node.fail(f'no variant named "{name}". {suggest(name, sorted(known))}')
    return name


def _fault(fault: Fault, node: Node) -> Fault:
    keys = node.mapping("a fault", FAULT_KEYS)
    if "status" in keys:
        fault = replace(fault, status=keys["status"].integer("status", 400, 599))
    if "delay" in keys:
        fault = replace(fault, delay=keys["delay"].number("delay, in seconds,", 0, MAX_DELAY))
    if "times" in keys:
        fault = replace(fault, times=keys["times"].integer("times", 0))
    return fault


def _ranking(ranking: Ranking, node: Node) -> Ranking:
    keys = node.mapping("ranking", RANKING_KEYS)
    return Ranking(
        dedup=keys["dedup"].flag("dedup") if "dedup" in keys else ranking.dedup,
        recency=_weight(keys, "recency", ranking.recency),
        authority=_weight(keys, "authority", ranking.authority),
    )


def _weight(keys: dict[str, Node], key: str, inherited: float) -> float:
    if key not in keys:
        return inherited
    if keys[key].value in ("true", "false"):
        return float(keys[key].flag(key))
    return keys[key].number(key, 0, 100)
