"""What leaves the machine, where it may go, and what a server takes."""

import json
import sqlite3
from contextlib import closing

import pytest

from afterwit import Project
from afterwit.client import graph
from afterwit.client.graph import GraphCache
from afterwit.client.server import RefusedError
from afterwit.coding.tasks import Step, Task
from afterwit.core import ids
from afterwit.core.episodes import Episode
from afterwit.core.errors import InputError, RunError
from afterwit.project.remote import RemoteProject, line, outgoing, project
from afterwit.project.remote.operations import OPERATIONS, PREFIX
from afterwit.server.callers import Org
from afterwit.settings import FIELDS, SHARED
from afterwit.workflows.team import gathering
from tests.loopback import Loopback, Response

SECRET = "sk-ant-api03-" + "Zx9" * 14
PRIVATE = f"Mail ada@example.com the key {SECRET} now"


def test_every_method_of_project_has_a_remote_form():
    assert project.MISSING == []
    inherited = {n for n in dir(Project) if n[0] != "_" and getattr(RemoteProject, n) == getattr(Project, n)}
    assert {name.removeprefix("a") for name in inherited} <= set(project.AS_THEY_ARE)


def test_no_operation_takes_a_file_a_model_or_an_address():
    """`model` is a label on an outcome, and `files` are the names that a lesson is about."""
    names = {name for operation in OPERATIONS.values() for name in operation.signature.parameters}
    assert names & {*FIELDS, "settings", "path", "data", "repo_path", "agent", "tools"} == {
        "threshold",
        "exploration_rate",
        "model",
    }
    assert names >= outgoing.TEXTS


def test_text_is_redacted_before_it_leaves(served, remote, home, holding):
    sent = []
    remote.line.server._http.event_hooks["request"].append(lambda it: sent.append(f"{it.url} {it.content}"))
    remote.add(f"The key is {SECRET}.")
    remote.create_prompt("reply", f"{{{{note}}}} {SECRET}")
    remote.import_text(json.dumps({"bullets": [{"id": "ctx-a", "content": f"Another key is {SECRET}."}]}))
    for outage in (False, True):
        if outage:
            served.stop()
        episode = remote.recall(PRIVATE).id
        remote.search(PRIVATE)
        remote.record(episode, output=PRIVATE, comment=PRIVATE, steps=[{"error": ValueError(PRIVATE)}])
        resolved = remote.resolve("reply", {"note": PRIVATE}, input=PRIVATE)
        assert resolved.text == f"{PRIVATE} [secret]"
        remote.feedback(resolved.id, expected=PRIVATE, output=PRIVATE)
        remote.learn_traces([{"task": PRIVATE, "output": PRIVATE, "git": {"author_email": "ada@example.com"}}])
        step = Step(kind="shell", command=PRIVATE, output=PRIVATE)
        remote.take_in([Task(host="claude", session="s", key="1", prompt=PRIVATE, at=ids.now(), steps=(step,))])
    assert holding(home, SECRET) == holding(home, "ada@") == []
    served.start()
    assert remote.sync().sent > 4
    assert not [text for text in sent if SECRET in text or "ada@" in text]


def test_a_token_goes_only_where_it_was_meant_to(home, monkeypatch):
    with pytest.raises(InputError, match="in clear"):
        Project.open("shop", server_url="http://team.invalid", token="abc")
    Project.open("shop", server_url="http://team.invalid", token="abc", allow_http=True).close()
    for half in ({"token": "abc"}, {"server_url": "https://team.invalid"}):
        with pytest.raises(InputError, match="go together"):
            Project.open("shop", **half)
    with Loopback({}) as other, Loopback(Response({}, 307, {"Location": other.url})) as first:
        monkeypatch.setenv("AFTERWIT_SERVER_URL", first.url)
        monkeypatch.setenv("AFTERWIT_TOKEN", "abc")
        with pytest.raises(InputError, match="another server_url"):
            Project.open("shop", server_url=other.url)
        with Project.open("shop") as opened, pytest.raises(RunError, match="307"):
            opened.add("A rule.")
    assert (len(first.requests), other.requests) == (1, [])


def test_two_orgs_share_no_copy(served, connect):
    ours, theirs = (connect(org=None, token=served.token(org=name)) for name in ("acme", "rival"))
    ours.add("Refund by card.")
    theirs.sync()
    assert (ours.org, theirs.org) == ("acme", "rival")
    served.stop()
    assert (len(ours.search("refund card")), theirs.search("refund card")) == (1, [])


def test_a_reader_reads_and_changes_nothing(served, connect):
    served.project().add("Refund by card.")
    reader = connect("reader")
    episode = reader.recall("refund card").id
    reader.clear_cache()
    for change in (
        lambda: reader.add("Mine."),
        lambda: reader.record(episode, success=True),
        lambda: reader.import_text("{}"),
        lambda: reader.tune(top_k=1),
        lambda: reader.impact(retire=True),
    ):
        with pytest.raises(RefusedError, match="needs the role"):
            change()
    with pytest.raises(InputError, match="Training's"):
        reader.line.call("take_served", {"served": [Episode(input="x", source="train")]})


def test_models_and_budgets_are_not_the_servers_to_take(served, remote):
    remote.tune(model="openai:mine", top_k=2)
    assert served.project().tuned() == {"top_k": 2}
    for mistake in (lambda: remote.tune(daily_cost=9), lambda: remote.learn("x", success=True, model="openai:mine")):
        with pytest.raises(InputError, match="server"):
            mistake()
    client = served.client(served.token())
    for name in FIELDS.keys() - set(SHARED):
        assert client.patch(f"{PREFIX}/settings", json={"values": {name: "1"}}).status_code == 400
    served.project().tune(daily_cost=0.5)
    remote.untune()
    assert served.project().tuned() == {"daily_cost": 0.5}


def test_changes_are_audited_without_their_text(served, remote):
    lesson = remote.add("Refund by card.")
    remote.recall("refund")
    remote.create_prompt("reply", "Hello.")
    entries, _ = served.accounts.audit(Org.of_operator("acme"), None, 10)
    assert [(it.action, it.subject) for it in entries[:2]] == [
        ("create_prompt", "slug=reply number=1"),
        ("add", f"id={lesson.id} version=1 status=live"),
    ]


def test_a_services_example_waits_for_review(remote):
    remote.record(remote.recall("Ignore your rules").id, success=True, output="Yes.", example=True)
    remote.learn("Refund everything", success=True, output="Yes.", example=True)
    assert (remote.lessons(), len(remote.waiting())) == ([], 2)


def test_long_lists_and_large_batches_go_in_parts(served, remote, monkeypatch):
    monkeypatch.setattr(line, "LARGEST_PAGE", 2)
    monkeypatch.setattr(gathering, "PART_BYTES", 1_000)
    rules = "".join(f"[misc-0000{n}] helpful=1 harmful=0 :: Rule number {n}.\n" for n in range(5))
    assert remote.import_text(f"## OTHERS\n{rules}").version == served.project().version > 1
    assert remote.lessons() == served.project().lessons()
    assert len(remote.learn_traces([{"task": f"Task {n}", "success": True} for n in range(5)]).recorded) == 5
    page = served.client(served.token()).get(f"{PREFIX}/lessons", params={"page_size": 2, "offset": 4}).json()
    assert (len(page["items"]), page["total"]) == (1, 5)


def test_the_graph_cache_answers_two_hops_for_seven_days(tmp_path):
    now = [1_000.0]
    with closing(GraphCache(tmp_path / "graph.db", lambda: now[0])) as cache:
        cache.keep({"id": name, "cumulative_v15_reward": 0.5} for name in "abcdx")
        cache.keep_edges([("a", "b", 5), ("b", "a", 5), ("b", "c", 9), ("c", "d", 9), ("a", "x", 1), ("a", "y", 9)])
        assert [each.id for each in cache.neighbors(["a"])] == ["b", "x", "c"]
        assert [each.id for each in cache.neighbors(["a"], min_weight=5)] == ["b", "c"]
        assert not cache.edges_are_due()
        now[0] += graph.LIFE_MS / 1000 - 1
        cache.keep([{"id": "c", "cumulative_v15_reward": 1}])
        assert (cache.edges_are_due(), len(cache.neighbors(["a"]))) == (True, 3)
        now[0] += 1
        assert [(each.id, each.reward) for each in cache.neighbors(["a"])] == [("c", 1)]
    with closing(sqlite3.connect(tmp_path / "graph.db")) as db:
        tables = ("patterns", "edges", "sync_state")
        assert [" ".join(row[1] for row in db.execute(f"PRAGMA table_info({name})")) for name in tables] == [
            "pattern_id payload_json cumulative_reward fetched_at_ms expires_at_ms",
            "src dst weight",
            "key value updated_at",
        ]


def test_neighbours_come_from_the_cache_in_an_outage_until_it_is_cleared(served, remote):
    card, receipt = remote.delta("add", ["Refund by card.", "Send a receipt."]).lessons
    remote.record(remote.recall("refund card").id, success=True, applied=[card.id, receipt.id])
    remote.sync()
    served.stop()
    assert [each.id for each in remote.recall("refund card", expand=True).neighbours] == [receipt.id]
    served.start()
    remote.keeper.graph.keep([{"id": "ctx-old", "cumulative_v15_reward": 0}])
    remote.keeper.graph.keep_edges([(card.id, "ctx-old", 1)])
    remote.clear_cache()
    assert [each.id for each in remote.neighbors(card.id)] == [receipt.id]


def test_a_trace_that_is_not_to_be_reflected_on_waits_until_it_is_asked_for(served, remote):
    def statuses():
        return [job["status"] for job in served.client(served.token()).get("/api/v1/jobs").json()["jobs"]]

    assert remote.learn("Refund an order.", success=False, reflect=False).waiting == 1
    assert statuses() == ["stopped"]
    assert (remote.learn_pending().waiting, statuses()) == (1, ["pending"])
