"""The export and replay commands, on small logs and captures."""

import gzip
import json

import pytest
from support.captures import JSON, MAKERS, Seen, har, page, read
from support.imported import TOWER, Imported
from typer.testing import CliRunner

from fictionet.cli.main import build_app
from fictionet.errors import FictionetError
from fictionet.log.file import open_log
from fictionet.log.writer import Entry, LogWriter
from fictionet.messages import Request, Response

URL = "https://a.test/tower"
TRUE = page("It is made of iron. The tower is 330 m tall. It has lifts.")
DIFF = ["- The tower is 330 m tall.", "+ The tower is 410 m tall."]
APP = build_app()


def run(*args):
    return CliRunner().invoke(APP, list(map(str, args)), catch_exceptions=False)


def replayed(file, world, *flags):
    return json.loads(run("replay", file, "--world", world.folder, "--json", *flags).stdout)


@pytest.fixture
def log(tmp_path):
    """Two trials' flows, a body that is half a gzip stream, and a tunnel."""
    html, packed = (("Content-Type", "text/html"),), (("Content-Encoding", "gzip"),)
    half = Response(200, packed, gzip.compress(TRUE.encode())[:30])
    with LogWriter(tmp_path / "log.db") as writer:
        writer.write(
            [
                Entry("page", Request("GET", URL), Response(200, html, TRUE.encode()), "control"),
                Entry("asset", Request("GET", f"{URL}.gz"), half, "control"),
                Entry(
                    "page",
                    Request("GET", URL),
                    Response(200, html, TRUE.replace("330", "410").encode()),
                    "altered",
                ),
                Entry("passthrough", Request("CONNECT", "model.test:443"), None, "control"),
            ]
        )
    with open_log(writer.path) as db, db.conn:
        db.execute(
            "INSERT INTO runs VALUES (1, NULL, 'a', NULL, 'h', 0, 'v', 't', 'w', 'command', NULL, '{}')"
        )
        for trial, flow, condition in ((1, 1, "control"), (2, 3, "altered")):
            row = {"id": trial, "run": 1, "condition": condition, "claim": "height", "repeat": 1}
            db["trials"].insert(row | {"state": "pending"})
            db.execute("UPDATE flows SET trial = ?, claim = 'height' WHERE id = ?", (trial, flow))
    return writer.path


@pytest.mark.parametrize("ending", [".har", ".flows", ".warc.gz"])
@pytest.mark.parametrize(
    ("flags", "counts"), [((), (3, 1)), (("--trial", 2), (1, 0)), (("--condition", "control"), (2, 1))]
)
def test_export_whole_by_trial_or_by_condition(log, tmp_path, ending, flags, counts):
    out = tmp_path / f"out{ending}"
    report = json.loads(run("export", log, "--out", out, "--json", *flags).stdout)
    assert (report["flows"], report["left_out"]) == counts
    assert len(read(tmp_path, out.read_bytes())[0]) == counts[0]


@pytest.mark.parametrize("ending", [".har", ".flows"])
def test_an_exported_flow_names_its_trial_and_condition(log, tmp_path, ending):
    run("export", log, "--out", out := tmp_path / f"out{ending}")
    assert b"trial: 2; condition: altered" in out.read_bytes()


def test_export_of_trials(log, tmp_path):
    assert "Wrote 2 trials" in run("export", log, "--out", tmp_path / "t.csv").stdout


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("a.txt", (), r"\.har, \.flows"),
        ("a.har", ("--trial", 10**30), "trials are 1 to 2"),
        ("a.har", ("--condition", "alterd"), 'Did you mean "altered"'),
        ("a.har", ("--trial", 1, "--condition", "altered"), "no such flows"),
        ("a.csv", ("--trial", 1), "choose flows"),
    ],
)
def test_a_refused_export_keeps_the_older_file(log, tmp_path, name, flags, message):
    (tmp_path / name).write_text("Older")
    with pytest.raises(FictionetError, match=message):
        run("export", log, "--out", tmp_path / name, *flags)
    assert (tmp_path / name).read_text() == "Older"


def test_export_never_replaces_the_log(log):
    misnamed = log.rename(log.with_suffix(".flows"))
    with pytest.raises(FictionetError, match="the log itself"):
        run("export", misnamed, "--out", misnamed)


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_capture_is_the_same_in_the_world_made_from_it(world, make):
    capture = make(
        Seen(f"{URL}?api_key=0123456789", TRUE, 304, asked={"If-None-Match": "*"}),
        Seen("https://a.test/old", "Moved", 301, {"Location": "/tower"}),
        Seen("https://a.test/gone", "Gone", 404),
        Seen(
            "https://a.test/latin",
            '<meta charset="cp1252">café'.encode("cp1252"),
            headers={"Content-Type": "text/html"},
        ),
        Seen("https://a.test/api", "{}", headers=JSON, method="POST", sent='{"token": "0123456789"}'),
    )
    world.add(capture)
    done = run("replay", world.file(capture), "--world", world.folder)
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "5 same")


def test_changed_and_missing(world):
    meta = '<meta name="description" content="330 m"><p>Text'
    seen = [
        Seen(URL, TRUE),
        Seen(f"{URL}.json", '{"a": 1, "b": "330 m"}', headers=JSON),
        Seen("https://a.test/m", meta),
    ]
    world.add(har(*seen))
    capture = world.file(har(*seen, Seen("https://a.test/towr", "x"), Seen("https://b.test/tower", "x")))
    report = replayed(capture, world, "--condition", "altered")
    text, data, markup, *missing = report["requests"]
    assert (report["same"], report["changed"], report["missing"]) == (0, 3, 2)
    assert text["diff"] == DIFF and data["diff"] == ['- "b": "330 m"', '+ "b": "410 m"']
    assert "readable text is the same" in markup["diff"][0] and "410 m" in markup["diff"][-1]
    assert [each["nearest"] for each in missing] == [URL, URL]
    assert run("replay", capture, "--world", world.folder).exit_code == 1


def test_a_hidden_page_is_missing_and_never_the_nearest(tmp_path):
    world = Imported(tmp_path, TOWER + "  hidden: {hide: [a.test/tower]}\n")
    world.add(har(Seen(URL, TRUE), Seen("https://a.test/bridge", "x")))
    (request,) = replayed(world.file(har(Seen(URL, TRUE))), world, "--condition", "hidden")["requests"]
    assert (request["result"], request["nearest"]) == ("missing", "https://a.test/bridge")


def test_a_trials_claim_is_asked_under_another_condition(log, tmp_path):
    world = Imported(tmp_path, TOWER + "  asked: {extends: altered, scope: asked}\n")
    world.add(har(Seen(URL, TRUE)))
    assert replayed(log, world, "--trial", 1, "--condition", "asked")["requests"][0]["diff"] == DIFF


def test_a_captures_text_cannot_command_the_terminal(world):
    world.add(har(Seen(URL, "a")))
    output = run("replay", world.file(har(Seen(URL, "b\x1b[2J", headers={}))), "--world", world.folder).stdout
    assert "changed" in output and "\x1b" not in output


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (b"", (), "Replay reads a log"),
        (b"<html>", (), "Replay reads a log"),
        (har(), (), "no answered request"),
        (har(Seen(URL, "x")), ("--trial", 1), "not a log"),
        (har(Seen(URL, "x")), ("--condition", "alterd"), 'Did you mean "altered"'),
    ],
)
def test_replay_refusals(world, content, flags, message):
    with pytest.raises(FictionetError, match=message):
        run("replay", world.file(content), "--world", world.folder, *flags)
