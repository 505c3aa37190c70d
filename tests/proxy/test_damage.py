"""What holds when something breaks under a running proxy."""

import itertools
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
from support.proxies import start, wait_for


def test_every_answered_request_is_in_the_log_after_kill_9(path, world, tmp_path):
    answered = []

    def load(worker):
        with proxy.client() as client, suppress(httpx.TransportError):
            for number in itertools.count():
                url = f"https://wiki.test/tower?{worker}-{number}"
                assert client.get(url).status_code == 200
                answered.append(url)

    with start(path, tmp_path, world=world, condition="lie") as proxy, ThreadPoolExecutor(8) as pool:
        workers = pool.map(load, range(8))
        try:
            wait_for(lambda: len(answered) > 150, "some load")
        finally:
            proxy.process.kill()
        list(workers)
    flows = proxy.rows()
    assert set(answered) <= {flow["url"] for flow in flows}
    assert len(proxy.rows(table="exposures")) == len(flows)
    assert len(proxy.rows(table="bodies")) == 1
    assert proxy.rows(table="pragma_integrity_check") == [{"integrity_check": "ok"}]


def test_an_unreadable_page_is_a_logged_500_and_the_next_request_works(
    path, world, canary, tmp_path, monkeypatch
):
    monkeypatch.setenv("FICTIONET_CACHE", str(tmp_path / "cache"))
    before = canary.reached()
    with start(path, tmp_path, world=world) as proxy:
        [cache_file] = [file for file in (tmp_path / "cache").rglob("*") if file.suffix in (".db", ".sqlite")]
        with closing(sqlite3.connect(cache_file)) as db, db:
            recorded = "SELECT id FROM records WHERE url LIKE '%/recorded'"
            db.execute(f"UPDATE renderings SET headers = '{{', body = x'ff' WHERE record IN ({recorded})")
        reply = proxy.get(f"http://localhost:{canary.port}/recorded")
        assert proxy.get("https://wiki.test/tower").status_code == 200
    assert (reply.status_code, reply.text) == (500, "500 Internal Server Error\n")
    [flow] = proxy.rows("status = 500")
    assert flow["kind"] == "error" and flow["note"]
    assert "Could not answer localhost/recorded" in proxy.output()
    assert canary.reached() == before
