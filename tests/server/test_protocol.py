"""The routes of the pattern protocol, as its clients use them."""

import json
import time

import pytest

from afterwit.bootstrap.findings import SECTIONS
from afterwit.core.scope import Scope
from afterwit.server.limits import Limits
from afterwit.store import jobs
from tests.server.harness import Served

JWT = "Rotate the JWT refresh token at every use."


@pytest.fixture
def client(served):
    return served.client(served.token())


def search(client, text="rotate JWT refresh token", **more):
    pattern = {"id": "temp", "content": text, "confidence": 0.8, "created_at": "2026-01-01", "section": "general"}
    reply = client.post("/patterns/search?include_metadata=true", json={"pattern": pattern, **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


def trace(task="Implemented JWT refresh", **more):
    return {"task": task, "trajectory": [], "result": {"success": True, "output": "Done."}, "unknown_key": 1, **more}


def events(reply):
    assert reply.headers["content-type"].startswith("text/event-stream")
    lines = list(filter(None, reply.text.splitlines()))
    assert all(line.startswith("data: ") for line in lines)
    return [json.loads(line.removeprefix("data: ")) for line in lines]


def test_a_search_and_its_trace_reward_the_lesson_that_was_applied(client):
    lesson = client.post("/delta", json={"type": "ADD", "content": JWT, "confidence": 0.9}).json()["bullet_id"]
    config = client.get("/api/v1/config").json()
    found = search(client, threshold=config["search_threshold"], top_k=config["search_top_k"], session_id="s1")
    (hit,) = found["similar_patterns"]
    used = {"retrieval_id": found["retrieval_id"], "applied_log_ids": [hit["match_factors"]["retrieval_log_id"]]}

    reply = client.post("/traces", json=trace(**used)).json()

    assert (reply["stored"], reply["analysis_performed"], reply["learning_queued"]) == (True, False, True)
    assert reply["learning_statistics"]["reward_tier"] == "warm"
    (top,) = client.get("/patterns/top?min_helpful=0.5").json()["top_patterns"]
    assert (top["id"], top["cumulative_v15_reward"], top["confidence"]) == (lesson, 0.7, 0.9)
    assert client.get("/patterns/top?min_reward=1").json()["top_patterns"] == []
    analytics = client.get("/analytics").json()
    assert (analytics["total_patterns"], analytics["warm_total"], analytics["top_helpful"][0]["id"]) == (1, 1, lesson)
    detail = client.get(f"/traces/{reply['trace_id']}").json()
    assert detail["linked_patterns_meta"] == {"requested": 1, "resolved": 1}
    assert [each["id"] for each in client.get("/traces?session_id=s1").json()["traces"]] == [reply["trace_id"]]


def test_the_playbook_has_the_four_sections_alone_and_pages_on_request(served, client):
    added = [served.project().add(f"Rule number {number}.", section="mine").id for number in range(3)]

    whole = client.get("/playbook").json()
    first = client.get("/playbook?limit=2").json()
    second = client.get(f"/playbook?limit=2&cursor={first['next_cursor']}").json()

    assert tuple(whole["playbook"]) == SECTIONS
    listed = whole["playbook"][SECTIONS[0]]
    assert {(each["id"], each["own_section"]) for each in listed} == {(key, "mine") for key in added}
    assert first["playbook"][SECTIONS[0]] + second["playbook"][SECTIONS[0]] == listed
    assert (second["total_bullets"], second["next_cursor"]) == (3, None)


def test_edits_are_versions_and_are_audited_without_their_text(served, client):
    saved = client.post("/patterns", json={"patterns": [{"id": "ctx-a", "content": JWT}, {"content": "Lint first."}]})
    client.post("/delta", json={"type": "UPDATE", "bullet_id": "ctx-a", "content": "Never log a JWT."})
    batch = client.post("/patterns/batch", json={"pattern_ids": ["ctx-a", "ctx-none"]}).json()
    client.post("/delta", json={"type": "DELETE", "bullet_id": "ctx-a"})

    assert saved.json()["added"] == 2
    assert (batch["patterns"][0]["content"], batch["not_found"]) == ("Never log a JWT.", ["ctx-none"])
    assert client.delete("/patterns").status_code == 400
    assert [lesson.content for lesson in served.project().lessons()] == ["Lint first."]
    assert client.delete("/patterns?confirm=true").json()["former_version"] == 3
    audit = client.get("/api/v1/audit")
    assert [entry["action"] for entry in audit.json()["entries"]][:4] == ["clear", "remove", "update", "import"]
    assert "JWT" not in audit.text


def test_the_graph_weighs_lessons_that_were_applied_together(served, client):
    project = served.project()
    a, b, c = (project.add(f"Deploy step {name}.").id for name in "abc")
    for applied in ([a, b], [a, b, c], [c]):
        project.record(project.recall("deploy step").id, success=True, applied=applied)
    since = int(time.time() * 1000) + 1
    time.sleep(0.002)
    project.record(project.recall("deploy step").id, success=True, applied=[b, c])

    def edges(query):
        return {(it["src"], it["dst"], it["weight"]) for it in client.get(f"/patterns/graph?{query}").json()["edges"]}

    assert edges("") == set()
    assert edges("min_weight=2") == {(a, b, 2), (b, a, 2), (b, c, 2), (c, b, 2)}
    assert edges(f"min_weight=1&since={since}") == {(b, c, 2), (c, b, 2)}


def test_a_key_gives_one_trace_across_two_servers(new_database, tmp_path):
    url, key = new_database(), {"Idempotency-Key": "k1"}
    with Served(tmp_path / "a", database_url=url) as one, Served(tmp_path / "b", database_url=url) as other:
        token = one.token("writer")
        one.project().add(JWT)
        sent = trace(session_id="s")
        search(one.client(token), session_id="s")
        first = one.client(token).post("/traces", json=sent, headers=key).json()
        search(one.client(token), session_id="s")  # with no key, the trace would now be taken for this search's

        again = other.client(token).post("/traces", json=sent, headers=key).json()

        assert (first["duplicate"], again) == (False, first | {"duplicate": True})
        assert one.project().lessons()[0].credit.n_cold_pos == 1
        assert other.client(token).post("/traces", json=trace("Another"), headers=key).json()["code"] == "key_reused"


def test_a_refused_request_does_not_use_up_its_key(served, client):
    update, key = {"type": "UPDATE", "bullet_id": "ctx-a", "content": "New."}, {"Idempotency-Key": "k"}
    assert client.post("/delta", json=update, headers=key).status_code == 404
    client.post("/delta", json={"type": "ADD", "bullet_id": "ctx-a", "content": "Old."})
    first = client.post("/delta", json=update, headers=key).json()
    served.project().update("ctx-a", "Newer.")

    assert client.post("/delta", json=update, headers=key).json() == first
    assert served.project().lessons()[0].content == "Newer."


def test_only_a_service_tokens_trace_is_untrusted(served, client):
    person = served.client(served.person("writer").token, project="shop")
    for sender, untrusted in ((client, True), (person, None)):
        sent = sender.post("/traces", json=trace(f"Task {untrusted}", untrusted=False)).json()
        assert served.project().trace(sent["trace_id"]).metadata.get("untrusted") is untrusted


def test_any_json_is_a_step_and_unstorable_characters_lose_nothing_else(new_database, tmp_path):
    with Served(tmp_path, database_url=new_database()) as server:
        client = server.client(server.token())
        steps = ["plain", 3, None, {"tool": "cat", "result": "a\0b\ud800c\U0001f600\\u0000"}]
        body = json.dumps(trace(trajectory=steps, session_id="s\0"))
        sent = client.post("/traces", content=body, headers={"Content-Type": "application/json"}).json()

        read = client.get(f"/traces/{sent['trace_id']}").json()["trajectory"]

    assert [step["action"] for step in read] == ["plain", "3", "null", "cat"]
    assert read[3]["result"] == "a\ufffdb\ufffdc\U0001f600\\u0000"


def test_with_no_model_a_stream_ends_at_once_and_says_so(client):
    sent = events(client.post("/traces/stream", json=trace()))
    assert [each["stage"] for each in sent] == ["received", "done"]
    assert "background model" in sent[-1]["message"]
    assert (sent[-1]["data"]["stored"], sent[-1]["data"]["learning_queued"]) == (True, True)


def test_traces_and_jobs_come_in_pages_and_a_failed_job_can_be_retried(served, client):
    filled = client.post("/traces/backfill", json={"items": [trace(f"Task {n}") for n in (0, 1, 2, 2)]}).json()
    assert client.get(f"/traces/backfill/{filled['job_id']}").json()["result"] == {"stored": 4, "duplicates": 1}
    for path, name in (("/traces", "traces"), ("/api/v1/jobs", "jobs")):
        first = client.get(path, params={"limit": 2}).json()
        second = client.get(path, params={"limit": 2, "cursor": first["next_cursor"]}).json()
        assert (len({each["id"] for each in first[name] + second[name]}), second["next_cursor"]) == (3, None)
    with served.tenants.workspace(Scope("acme", "shop")).store.write() as tx:
        jobs.move(tx, jobs.of_kind(tx, "reflect", "pending", limit=1), "failed", "No luck.")

    (failed,) = client.get("/api/v1/jobs?status=failed").json()["jobs"]

    assert client.post(f"/api/v1/jobs/{failed['id']}/retry").json()["status"] == "pending"
    assert client.post(f"/api/v1/jobs/{failed['id']}/retry").status_code == 400


def test_settings_change_under_either_name_and_reset_spares_the_operators(served, client):
    served.project().tune(daily_cost=0.5)
    read = client.get("/api/v1/config").json()

    changed = client.put("/api/v1/config?scope=project", json=read | {"search_top_k": 2}).json()

    assert (changed["top_k"], changed["runtime_settings"]["searchTopK"]) == (2, 2)
    assert search(client)["top_k"] == 2
    assert client.post("/api/v1/config/reset?scope=project").json() == read
    assert served.project().tuned() == {"daily_cost": 0.5}


@pytest.mark.parametrize(
    "name",
    "model background_model base-url embedder database_url daily_cost max_cost redact_patterns api_key org".split(),
)
def test_a_tenant_cannot_choose_what_is_the_operators(served, client, name):
    assert client.put("/api/v1/config", json={"top_k": 3, name: "1"}).json()["code"] == "not_tunable"
    assert served.project().tuned() == {}


def test_the_small_routes(client, tmp_path):
    verified = client.get("/api/v1/config/verify").json()
    assert (verified["org_name"], [each["project_name"] for each in verified["projects"]]) == ("acme", ["shop"])
    assert client.get("/api/v1/usage/history?window=6h").json()["granularity"] == "hour"
    assert [len(row) for row in client.post("/embeddings", json={"texts": ["a b", ""]}).json()["embeddings"]] == [
        512
    ] * 2
    assert "/bootstrap" in client.post("/init", json={"repo_path": str(tmp_path)}).json()["message"]


def test_work_that_no_worker_finishes_in_time_names_its_job(tmp_path):
    with Served(tmp_path, limits=Limits(waiting_seconds=0), background_model="any") as server:
        client, blocks = server.client(server.token()), {"code_blocks": ["Never push to main."]}
        posted = client.post("/bootstrap", json=blocks)
        streamed = events(client.post("/bootstrap/stream", json=blocks))[-1]
        waiting = events(client.post("/traces/stream", json=trace()))[-1]
        with server.tenants.workspace(Scope("acme", "shop")).store.write() as tx:
            jobs.move(tx, jobs.of_kind(tx, "reflect", "pending"), "failed", "No luck.")
        failed = events(client.post("/traces/stream", json=trace()))[-1]

    assert (posted.status_code, posted.json()["success"]) == (202, False)
    assert (streamed["stage"], posted.json()["job_id"] in streamed["message"]) == ("error", True)
    assert (waiting["stage"], waiting["data"]["analysis_performed"]) == ("done", False)
    assert (failed["stage"], failed["message"]) == ("error", "The trace is stored, but: No luck.")
