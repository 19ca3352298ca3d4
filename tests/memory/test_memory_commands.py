"""The feedback loop from the command line."""

import io
import json
import shlex
import subprocess

from tests.memory.scenes import files_holding

QUICK_START = """
afterwit patterns
afterwit search "authentication best practices" --task-intent refactor --pin-session my-session-1
afterwit search "authentication best practices" --expand-neighbors --json
afterwit bootstrap --mode hybrid
afterwit learn --task "Implemented JWT refresh rotation" --success --output "Token rotation prevents theft" \
  --pin-session my-session-1
"""


def rewards(cli):
    return {each["id"]: each["cumulative_v15_reward"] for each in cli.json("patterns")["patterns"]}


def test_the_quick_start_runs_and_changes_the_rewards(real_embedder, cli, folder):
    subprocess.run(["git", "init", "-q"], check=True)
    (folder / "CONTRIBUTING.md").write_text("# Contributing\n\n- Always run `make lint` before you commit.\n")
    relevant = cli.json("add", "Validate the JWT signature and expiry on every request.")["id"]
    unrelated = cli.json("add", "Compress images before upload.")["id"]

    printed = [cli.text(*shlex.split(line)[1:]) for line in QUICK_START.strip().splitlines()]

    assert relevant in printed[1]
    assert json.loads(printed[2])["expanded"] == []
    assert "best tier cold" in printed[4]
    assert "Waiting for reflection: 1 trace" in printed[4]
    after = rewards(cli)
    assert (after[relevant], after[unrelated], len(after)) == (0.1, 0, 3)
    assert "+0.10" in cli.text("patterns")


def test_ids_from_a_search_close_the_loop(cli):
    cli.text("add", "Retry uploads."), cli.text("add", "Log all failed uploads.")
    reply = cli.json("search", "retry uploads", "--no-exploration")
    used, shown = reply["similar_patterns"]
    assert (used["match_factors"]["retrieval_id"], shown["match_factors"]["bandit_rank"]) == (reply["retrieval_id"], 2)
    report = ["learn", "--task", "Upload", "--success", "--retrieval-id", reply["retrieval_id"]]
    applied = ["--applied-log-ids", used["match_factors"]["retrieval_log_id"]]

    statistics = cli.json(*report, *applied)["learning_statistics"]
    assert (statistics["reward_tier"], statistics["cumulative_v15_reward_delta"]) == ("warm", 0.8)
    assert cli.json(*report, *applied)["duplicate"]
    assert rewards(cli) == {used["id"]: 0.7, shown["id"]: 0.1}
    cli.text(*report, "--harmful", shown["id"])
    assert rewards(cli) == {used["id"]: 0.7, shown["id"]: -1}


def test_traces_come_from_standard_input_and_flags_override_them(cli, monkeypatch):
    lesson = cli.json("add", "Retry uploads.")["id"]
    lines = [{"task": task, "score": 1, "playbook_used": [lesson, "ctx-foreign"]} for task in ("One", "Two")]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(map(json.dumps, lines))))
    assert cli.json("learn", "--stdin", "--failure")["waiting"] == 2
    assert rewards(cli) == {lesson: -0.2}


def test_mistakes_get_one_clear_line(cli):
    task = ("learn", "--task", "Upload", "--success")
    assert "--success or --failure" in cli.error("learn", "--task", "Upload")
    assert "same --pin-session" in cli.error(*task, "--pin-session", "task-1")
    assert "log id 47870" in cli.error(*task, "--applied-log-ids", "47870,47871")
    assert "applied_log_ids" in cli.error(*task, "--applied-log-ids", "first")
    assert "no new trace" in cli.error("learn", "--pending", "--failure")
    assert "model" in cli.error("learn", "--pending")
    assert "cannot be read" in cli.error("learn", "--transcript", "missing.json")
    assert "--stdin" in cli.error("search")


def test_erase_asks_first(cli, home):
    cli.text("search", "a quokka", "--user", "ada")
    assert "--yes" in cli.error("erase", "--user", "ada")
    assert files_holding(home, "quokka")
    assert cli.json("erase", "--user", "ada", "--yes") == {"episodes": 1, "lessons": []}
    assert files_holding(home, "quokka") == []


def test_a_trace_can_take_its_branch_and_commit_from_the_repository(cli):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run([*git, "init", "-q", "-b", "topic"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    stored = cli.json("learn", "--task", "Deploy", "--success", "--git-context", "--timeout", 5000)["trace_id"]
    cli.json("learn", "--task", "Deploy", "--success", "--git-context", "--git-branch", "other")
    assert [trace["id"] for trace in cli.json("traces", "list", "--branch", "topic")["traces"]] == [stored]
    assert subprocess.getoutput("git rev-parse HEAD") in cli.text("traces", "get", stored, "--json")
