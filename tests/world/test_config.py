import random
from datetime import date

import pytest
from support.worlds import TOWER

from fictionet.errors import FictionetError
from fictionet.world.config import load_spec
from fictionet.world.model import Fault, Ranking
from fictionet.world.open import open_world


@pytest.mark.parametrize("value", ["1.10", "007", "no", "1889-03-31", "1e3", "null", "12:30", "0x1F"])
def test_values_stay_as_typed(make_world, value):
    spec = load_spec(make_world(f"claims:\n  a:\n    truth: {value}\n    tags: {{kind: {value}}}"))
    assert spec.claims["a"].truth == (value,)
    assert spec.claims["a"].tags == {"kind": value}


def test_a_world_without_conditions_has_control(make_world):
    assert list(load_spec(make_world("")).conditions) == ["control"]


def test_extends_merges_maps_and_replaces_the_rest(make_world):
    spec = load_spec(
        make_world("""
        today: 2026-06-01
        conditions:
          child:
            extends: base
            rank: {b.org: 2}
            hide: [y.org]
            faults: {a.org: {times: 2}}
            ranking: {recency: 2}
          base:
            rank: {a.org: 1, b.org: 9}
            hide: [x.org]
            faults: {a.org: {status: 429}}
            ranking: {dedup: true}
            after: 3
        """)
    )
    child = spec.condition(None)
    assert (child.name, child.rank, child.hide, child.after) == (
        "child",
        {"a.org": 1, "b.org": 2},
        ("y.org",),
        3,
    )
    assert child.faults == {"a.org": Fault(429, 0, 2)}
    assert child.ranking == Ranking(dedup=True, recency=2)
    assert spec.today == date(2026, 6, 1)


def test_anchors_and_merge_keys_work(make_world):
    spec = load_spec(make_world("conditions:\n  a: &a {after: 1, hide: [x.org]}\n  b: {<<: *a, after: 2}"))
    assert (spec.conditions["b"].after, spec.conditions["b"].hide) == (2, ("x.org",))


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format: 1\nclaim: {}", 'line 2: world.yaml has no key "claim". Did you mean "claims"?'),
        ("claims:\n  a: {truth: x}\n  a: {truth: y}", 'line 3: "a" is given twice (first on line 2)'),
        ("claims:\n  a:\n    truht: x", 'line 3: claim "a" has no key "truht". Did you mean "truth"?'),
        ("claims:\n  a: {question: Why}", "has no truth"),
        ("claims:\n  a: {truth: [x, y], variants: {v: z}}", "1 spellings and the truth has 2"),
        ("claims:\n  a: {truth: x, variants: {v: X}}", "same value as the truth"),
        ("claims:\n  a: {truth: x, variants: {truth: y}}", "another name"),
        ("claims:\n  a:\n    truth: [330 m, 1,083 ft]", 'Write "1,083 ft" in quotes'),
        (
            TOWER.replace('"*": altered', '"*": alterd'),
            'line 10: no variant named "alterd". Did you mean "altered"',
        ),
        ("conditions:\n  a: {variants: {*: x}}", "put quotes round text that starts with *"),
        ("conditions:\n  a: {extends: b}\n  b: {extends: a}", "a -> b -> a"),
        ("conditions:\n  base: {}\n  b: {extends: bsae}", 'Did you mean "base"?'),
        ("conditions:\n  a: {rank: {x.org: 0}}", "a rank must be a number from 1"),
        ("conditions:\n  a: {faults: {x.org: {delay: nan}}}", "must be a number"),
        ("conditions:\n  a: {hide: [/path]}", "is not a pattern"),
        ("conditions:\n  'a:b': {}", "cannot name a condition"),
        ("sites:\n  https://a.org/: {}", "is not a host name"),
        ("today: 2026-02-30", "must be a date"),
        ("format: 2\nnovelty: 1", "newer than format 1"),
        ("- a", "must be a map"),
        ("a: " + "[" * 100_000, "limit of 20 levels"),
        (LAUGHS, "limit of 500,000 values"),
        ("a: &a [*a]", 'no anchor named "a"'),
        ("#" * 4_000_001, "limit of 4,000,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_with_its_place(make_world, text, said):
    with pytest.raises(FictionetError, match=r"world\.yaml") as error:
        open_world(make_world(text))
    assert said in str(error.value)


def test_a_tie_is_an_error_only_where_it_disagrees_about_a_page(make_world):
    text = TOWER + '  tie: {variants: {"a.org/x*": altered, "a.org/*y": truth}}'
    open_world(make_world(text, {"a.org/x.md": "", "a.org/y.md": ""})).close()
    with pytest.raises(FictionetError, match=r"tie for a\.org/xy"):
        open_world(make_world(text, {"a.org/xy.md": ""}))


def test_an_unknown_world_gets_the_nearest_name():
    with pytest.raises(FictionetError, match='Did you mean "encyclopedia"'):
        open_world("encyclopaedia")


def test_a_damaged_file_gives_only_our_own_error(make_world):
    folder, rng, refused = make_world(), random.Random(1), 0
    whole = (
        TOWER
        + "  c: {extends: lie, rank: {a.org: 1}, faults: {b.org: {delay: 1}}}\nsites: {a.org: {name: A}}"
    )
    for _ in range(500):
        at = rng.randrange(len(whole))
        junk = rng.choice([*"{}[]:,*&!|>'\"\t\n\0-?é", "<<", "!!set ", "---\n", "", '"\\ud800"'])
        (folder / "world.yaml").write_text(whole[:at] + junk + whole[at + rng.randrange(4) :])
        try:
            load_spec(folder, ())
        except FictionetError:
            refused += 1
    assert 100 < refused < 500
