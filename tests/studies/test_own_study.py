"""The study that docs/studies.md shows how to write."""

import json
import re
import sys

from support.studies import fictionet, models, rows


def test_the_example_runs_and_is_reported(root, tmp_path, monkeypatch, make_world):
    (code,) = re.findall(r"```python\n(.*?)```", (root / "docs/studies.md").read_text(encoding="utf-8"), re.S)
    spec = "claims:\n  height: {question: 'How tall?', truth: 31 m, variants: {altered: 44 m}}"
    world = make_world(spec, {"a.org/index.md": "It is 31 m tall."})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["challenge.py", str(world), "openai/m"])
    with models(["31 m.", "44 m."]):
        exec(code, {})
    assert rows("challenge.db", "SELECT outcome, detail FROM trials") == [
        ("fooled", '{"first_answer": "31 m."}')
    ]
    assert json.loads(fictionet("report", "challenge.db", "--json"))["runs"][0]["agent"] == "challenged"
