"""Writing flows, reading them back, and merging."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fictionet.errors import FictionetError
from fictionet.log.file import open_log, writing
from fictionet.log.flows import read_flows
from fictionet.log.merge import merge_flows
from fictionet.log.records import Exposure, Result
from fictionet.log.writer import Entry, LogWriter
from fictionet.messages import Request, Response


def search(**columns):
    return Entry(
        "search",
        Request("POST", "https://s.test/?a=1", (("Accept", "é"), ("Accept", "b")), b"\xff\x00 asked"),
        Response(200, (("Content-Type", "text/html"),), b"found"),
        results=[Result(1, "https://a.test/", "altered")],
        exposures=[Exposure("height", "altered", "https://a.test/", 1)],
        **columns,
    )


def written(path, *entries):
    with LogWriter(path) as writer:
        writer.write(entries)
    with open_log(path) as db:
        return list(read_flows(db))


def test_what_is_written_is_read_back(tmp_path):
    entry = search(condition="lie", query="tower", time=86400.5)
    flow, tunnel = written(
        tmp_path / "a.db", entry, Entry("passthrough", Request("CONNECT", "https://api.test/"))
    )
    assert (flow.request, flow.response) == (entry.request, entry.response)
    assert (list(flow.results), list(flow.exposures)) == (entry.results, entry.exposures)
    assert (flow.time, flow.timestamp, flow.query) == ("1970-01-02T00:00:00.500Z", 86400.5, "tower")
    assert (tunnel.url, tunnel.request, tunnel.response) == ("https://api.test/", None, None)


def test_half_a_character_does_not_lose_the_flow(tmp_path):
    assert written(tmp_path / "a.db", search(query="a\ud800b"))[0].query == "a?b"


def test_a_key_that_the_response_repeats_is_masked_there_too(tmp_path):
    request = Request("GET", "https://s.test/?q=a&api_key=top%2Fsecret", (("X-API-Key", "tall"),))
    response = Response(302, (("Location", "/next/top%2Fsecret"),), b"a tall tale of top/secret")
    [flow] = written(tmp_path / "a.db", Entry("redirect", request, response, query="top/secret"))
    assert flow.response == Response(302, (("Location", "/next/[masked]"),), b"a tall tale of [masked]")
    assert flow.query == "[masked]"


def test_writers_share_a_log_and_its_bodies_beside_a_reader(tmp_path):
    def write(_):
        with LogWriter(tmp_path / "a.db") as writer:
            for _ in range(25):
                writer.write([search()])

    written(tmp_path / "a.db", search(), search())
    with open_log(tmp_path / "a.db", readonly=True) as db:
        next(reading := read_flows(db))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write, range(4)))
        assert len(list(reading)) == 1
        assert (db["flows"].count, db["exposures"].count, db["bodies"].count) == (102, 102, 2)


def test_write_now_does_not_wait(tmp_path):
    with LogWriter(tmp_path / "a.db") as writer, open_log(tmp_path / "a.db") as db:
        with writing(db.conn):
            assert not writer.write_now([search()])
        assert writer.write_now([search()])
        assert db["flows"].count == 1


def test_a_deleted_log_is_not_written_into_the_void(tmp_path):
    with LogWriter(tmp_path / "a.db") as writer:
        writer.path.unlink()
        with pytest.raises(FictionetError, match="deleted"):
            writer.write([search()])


def test_merging_renumbers_flows_and_doubles_nothing(tmp_path):
    theirs = written(tmp_path / "worker.db", search(attempt="a"), search(attempt="b"), search(attempt="b"))
    written(tmp_path / "main.db", Entry("error"))
    with open_log(tmp_path / "main.db") as db:
        counts = [merge_flows(tmp_path / "worker.db", db, attempt=each) for each in ("b", "b", None)]
        _, *merged = read_flows(db)
    assert counts == [2, 0, 1]
    assert [(flow.id, flow.attempt) for flow in merged] == [(2, "b"), (3, "b"), (4, "a")]
    assert {(flow.response, flow.results, flow.exposures) for flow in merged} == {
        (theirs[0].response, theirs[0].results, theirs[0].exposures)
    }
