"""A hook never blocks or breaks its host."""

import json
import os
import select
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from afterwit import Project
from afterwit.hosts.dialects import HOSTS
from afterwit.hosts.entries import command
from tests.hosts.standins import ClaudeCode, Cursor, run, settle, troubles


@pytest.fixture
def hook(home, repo):
    """Without the shell's fallback, so that the exit code is our own."""
    with Project.open() as project:
        project.add("Migrate before the tests.")
    return command(HOSTS["claude-code"], home)


def prompt(repo):
    return json.dumps(ClaudeCode(repo).payload("UserPromptSubmit", prompt="Migrate before the tests"))


def assert_quiet(ran, cli, cause):
    settle()
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")
    assert [cause in line for line in troubles()][:1] == [True]
    checks = {check["name"]: check for check in json.loads(cli("doctor", "--json").out)["checks"]}
    assert (checks["hooks"]["status"], cause in checks["hooks"]["detail"]) == ("warning", True)


@pytest.mark.parametrize(
    ("flag", "stdin", "cause"),
    [
        ("", "", "did not hold an event"),
        ("", "[1]", "did not hold an event"),
        ("", '{"hook_event_name": "Stop"}', "no session id"),
        (" --bogus", "{}", "--bogus` is not understood"),
    ],
)
def test_bad_input_and_a_wrong_flag(hook, cli, flag, stdin, cause):
    assert_quiet(run(hook + flag, stdin), cli, cause)
    assert len(troubles()) == 1


def test_a_corrupt_store(hook, repo, home, cli):
    (home / "afterwit.db").write_bytes(b"not a database" * 999)
    assert_quiet(run(hook, prompt(repo)), cli, "is not a database")
    assert len(troubles()) == 1


def test_a_locked_store(hook, repo, home, cli):
    with closing(sqlite3.connect(home / "afterwit.db")) as holder:
        holder.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        ran = run(hook, prompt(repo))
    assert_quiet(ran, cli, "locked")
    assert len(troubles()) == 1


def test_a_long_write_holds_up_only_an_index_that_is_behind(hook, repo, home, cli):
    with closing(sqlite3.connect(home / "afterwit.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        behind = run(hook, prompt(repo))
        writer.rollback()
        assert_quiet(behind, cli, "locked")
        writer.execute("BEGIN IMMEDIATE")
        assert "Migrate before the tests." in run(hook, prompt(repo)).stdout


def test_a_host_that_never_closes_the_input(hook, cli):
    variables = os.environ | {"AFTERWIT_HOOK_SECONDS": "0.2"}
    with subprocess.Popen(hook, shell=True, stdin=subprocess.PIPE, env=variables) as process:
        assert process.wait(60) == 0
    assert troubles() == ["It gave up after 0.2 seconds."]


def test_cursor_is_never_given_a_permission_and_is_answered_once(hook, home, repo):
    call = Cursor(repo).payload("preToolUse", tool_name="Shell", tool_input={"command": "rm -r data"})
    assert [run(command(HOSTS["cursor"], home), stdin).stdout for stdin in ("", json.dumps(call))] == ["", ""]
    assert run(hook, json.dumps(Cursor(repo).payload("UserPromptSubmit", prompt="Migrate the tests"))).stdout == ""


def test_hooks_can_be_switched_off(hook, repo, home):
    assert run(hook, prompt(repo), AFTERWIT_HOOKS="off").stdout == ""
    assert not (home / "hooks").exists()


def test_a_tool_call_imports_nothing_slow(shop, repo, home):
    shop.add("Start the database.", triggers={"errors": ["refused"]})
    agent = ClaudeCode(repo)
    agent.prompt("Hello")
    given = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "refused"}
    hook = f"{sys.executable} -X importtime {Path(sys.executable).with_name('afterwit')} hook claude-code --home {home}"
    ran = run(hook, json.dumps(agent.payload("PostToolUseFailure", **given)))
    assert "Start the database." in ran.stdout
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert not imported & {"click", "dataclasses", "numpy", "sqlalchemy", "platformdirs", "subprocess"}


def test_a_prompt_leaves_a_download_to_the_background(hook, repo, home, user):
    with Project.open() as project:
        project.add("Write British English.", pinned=True)
    script = (
        "import sys; from afterwit.hosts import hook, launching\n"
        "launching.start = lambda *_: print('Started', file=sys.stderr, flush=True); hook.main(['claude-code'])"
    )
    with socket.create_server(("127.0.0.1", 0)) as hub:
        variables = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "AFTERWIT_EMBEDDER": "Xenova/all-MiniLM-L6-v2",
            "AFTERWIT_HOOK_SECONDS": "30",
        }
        ran = subprocess.run(
            [sys.executable, "-c", script], input=prompt(repo), env=variables, capture_output=True, text=True
        )
        assert select.select([hub], [], [], 0)[0] == []
    assert ("British" in ran.stdout, "Started" in ran.stderr, "Could not download" in troubles()[0]) == (True,) * 3
