"""`traces` and `cache`: looking back at what was served and reported."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from afterwit import Project
from afterwit.core.episodes import Episode, Output
from afterwit.core.lessons import Change, Lesson
from afterwit.store import episodes, playbook, schema
from afterwit.workflows.workspace import Workspace


@pytest.fixture
def workspace(cli, new_database, monkeypatch):
    monkeypatch.setenv("AFTERWIT_DATABASE_URL", new_database())
    opened = Workspace(None, {})
    yield opened
    opened.close()


def tasks(cli, *flags):
    return [trace["task"] for trace in cli.json("traces", "list", *flags)["traces"]]


def test_traces_are_filtered(cli, workspace):
    project = Project(workspace)
    project.learn_traces(
        [
            {"task": "a", "success": True, "agent_type": "main", "git": {"branch": "Dev"}, "session_id": "s"},
            {"task": "b", "success": False, "agent_type": "sub", "git": {"branch": "dev"}},
            {"task": '"agent_type": "main"'},
        ]
    )
    project.recall("a search that nobody reported on")
    revised = project.recall("d").id
    project.record(revised, success=False, output="No.")
    project.record(revised, score=0.6)
    project.record(revised, score=0, key="metric:latency")

    assert tasks(cli) == ["d", '"agent_type": "main"', "b", "a"]
    assert [tasks(cli, "--status", status) for status in ("success", "failure")] == [["d", "a"], ["b"]]
    assert len(tasks(cli, "--status", "unknown")) == 1
    assert tasks(cli, "--agent-type", "main") == tasks(cli, "--branch", "Dev") == tasks(cli, "--session", "s") == ["a"]
    assert (tasks(cli, "--branch", "d%"), tasks(cli, "--source", "recall")) == ([], ["d"])
    assert cli.json("traces") == cli.json("traces", "list")
    assert cli.json("status")["episodes"] == {"trace": 3, "recall": 2}


def test_pages_miss_and_repeat_nothing_even_when_times_are_equal(cli, workspace):
    start = datetime(2026, 1, 30, 23, tzinfo=UTC)
    times = [(start + timedelta(hours=number // 3)).isoformat(timespec="microseconds") for number in range(7)]
    stored = [Episode(id=f"e{n}", input=str(n), source="trace", created_at=time) for n, time in enumerate(times)]
    with workspace.store.write() as tx:
        episodes.append(tx, stored)
        episodes.append_outputs(tx, [Output(episode=episode.id) for episode in stored])

    seen, cursor = [], []
    for _ in range(4):
        page = cli.json("traces", "list", "--limit", 2, *cursor)
        seen += [trace["task"] for trace in page["traces"]]
        cursor = ["--cursor", page["next_cursor"]]
        cli.text("learn", "--task", f"newer than {seen}", "--success")

    assert (seen, page["next_cursor"]) == (list("6543210"), None)
    assert tasks(cli, "--end", "2026-01-30") == list("210")
    assert tasks(cli, "--start", "2026-01-31", "--end", "2026-01-31T00:00") == list("543")
    elsewhere = start.astimezone(timezone(timedelta(hours=9)))
    assert len(Project(workspace).traces(end=elsewhere).traces) == 3


def test_a_trace_shows_what_was_served_and_learned(cli, workspace, folder):
    used, idle, erased = (cli.json("add", f"Rotate {what} often.")["id"] for what in ("tokens", "keys", "logs"))
    first, second = (cli.json("search", "Rotate often", "--pin-session", "s")["retrieval_id"] for _ in range(2))
    steps = ["read", {"tool": "Bash", "start_ms": 10, "end_ms": 35}, 7]
    trace = {"task": "Rotate", "trajectory": steps, "result": {"success": False, "output": "No.", "error": "Boom"}}
    (folder / "trace.json").write_text(json.dumps(trace))
    cli.text("learn", "--transcript", "trace.json", "--pin-session", "s", "--applied", used)
    cli.text("erase", "--lesson", erased, "--yes")
    with workspace.store.write() as tx:
        playbook.publish(tx, [Change((Lesson(content="Back up first.", episodes=(first,)),))], "learn")

    found = cli.json("traces", "get", second)

    assert tasks(cli) == ["Rotate"]
    assert found.items() >= {"id": first, "status": "failure", "error": "Boom", "duration_ms": 25}.items()
    assert [(step["step"], step["action"]) for step in found["trajectory"]] == [(1, "read"), (2, "Bash"), (3, "7")]
    assert {each["id"]: each["tier"] for each in found["linked_patterns"]} == {used: "warm", idle: "cold"}
    assert found["linked_patterns_meta"] == {"requested": 3, "resolved": 2, "missing_reason": "erased"}
    assert [lesson["content"] for lesson in found["learned"]] == ["Back up first."]
    assert found["reflection"]["status"] == "pending"
    words = cli.text("traces", "get", first)
    assert all(part in words for part in ("warm  applied", "1 lesson erased", "Back up first.", "It waits"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list", "--cursor", "nonsense"], "cursor"),
        (["list", "--start", "yesterday"], "not a time"),
        (["list", "--end", "9999-12-31"], "not a time"),
        (["list", "--limit", "201"], "1 to 200"),
        (["get", "missing"], "no episode"),
    ],
)
def test_a_wrong_request_is_explained(cli, arguments, message):
    assert message in cli.error("traces", *arguments)


def test_a_search_is_not_yet_a_trace(cli):
    assert "no trace yet" in cli.error("traces", "get", cli.json("search", "anything")["retrieval_id"])


def test_a_pinned_search_is_shown_again_and_its_log_ids_work(cli):
    kept, gone = (cli.json("add", f"Rotate {what} often.")["id"] for what in ("tokens", "keys"))
    assert cli.json("search", "Rotate often", "--pin-session", "s")["count"] == 2
    cli.text("delta", "remove", gone)

    (hit,) = cli.json("cache", "recall", "--session", "s")["similar_patterns"]
    cli.text("learn", "--task", "Rotate", "--success", "--applied-log-ids", hit["match_factors"]["retrieval_log_id"])

    assert (hit["id"], cli.json("top")["top_patterns"][0]["n_warm_pos"]) == (kept, 1)
    assert "Rotate tokens often." in cli.text("cache", "recall", "--session", "s")
    assert "No search was pinned" in cli.error("cache", "recall", "--session", "other")


def test_clearing_the_cache_mends_what_is_derived_and_loses_nothing(cli):
    key = cli.json("add", "Rotate tokens often.")["id"]
    cli.text("learn", "--task", "Rotate", "--success", "--applied", key)
    cli.text("search", "Rotate tokens", "--pin-session", "s")
    cli.text("add", "Another rule.")
    workspace = Workspace(None, {})
    with workspace.store.write() as tx:
        tx.update(schema.counters, n_warm_pos=9)
        assert tx.update(schema.vectors, vector=bytes(2048))
    workspace.close()

    cli.text("cache", "clear", "--vectors")

    hit = cli.json("search", "Rotate tokens often.")["similar_patterns"][0]
    assert (hit["n_warm_pos"], hit["match_factors"]["semantic_score"]) == (1, pytest.approx(1, abs=0.01))
    assert cli.json("cache", "recall", "--session", "s")["count"] == 1
