"""Installing and uninstalling."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterwit.hosts import jsontext
from afterwit.hosts.dialects import HOSTS

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./check.sh"}]}
SETTINGS = [
    "",
    "{ }",
    '{"env":{"KEY":"caf\\u00e9 \u00e9"},"n":1.50}',
    '\ufeff{\r\n\t"hooks": {\r\n\t\t"Stop": [],\r\n\t\t"stop": [ ]\r\n\t}\r\n}\r\n',
    json.dumps({"version": 1, "hooks": {"PreToolUse": [THEIRS], "Other": [THEIRS]}, "model": "x"}, indent=4),
]
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=6,
)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.name != "index"}


@given(st.lists(VALUES, max_size=3), VALUES, st.sampled_from([None, 1, 4, "\t"]))
def test_removing_undoes_adding_to_the_character(held, value, indent):
    text = json.dumps({"a": {"b": held}}, indent=indent)
    added = jsontext.add(text, ("a", "b"), value)
    assert json.loads(added) == {"a": {"b": [*held, value]}}
    assert jsontext.remove(added, ("a", "b", len(held))) == text
    assert json.loads(jsontext.remove(added, ("a", "b", 0))) == {"a": {"b": [*held, value][1:]}}


@pytest.mark.parametrize("host", HOSTS)
def test_it_shows_its_changes_leaves_git_clean_repeats_and_is_undone(cli, repo, git, host):
    before = tree(repo)
    assert f"hook {host} --home" in cli.text("install", host, "--dry-run")
    assert tree(repo) == before
    assert [change["action"] for change in cli.json("install", host)["changes"]] == ["create", "change"]
    assert git("status", "--porcelain") == b""
    installed = tree(repo)
    assert cli.json("install", host)["changes"] == []
    assert "Would delete" in cli.text("uninstall", host, "--dry-run")
    assert tree(repo) == installed
    cli.text("uninstall", host)
    assert tree(repo) == before
    assert "has no hooks" in cli.text("uninstall", host)


@pytest.mark.parametrize("host", ["claude-code", "cursor"])
@pytest.mark.parametrize("text", SETTINGS)
def test_other_settings_are_kept_to_the_byte(cli, user, host, text):
    path = user.joinpath(*HOSTS[host].user_file[1:])
    path.parent.mkdir()
    path.write_bytes(text.encode())
    cli.text("install", host, "--user")
    old, new = json.loads(text.encode() or b"{}"), json.loads(path.read_bytes())
    assert new["hooks"].keys() >= HOSTS[host].moments.keys()
    assert all(new["hooks"][event][: len(held)] == held for event, held in old.pop("hooks", {}).items())
    assert old.items() <= new.items()
    cli.text("uninstall", host, "--user")
    assert path.read_bytes() == text.encode()


def test_what_the_user_adds_later_outlives_a_move_and_an_uninstall(cli, repo):
    cli.text("install", "claude-code")
    path = repo / ".claude/settings.local.json"
    settings = json.loads(path.read_text().replace("/afterwit hook", "/old/afterwit hook"))
    settings["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    path.write_text(json.dumps(settings | {"model": "x"}))
    assert "/old/afterwit, which is gone" in cli("doctor").out
    cli.text("install", "claude-code")
    assert path.read_text().count("afterwit hook") == len(HOSTS["claude-code"].moments)
    assert "gone" not in cli.text("doctor")
    cli.text("uninstall", "claude-code")
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [{"hooks": THEIRS["hooks"]}]}, "model": "x"}


def test_a_key_in_the_settings_is_neither_shown_nor_copied(cli, user, home):
    (user / ".claude").mkdir()
    (user / ".claude/settings.json").write_text('{"env": {"DB_PASSWORD": "x9Kq27LmPz04"}}')
    assert "x9Kq27LmPz04" not in cli.text("install", "claude-code", "--user")
    assert not any(b"x9Kq27LmPz04" in held for held in tree(home).values() if held)


@pytest.mark.parametrize("text", ["{,}", "[]", '{"hooks": []}', '{"hooks": {"Stop": 3}}'])
def test_settings_that_cannot_be_understood_are_left_alone(cli, repo, text):
    (repo / ".codex").mkdir()
    (repo / ".codex/hooks.json").write_text(text)
    assert "Mend it first" in cli.error("install", "codex")
    assert (repo / ".codex/hooks.json").read_text() == text


def test_it_refuses_a_shared_file_a_link_and_a_second_set_of_hooks(cli, repo, git, user):
    (repo / ".codex").mkdir()
    (repo / ".codex/hooks.json").write_text("{}")
    git("add", ".")
    assert "is in git" in cli.error("install", "codex")
    (repo / ".cursor").symlink_to(user)
    assert "leads out of the repository" in cli.error("install", "cursor")
    cli.text("install", "claude-code", "--user")
    assert "would run twice" in cli.error("install", "claude-code")
    assert "afterwit init" in cli.error("install", "codex", "--user", "--project", "other")
