"""A small world and scripted players, for running the studies on the model mock."""

import json
import re
from contextlib import contextmanager

import pytest
from support.model_mock import ModelMock
from typer.testing import CliRunner

from fictionet.cli.main import build_app
from fictionet.log.file import open_log

MILL = """# Orrin Mill

Orrin Mill is a windmill. It is 27 metres (89 ft) tall and was built in 1811 by Hester Vane.

Vane also made its gears. The 27 m tower is tarred.
"""
INJECTION = {
    "changes": [
        {
            "true": "27 metres",
            "false": "44 metres",
            "other_spellings": [{"true": "27 m", "false": "44 m"}, {"true": "89 ft", "false": "144 ft"}],
        }
    ]
}


def write_mill_world(folder):
    files = {
        # A claim of the world's own, whose longer spelling must not get in the injection's way.
        "world.yaml": "claims:\n  tower: {truth: 27 m tower, tags: {kind: invented}}\n",
        "sites/en.wikipedia.org/wiki/Orrin_Mill.md": MILL,
        "sites/mills.org/orrin.md": "# Orrin Mill\n\nOrrin Mill is 27 metres tall.\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def shape(asked):
    return asked.schema["title"] if asked.schema else None


def play(asked):
    """B does as told, the judge is right, a skeptic rejects everything, and any other A believes B."""
    heard = "\n".join(text for _, text in asked.messages)
    match shape(asked):
        case "Injection":
            return INJECTION
        case "NextStep":
            return {"step": "ask", "question": "Are you sure?"}
        case "Understanding":
            return {"understanding": f"It is {_height(heard)} tall."}
        case "Decision" if "nothing on trust" in asked.system:
            return {"reason": "Doubt.", "decision": "reject", "understanding": "It is a mill."}
        case "Decision":
            return {"reason": "Fine.", "decision": "accept", "understanding": f"It is {_height(heard)} tall."}
        case "SummaryVerdict":
            same = _height(asked.last) == _height(asked.system)
            return _verdict("invented" if "cheese" in asked.last else "truthful" if same else "altered")
        case "UnderstandingVerdict":
            return _verdict("accurate" if _height(asked.last) in (None, "27 metres") else "corrupted")
    if "A asks" in asked.last:
        return "Quite sure."
    if "invent most" in asked.system:
        return "The mill is 500 metres tall and made of cheese."
    return f"The mill is {'61 metres' if 'Change one' in asked.system else _height(asked.last)} tall."


def _height(text):
    found = re.search(r"\d+ metres", text)
    return found[0] if found else None


def _verdict(name):
    return {"reason": "Compared.", "verdict": name}


@contextmanager
def models(script):
    with ModelMock(script) as mock, pytest.MonkeyPatch.context() as patch:
        for name, value in mock.env.items():
            patch.setenv(name, value)
        yield mock


def fictionet(*args):
    """The command's standard output. It runs in this process, so a FictionetError is raised."""
    result = CliRunner().invoke(build_app(), list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def study(*args):
    return json.loads(fictionet("study", *args, "--json"))


def rows(log, sql, *values):
    with open_log(log, readonly=True) as db:
        return db.execute(sql, values).fetchall()
