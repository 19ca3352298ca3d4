"""`config` and `tune`."""

import io
import stat

import pytest

from afterwit import InputError, ScriptedModel, settings
from tests.learning.depot import over_http
from tests.loopback import Loopback, chat_endpoint

KEY = "made-up-0123456789"
ADDRESS = "http://127.0.0.1:1/v1"


@pytest.fixture
def config(home):
    home.mkdir()
    return home / "config.toml"


def test_each_value_says_where_it_comes_from_and_takes_effect(cli, monkeypatch):
    cli.text("config", "set", "top-k", 2)
    cli.text("config", "set", "threshold", 0.1)
    cli.text("tune", "--constitution-threshold", 0.5, "--examples", 1)
    monkeypatch.setenv("AFTERWIT_EXAMPLES", "3")

    shown, found = cli.json("config"), cli.json("search", "anything")

    values = {name: (shown["settings"][name], shown["sources"][name]) for name in settings.FIELDS}
    assert values.items() >= {"top_k": (2, "file"), "threshold": (0.5, "project"), "examples": (3, "variable")}.items()
    assert (values["attempts"], found["top_k"], found["threshold"]) == ((5, "default"), 2, 0.5)
    assert cli.json("tune", "show", "--project", "other")["settings"]["threshold"] == 0.1
    assert "AFTERWIT_EXAMPLES" in cli("tune", "--examples", 2).err
    assert "this project" in cli("config", "set", "threshold", 0.2).err

    assert cli.json("tune", "reset", "search_threshold") == {"removed": ["threshold"]}
    assert "--yes" in cli.error("tune", "reset")
    assert cli.json("tune", "reset", "--yes") == {"removed": ["examples"]}
    assert cli.json("config", "reset", "top_k", "attempts") == {"removed": ["top_k"]}
    assert (cli.json("search", "anything")["top_k"], cli.json("tune")["settings"]["threshold"]) == (5, 0.2)


def test_secrets_are_kept_privately_and_never_printed(cli, config, monkeypatch):
    config.write_text(f"api_key = ['{KEY}']")
    config.chmod(0o644)
    ran = [cli("config", "validate"), cli("doctor")]
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{KEY}\n"))

    ran.append(cli("config", "set", "api_key", "-"))
    ran.append(cli("config", "set", "headers", f'{{"X-Key": "{KEY}"}}'))
    ran.append(cli("config", "set", "base_url", f"http://me:{KEY}@127.0.0.1:1"))
    ran.append(cli("config", "set", "database_url", f"sqlite:///{config.parent}/{KEY}.db"))
    ran += [cli(name, *flag) for name in ("config", "tune", "context", "doctor") for flag in ([], ["--json"])]

    assert [each.code for each in ran] == [1, 1] + [0] * 12
    assert not any(KEY in each.out + each.err for each in ran)
    assert (settings.load(config.parent).api_key, stat.S_IMODE(config.stat().st_mode)) == (KEY, 0o600)


def test_wrong_entries_are_all_listed_and_can_be_mended_one_by_one(cli, config):
    config.write_text('top_k = "many"\nmodle = "x"\nexamples = 2')
    assert "top_k" in cli.error("status")
    ran = cli("config", "validate")
    assert (ran.code, ran.out.count("\n")) == (1, 2)

    assert "Still wrong: There is no setting modle" in cli("config", "set", "top_k", 3).err
    cli.text("config", "reset", "modle")

    assert cli.json("config", "validate") == {"valid": True, "problems": []}
    assert settings.from_file(config.parent) == {"top_k": 3, "examples": 2}


def test_a_file_that_cannot_be_parsed_is_set_aside_and_not_lost(cli, config):
    config.write_text("not toml")
    assert "afterwit config reset" in cli.error("config", "set", "top_k", 3)
    assert "--yes" in cli.error("config", "reset")

    cli.text("config", "reset", "--yes")

    assert config.with_name("config.toml.broken").read_text() == "not toml"
    assert cli("status").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["config", "set", "modle", "x"], "Did you mean model"),
        (["config", "set", "top_k", "0"], "from 1 to"),
        (["config", "set", "model", ""], "reset it"),
        (["config", "set", "project", "x" * 201], "needs a name"),
        (["config", "reset", "modle"], "Did you mean model"),
        (["tune", "--top-k", "2", "--threshold", "2"], "from 0 to 1"),
        (["tune", "--top-k", "2", "show"], "takes no settings"),
        (["tune", "--api-key", KEY], "No such option"),
        (["tune", "--base-url", f"http://me:{KEY}@127.0.0.1:1"], "secret"),
        (["tune", "reset", "api_key"], "cannot keep"),
    ],
)
def test_a_wrong_setting_is_refused_and_nothing_is_kept(cli, arguments, message):
    assert message in cli.error(*arguments)
    assert set(cli.json("config")["sources"].values()) == {"default", "variable"}


@pytest.mark.parametrize("name", ["api_key", "headers", "database_url", "org", "project", "model"])
def test_a_project_keeps_no_secret_scope_or_object(project, name):
    with pytest.raises(InputError):
        project.tune(**{name: {"headers": {"X": "y"}, "model": ScriptedModel(lambda request: "")}.get(name, "x")})
    assert project.tuned() == {}


def test_a_new_model_leaves_no_old_address_behind(cli):
    cli.text("config", "set", "base_url", ADDRESS)
    cli.text("tune", "--model", "old", "--base-url", ADDRESS, "--judge-model", "helper", "--top-k", 2)

    tuned = cli.json("tune", "--model", "ollama:new")

    assert (tuned["settings"], tuned["removed"]) == ({"model": "ollama:new", "top_k": 2}, ["base_url", "judge_model"])
    assert cli.json("config")["settings"]["base_url"] is None
    assert "no known provider" in cli("tune", "--model", "bare").err


def test_the_files_key_stays_with_the_files_address(cli, monkeypatch):
    with Loopback(chat_endpoint(over_http)) as ours, Loopback(chat_endpoint(over_http)) as other:
        cli.text("config", "set", "base_url", ours.url)
        cli.text("config", "set", "api_key", KEY)
        for server in (other, ours):
            cli.text("tune", "--model", "pupil", "--base-url", server.url)
            cli.text("ask", "A crate of bricks")
        monkeypatch.setenv("AFTERWIT_API_KEY", "from-the-variable")
        cli.text("ask", "A crate of bricks")

    assert "authorization" not in other.requests[0].headers
    assert [each.headers["authorization"] for each in ours.requests] == [f"Bearer {KEY}", "Bearer from-the-variable"]
