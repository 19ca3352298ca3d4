"""Where a setting comes from, and what a wrong one says."""

import pytest

from afterwit import InputError, Project, settings
from tests.learning.depot import over_http, rows
from tests.loopback import Loopback, chat_endpoint


@pytest.fixture
def config(home):
    home.mkdir()
    return (home / "config.toml").write_text


def test_flags_beat_variables_which_beat_the_file(cli, config, monkeypatch):
    config('project = "file"')
    cli.text("add", "By the file.")
    monkeypatch.setenv("AFTERWIT_PROJECT", "variable")
    cli.text("add", "By the variable.")
    cli.text("add", "By the flag.", "--project", "flag")

    for name in ("file", "variable", "flag"):
        with Project.open(name) as project:
            assert [lesson.content for lesson in project.lessons()] == [f"By the {name}."]


def test_a_call_beats_the_opening_which_beats_variables(home, config, monkeypatch):
    config("examples = 1\nattempts = 1\nrule_tokens = 1\nmax_calls = 1")
    for name in ("ATTEMPTS", "RULE_TOKENS", "MAX_CALLS"):
        monkeypatch.setenv(f"AFTERWIT_{name}", "2")
    monkeypatch.setenv("AFTERWIT_EXAMPLES", "")

    chosen = settings.load(home, {"rule_tokens": 3, "max_calls": 3}, {"max_calls": "4", "rule_tokens": None})

    assert (chosen.examples, chosen.attempts, chosen.rule_tokens, chosen.max_calls) == (1, 2, 3, 4)


def test_a_remembered_model_beats_the_file_and_lends_its_address_to_no_other(home, config):
    config('model = "filed"\nreflector_model = "helper"')
    remembered = {"model": "trained", "base_url": "http://127.0.0.1:1"}

    kept = settings.load(home, remembered=remembered)
    other = settings.load(home, {"model": "another"}, remembered=remembered)

    assert (kept.model, kept.base_url, kept.reflector_model) == ("trained", remembered["base_url"], None)
    assert (other.model, other.base_url) == ("another", None)


def test_a_project_remembers_its_model_but_never_a_key(project, home):
    key = "made-up-key-0123456789"
    with Loopback(chat_endpoint(over_http)) as server:
        project.train(rows(4), model="pupil", base_url=server.url, api_key=key)
        assert project.ask("A crate of bricks").text == "south"
    assert key in server.requests[0].headers["authorization"]
    assert not any(key.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert key not in repr(settings.load(home, {"api_key": key}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_cost = nan", "max_cost in .*config.toml"),
        ("concurrency = 0", "from 1 to"),
        ("examples = true", "whole number"),
        ("model = 3", "must be text"),
        ('modle = "x"', "Did you mean model"),
        ("not toml", "config.toml cannot be read"),
    ],
)
def test_a_wrong_file_is_explained(config, text, message):
    config(text)
    with pytest.raises(InputError, match=message):
        Project.open("test")


@pytest.mark.parametrize(("name", "value"), [("AFTERWIT_MAX_CALLS", "1.5"), ("AFTERWIT_HEADERS", "X-Team: a")])
def test_a_wrong_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        Project.open("test")
