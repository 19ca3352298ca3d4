"""Limits, failures, the log and the metrics."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.core.scope import Scope
from afterwit.server.bodies import checked_json, nesting
from afterwit.server.limits import Limits
from afterwit.server.observing import JsonLines
from afterwit.store.database import StoreError
from afterwit.workflows.tenants import Tenants
from tests.server.harness import Served

JSON = {"Content-Type": "application/json"}
texts = st.text(st.sampled_from('"\\[]{}u0d8\0\ud800\U0001f600'))
values = st.recursive(texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3))


def depth(value):
    inner = value.values() if isinstance(value, dict) else value
    return 0 if isinstance(value, str) else 1 + max(map(depth, inner), default=0)


@given(values)
def test_nesting_is_counted_whatever_the_strings_hold(value):
    assert nesting(json.dumps(value).encode()) == depth(value)


@given(texts)
def test_only_unstorable_characters_are_replaced(text):
    expected = text.replace("\0", "\ufffd").replace("\ud800", "\ufffd")
    assert json.loads(checked_json(json.dumps(text).encode(), 64)) == expected


def test_a_body_past_a_limit_is_refused_with_the_limit(tmp_path):
    with Served(tmp_path, limits=Limits(body_bytes=200_000)) as served:
        client = served.client(served.token())

        def post(content, sender=client):
            reply = sender.post("/traces", content=content, headers=JSON)
            return reply.status_code, reply.json().get("code")

        large = json.dumps({"task": "Read a log", "output": "word " * 30_000})
        assert post(large) == (200, None)
        assert post(large, served.client()) == (401, "not_logged_in")
        assert post(large * 2) == post(iter([large.encode()] * 2)) == (413, "too_large")
        assert post("[" * 100_000) == (400, "too_deep")
        assert post("{}".encode("utf-16")) == post(b'"\xff"') == (400, "bad_request")
        assert post("{") == post("{}") == (422, "invalid_request")


def test_one_callers_rate_holds_up_nobody_else(tmp_path):
    with Served(tmp_path, limits=Limits(rate=1, anonymous_rate=1)) as served:
        served.accounts.clock = lambda: now
        now = 1e9
        busy, calm, stranger = served.client(served.token()), served.client(served.token()), served.client("wrong")

        assert [busy.get("/playbook").status_code for _ in range(6)] == [200] * 5 + [429]
        assert [stranger.get("/playbook").status_code for _ in range(6)] == [401] * 5 + [429]
        assert calm.get("/playbook").is_success
        now += int(busy.get("/playbook").headers["Retry-After"])
        assert busy.get("/playbook").is_success


@pytest.mark.parametrize(("error", "status"), [(StoreError("The store at db.internal"), 503), (KeyError("db"), 500)])
def test_a_failure_of_ours_names_nothing_inside(served, monkeypatch, error, status):
    client = served.client(served.token())

    def fail():
        raise error

    monkeypatch.setattr(served.tenants.database, "read", fail)
    for path in ("/playbook", "/ready"):
        reply = client.get(path)
        assert (reply.status_code, "db" in reply.text, "Retry-After" in reply.headers) == (status, False, status == 503)
        assert reply.json()["detail"] == reply.json()["message"]
    assert client.get("/health").is_success


def test_the_log_and_the_metrics_hold_no_secret_and_no_text(served, caplog, monkeypatch):
    token = served.token()
    client = served.client(token)
    monkeypatch.setattr("afterwit.project.Project.trace", lambda _, name: int(name))
    with caplog.at_level(logging.INFO, "afterwit.server"):
        client.post("/patterns/search?q=private", json={"pattern": {"content": "private"}})
        for path in ("/traces/private", "/join/private", "/private"):
            client.get(path)
    logged, metrics = [JsonLines().format(record) for record in caplog.records], served.client().get("/metrics").text

    first = json.loads(logged[0])
    assert (first["route"], first["status"], first["project"]) == (
        "/patterns/search",
        200,
        Scope("acme", "shop").project_id,
    )
    assert json.loads(logged[1])["error"] == "ValueError"
    assert 'afterwit_requests_total{method="POST",route="/patterns/search",status="200"} 1.0' in metrics
    assert not any(word in "".join(logged) + metrics for word in (token, "private", "acme", "shop"))
    assert "prj_" not in metrics


def test_only_the_projects_used_last_stay_open(home):
    tenants = Tenants(home, most_open=2)
    a, b, c = (Scope("acme", name) for name in "abc")
    held = [tenants.workspace(scope) for scope in (a, b, a, c)]

    assert [tenants.if_open(scope) for scope in (a, b, c)] == [held[0], None, held[3]]
    assert held[1].state().live_version == 0
    tenants.close()


def test_a_project_that_is_stuck_leaves_threads_for_the_others(served, monkeypatch):
    stuck, other, freed = served.token(), served.token(project="other"), threading.Event()
    arrived = threading.Semaphore(0)
    monkeypatch.setattr("afterwit.project.Project.trace", lambda *_: freed.wait(60) and int("a fault"))
    lane = served.app.state.gate.lane
    monkeypatch.setattr(served.app.state.gate, "lane", lambda *given: arrived.release() or lane(*given))

    with httpx2.Client(base_url=served.url, timeout=20) as client, ThreadPoolExecutor(50) as pool:
        for _ in range(50):
            pool.submit(client.get, "/traces/1", headers={"Authorization": f"Bearer {stuck}"})
        try:
            assert all(arrived.acquire(timeout=20) for _ in range(50))
            assert client.get("/playbook", headers={"Authorization": f"Bearer {other}"}).is_success
        finally:
            freed.set()
