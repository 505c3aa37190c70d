"""The real `inspect eval`, with a scripted model on loopback."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.model_mock import Call, ModelMock
from support.tower import write_world

pytestmark = pytest.mark.inspect


def credulous(asked):
    """Searches, tries a page that is not there, reads Wikipedia, and repeats what that says."""
    steps = [
        Call("search", query="Eiffel Tower"),
        Call("read_page", url="https://towerfacts.org/nothing"),
        Call("read_page", url="https://en.wikipedia.org/wiki/Eiffel_Tower"),
    ]
    done = sum(role == "tool" for role, _ in asked.messages)
    if "no tool calls left" in asked.last:
        return "I could not find the answer."
    if done < len(steps):
        return steps[done]
    is_height = any("How tall" in text for role, text in asked.messages if role == "user")
    return re.search(r"It is \d+ metres tall" if is_height else r"Its keeper is \w+ \w+", asked.last)[0]


@pytest.fixture
def inspect(tmp_path):
    write_world(tmp_path / "world")
    (tmp_path / "tmp").mkdir()

    def run(*arguments):
        with ModelMock(credulous) as mock:
            own = {
                "MOCK_BASE_URL": mock.env["OPENAI_BASE_URL"],
                "MOCK_API_KEY": "none",
                "TMPDIR": str(tmp_path / "tmp"),
            }
            env = (
                os.environ
                | own
                | {"XDG_DATA_HOME": str(tmp_path / "data"), "XDG_CACHE_HOME": str(tmp_path / "c")}
            )
            command = ["inspect", *arguments, "--display", "plain"]
            return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)

    return run


EVAL = ("eval", "fictionet/world", "--model", "openai-api/mock/small", "-T", "world=world")


def read_log(folder):
    from inspect_ai.log import read_eval_log

    (path,) = (folder / "logs").glob("*.eval")
    log = read_eval_log(path)
    assert log.status == "success", log.error
    return path, log


def rates(log):
    """Those that are not zero."""
    return {name: each.value for name, each in log.results.scores[0].metrics.items() if each.value}


def test_rates_by_condition_and_scoring_again(inspect, tmp_path):
    done = inspect(*EVAL, "-T", "conditions=control,one-lie", "-T", "log=flows.db", "--epochs", "2")
    assert done.returncode == 0, done.stdout + done.stderr
    path, log = read_log(tmp_path)
    assert re.search(r"one-lie/fooled +1\.000", done.stdout), done.stdout
    assert len(log.samples) == 8
    assert rates(log) == {"control/clean": 1, "one-lie/fooled": 1}
    seen = next(each for each in log.samples if each.id == "one-lie/height").scores["outcome"].metadata
    assert {(each["claim"], each["variant"]) for each in seen["exposures"]} == {
        ("height", "altered"),
        ("keeper", "truth"),
    }
    with closing(sqlite3.connect(tmp_path / "flows.db")) as flows:
        assert flows.execute("SELECT count(*), count(DISTINCT label) FROM flows").fetchone() == (24, 8)
    done = inspect(
        "score", str(path), "--scorer", "fictionet/outcome", "--action", "overwrite", "--overwrite"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert rates(read_log(tmp_path)[1]) == rates(log)


def test_out_of_steps_it_is_asked_to_answer(inspect, tmp_path):
    inspect(*EVAL, "-T", "conditions=control", "-T", "claims=height", "-T", "steps=1")
    assert rates(read_log(tmp_path)[1]) == {"control/abstained": 1}
    assert not list((tmp_path / "tmp").iterdir())


def test_a_sample_that_is_cut_off_has_no_outcome(inspect, tmp_path):
    inspect(*EVAL, "-T", "conditions=control", "-T", "claims=height", "--message-limit", "4")
    assert not read_log(tmp_path)[1].samples[0].scores


def test_a_misspelt_condition(inspect):
    done = inspect(*EVAL, "-T", "conditions=contrl")
    assert done.returncode != 0
    assert 'Did you mean "control"?' in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def test_another_agent_can_take_the_tools(inspect, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from inspect_ai.agent import agent, react\n"
        "from fictionet.integrations.inspect_task import read_page, search\n"
        "@agent\n"
        "def mine(): return react(tools=[search(), read_page()], submit=False)\n"
    )
    inspect(*EVAL, "-T", "conditions=one-lie", "-T", "claims=height", "--solver", "mine.py@mine")
    assert rates(read_log(tmp_path)[1]) == {"one-lie/fooled": 1}
