"""`init`, `context`, `doctor` and `completion`."""

import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from afterwit import Project
from afterwit.cli.app import COMMANDS


def findings(cli):
    ran = cli("doctor", "--json")
    report = json.loads(ran.out)
    assert ran.code == (0 if report["ok"] else 1)
    return {check["name"]: f"{check['status']}: {check['detail']}" for check in report["checks"]}


def test_context_leaves_no_trace(cli, home):
    assert cli.json("context").items() >= {"bound": False, "source": "default", "org": "local"}.items()
    assert not home.exists()


def test_plain_init_keeps_the_lessons_even_when_the_repository_moves(cli, folder, monkeypatch):
    for name in (".git", "src"):
        (folder / name).mkdir()
    monkeypatch.chdir(folder / "src")
    cli.text("add", "A rule.")

    assert cli.json("init")["former"] is None
    monkeypatch.chdir(folder.rename(folder.with_name("moved")))

    assert cli.json("patterns")["count"] == 1
    assert cli.json("context").items() >= {"bound": True, "source": "binding"}.items()


def test_init_with_a_name_moves_nothing_and_the_commands_it_gives_copy_the_lessons(cli, monkeypatch):
    cli.text("add", "A rule.")

    told = cli.text("init", "--project", "support", "--org", "acme")

    assert "keeps its 1 lesson" in told
    assert cli.json("patterns")["count"] == 0
    for line in told.splitlines()[-2:]:
        cli.text(*shlex.split(line)[1:])
    with Project.open("support", org="acme") as project:
        assert len(project.lessons()) == 1
    monkeypatch.setenv("AFTERWIT_PROJECT", "other")
    assert "takes precedence" in cli("init", "--project", "support").err


def test_init_does_not_write_through_a_link(cli, folder):
    (folder / ".afterwit.json").symlink_to(folder / "elsewhere")
    assert "symbolic link" in cli.error("init")
    assert not (folder / "elsewhere").exists()


def test_a_fresh_installation_is_sound(cli):
    assert all(finding.startswith("ok") for finding in findings(cli).values())
    assert {check.status for check in Project.doctor("other")} == {"ok"}


def test_doctor_finds_a_damaged_page_in_a_store_that_still_opens(cli, home):
    cli.text("add", "A rule.")
    with closing(sqlite3.connect(home / "afterwit.db")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'heads_by_clock'").fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with (home / "afterwit.db").open("r+b") as file:
        file.seek(page * size - 8)
        file.write(b"\x7f" * 8)

    assert cli("history").code == 0
    assert findings(cli)["store"].startswith("fault")


def test_doctor_finds_a_store_of_a_later_release(cli, home):
    cli.text("add", "A rule.")
    with closing(sqlite3.connect(home / "afterwit.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    assert findings(cli)["store"].startswith("fault: This store has format 999")


@pytest.mark.parametrize(
    ("path", "check"),
    [("home/afterwit.db", "store"), ("home/config.toml", "config"), ("work/.afterwit.json", "project")],
)
def test_doctor_names_a_broken_file_and_skips_what_needs_it(cli, home, path, check):
    home.mkdir()
    (home.parent / path).write_text("broken " * 200)
    found = findings(cli)
    assert [name for name in found if found[name].startswith("fault")] == [check]
    assert found["work"].startswith("skipped")


def test_config_can_be_shown_while_the_store_is_broken(cli, home):
    home.mkdir()
    (home / "afterwit.db").write_text("broken " * 200)
    assert cli.json("config")["settings"]["top_k"] == 5


def test_doctor_finds_a_home_that_cannot_be_written(cli, home):
    home.write_text("a file")
    assert findings(cli)["home"].startswith("fault")


@pytest.mark.parametrize(
    ("name", "value", "finding"),
    [
        ("model", "anthropic:some-model", "fault: anthropic:some-model needs a key"),
        ("model", "ollama:some-model", "ok"),
        ("embedder", "./missing", "fault"),
        ("embedder", ".", "fault"),
        ("embedder", "nobody/not-downloaded", "warning"),
    ],
)
def test_doctor_checks_the_model_and_embedder_without_calling_out(cli, monkeypatch, name, value, finding):
    monkeypatch.setenv(f"AFTERWIT_{name.upper()}", value)
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("It called out."))
    assert findings(cli)[name].startswith(finding)


def test_a_misspelt_command_gets_a_hint(cli):
    assert "search" in cli.error("serch")


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_completes_commands_options_and_values(folder):
    (folder / "agent.py").write_text("open('ran', 'w')")
    lines = [
        "''",
        "delta re",
        "search --pin",
        "traces list --status f",
        "config set top",
        "ask --agent agent.py:f --js",
    ]
    script = f"""
        PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH
        eval "$(afterwit completion bash)"
        tab() {{
            COMP_WORDS=(afterwit "$@") COMP_CWORD=$# COMPREPLY=()
            _afterwit_completion afterwit
            echo "${{COMPREPLY[*]}}"
        }}
    """ + "\n".join(f"tab {line}" for line in lines)

    offered = subprocess.run(["bash", "--norc", "-c", script], capture_output=True, text=True, check=True).stdout

    everything = " ".join(name for group in COMMANDS.values() for name in group)
    assert offered.splitlines() == [everything, "remove restore", "--pin-session", "failure", "top_k", "--json"]
    assert not (folder / "ran").exists()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_their_own_script(cli, shell):
    assert f"_AFTERWIT_COMPLETE={shell}_complete" in cli.text("completion", shell)
