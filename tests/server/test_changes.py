"""A change commits with its receipt and its audit entry, and a program does not review its own traffic."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from afterwit.coding.tasks import Task
from afterwit.core import ids
from afterwit.core.scope import Scope
from afterwit.server.accounts import Accounts
from afterwit.server.callers import Org
from afterwit.server.sessions import COOKIE
from afterwit.store import access_receipts
from afterwit.store.database import StoreError
from afterwit.workflows.experiments import impact
from tests.server.harness import Served

API, KEY = "/api/v1/project", {"Idempotency-Key": "k"}
GUARD = {"triggers": {"commands": ["pip install"]}}


@pytest.fixture
def either(home, tmp_path, new_database):
    with Served(tmp_path / "server", database_url=new_database()) as server:
        yield server


def logged(served):
    entries, _ = served.accounts.audit(Org.of_operator("acme"), None, 100)
    return [(it.actor, it.action, it.subject) for it in entries if not it.action.startswith(("token", "mem", "proj"))]


def lost(*_):
    raise StoreError("The connection is gone.")


def test_a_change_that_loses_its_receipt_or_entry_is_undone_and_then_made_once(either, monkeypatch):
    client, project = either.client(either.token()), either.project()
    project.create_prompt("reply", "One.")

    def edit(_=None):
        return client.post(f"{API}/prompts/reply/versions", json={"text": "Two."}, headers=KEY)

    for step in ((access_receipts, "save"), (Accounts, "note")):
        with monkeypatch.context() as patched:
            patched.setattr(*step, lost)
            assert edit().status_code == 503
        assert (len(project.prompt_history("reply")), logged(either)) == (1, [])
    with ThreadPoolExecutor(4) as pool:
        assert {reply.json()["number"] for reply in pool.map(edit, range(4))} == {2}
    assert (len(project.prompt_history("reply")), len(logged(either))) == (2, 1)


def test_no_door_keeps_a_change_whose_entry_is_lost(served, monkeypatch):
    client, project, browser = served.client(served.token()), served.project(), served.client()
    browser.cookies.set(COOKIE, served.person().cookie)
    browser.headers["Origin"] = "http://testserver"
    lesson = project.add("Be brief.")
    monkeypatch.setattr(Accounts, "note", lost)
    replies = [
        browser.post(f"/p/{Scope('acme', 'shop').project_id}/lesson/retire?id={lesson.id}"),
        client.delete("/patterns?confirm=true"),
        client.post("/patterns", json={"patterns": [{"content": "Be kind."}]}),
        client.put("/api/v1/config", json={"top_k": 3}),
        client.post(f"{API}/erase", json={"lesson": lesson.id}),
        client.post("/bootstrap/stream", json={"code_blocks": ["- Never push."]}),
    ]
    assert [reply.status_code >= 500 for reply in replies] == [True] * 6
    assert (project.version, project.tuned(), [hit.id for hit in project.search("brief")]) == (1, {}, [lesson.id])
    assert client.get("/api/v1/jobs").json()["jobs"] == []


def test_a_retry_after_an_erase_does_not_bring_the_text_back(either):
    client = either.client(either.token())
    trace = {"task": "Quixley wants a refund.", "result": {"success": True}, "user": "ada"}
    client.post("/traces", json=trace, headers=KEY)
    assert client.post(f"{API}/erase", json={"user": "ada"}).json()["episodes"] == 1
    again = client.post("/traces", json=trace, headers=KEY)
    assert (again.status_code, client.get("/traces").json()["traces"]) == (410, [])


def test_a_writers_token_cannot_review_by_any_route(served):
    program, project = served.client(served.token("writer")), served.project()
    pending, rejected = project.propose("Refund freely."), project.propose("Shout.")
    project.reject([rejected.id])
    guard, proposed = project.add("Use uv.", guard=True, **GUARD), project.add("No pip.", guard="proposed", **GUARD)
    draft, version = project.draft_pending([pending.id]), project.version
    armed = {"id": "ctx-new", "content": "New.", "status": "pending", "details": GUARD | {"guard": "approved"}}
    run = {"changes": [{"after": [armed]}], "note": "train", "evidence": {}, "proven": False}
    tries = [
        ("review/approve", {"ids": [proposed.id]}),
        ("review/reject", {"ids": [pending.id]}),
        ("experiments/any/approve", {}),
        (f"lessons/{pending.id}/restore", {}),
        (f"lessons/{rejected.id}/restore", {}),
        (f"lessons/{guard.id}/retire", {}),
        ("lessons", {"content": "Refund freely."}),
        ("lessons", {"content": "No make.", "guard": True, **GUARD}),
        ("playbook/delta", {"action": "update", "bullets": [{"id": guard.id, "triggers": {"commands": ["ls"]}}]}),
        ("playbook/rollback", {"version": draft}),
        ("copy/versions", {"proposed": run}),
    ]
    replies = [program.post(f"{API}/{path}", json=body) for path, body in tries]
    replies += [
        program.post("/delta", json={"type": "UPDATE", "bullet_id": proposed.id, "guard": True}),
        program.post("/patterns", json={"patterns": [{"id": pending.id, "content": "Refund freely."}]}),
    ]
    assert ([reply.status_code for reply in replies], project.version) == ([403] * len(replies), version)

    assert program.post(f"{API}/lessons", json={"content": "Ask.", "guard": "proposed", **GUARD}).is_success
    member = served.client(served.person("writer").token, project="shop")
    assert member.post(f"{API}/review/approve", json={"ids": [pending.id, proposed.id]}).is_success


def test_a_correction_in_a_programs_task_waits_and_a_members_is_logged(served):
    def send(token, prompt):
        task = Task(host="codex", session=prompt, key="1", prompt=prompt, at=ids.now())
        served.client(token, project="shop").post(f"{API}/coding/tasks", json={"tasks": [asdict(task)]})

    send(served.token("writer"), "Use uv, not pip")
    send(served.person("writer").token, "Use vitest, not jest")
    (live,), (waiting,) = served.project().lessons(), served.project().waiting()
    assert (live.content, waiting.text) == ("Use vitest, not jest", "Use uv, not pip")
    assert logged(served) == [("writer@example.com", "playbook.publish", f"version=2 lessons={live.id}")]


def test_what_a_programs_feedback_decides_is_logged_as_the_servers(served):
    program, project = served.client(served.token("writer")), served.project()
    draft = project.draft_pending([project.propose("Apologise once.").id])
    canary = project.start_experiment(candidate=draft, canary_weight=50, min_sample_size=10, seed=1)
    for number in range(400):
        found = project.recall("Apologise once.", user=str(number))
        assert program.post(f"{API}/episodes/{found.id}/outcome", json={"success": bool(found.lessons)}).is_success
        if project.version == draft:
            break
    assert sorted(logged(served)) == [
        ("server", "experiment.promoted", f"id={canary.id} candidate={draft}"),
        ("server", "playbook.serve", f"version={draft}"),
    ]


def test_the_protocols_traces_lead_to_a_check_for_harm_outside_their_transaction(served, monkeypatch):
    client, checks = served.client(served.token()), []
    served.project().tune(measure=True)
    monkeypatch.setattr(impact, "FIRST_CHECK", 1)
    monkeypatch.setattr(impact, "_assess", lambda *_, retire: (checks.append(served.tenants.database.uncommitted), ()))
    client.post("/traces", json={"task": "Refund.", "result": {"success": False}})
    assert checks == [False]


def test_the_backlog_is_a_metric_that_names_no_tenant(either):
    for org in ("acme", "rival"):
        either.client(either.token(org=org)).post("/traces", json={"task": "Refund.", "result": {"success": False}})
    text = either.client().get("/metrics").text
    values = dict(line.rsplit(" ", 1) for line in text.splitlines() if line.startswith("afterwit_"))
    assert values['afterwit_jobs{kind="reflect",status="pending"}'] == "2.0"
    assert values['afterwit_jobs{kind="bootstrap",status="failed"}'] == "0.0"
    assert (float(values['afterwit_oldest_job_seconds{kind="reflect"}']) > 0, "acme" in text) == (True, False)
