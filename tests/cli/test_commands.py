"""The commands of training and of the playbook, as a user types them."""

import json
import signal
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import click
import pytest

from afterwit import Project
from afterwit.cli.app import afterwit
from tests.learning.depot import GOOD_RULES, over_http, pupil, rows, rule, write_csv
from tests.loopback import Loopback, Response, chat_endpoint


@pytest.fixture
def server():
    with Loopback(chat_endpoint(over_http)) as running:
        yield running


@pytest.fixture
def train(folder, server):
    write_csv(folder / "train.csv", rows(24))
    write_csv(folder / "test.csv", rows(16, start=5000))
    return "train", "train.csv", "--model", "pupil", "--base-url", server.url


def test_training_reports_in_words_and_the_project_remembers_its_model(cli, train):
    report = cli.text(*train, "--test", "test.csv", "--instructions", "Pick the dock.")

    words = " ".join(report.split())
    for part in (
        "Metric: label",
        "Before 25.0% 95% interval",
        "After 100.0% 95% interval",
        "Nearest example",
        "Commonest answer 25.0%",
        "Better:",
        "24 examples, 3 rules added",
        "model calls",
    ):
        assert part in words
    assert cli.text("ask", "A crate of bricks") == "south\n"
    assert "should be north" in cli.text("eval", "test.csv", "--version", "0")
    assert "Wrote 16 rows" in cli.text("predict", "test.csv", "-o", "out.jsonl")
    assert all(row["prediction"] == row["label"] for row in map(json.loads, Path("out.jsonl").read_text().splitlines()))


def test_each_command_prints_one_json_value(cli, train, server):
    report = cli.json(*train, "--test", "test.csv")
    assert report["test"].items() >= {"rows": 16, "before": 0.25, "after": 1}.items()
    assert (report["verdict"], report["usage"]["calls"]) == ("better", len(server.requests))
    assert 0 <= report["test"]["nearest_example"] <= 1

    assert cli.json("eval", "test.csv")["score"] == 1
    assert cli.json("ask", "A crate of apples")["answer"] == "north"
    assert cli.json("predict", "test.csv", "--output", "out.csv")["rows"] == 16
    added = cli.json("add", "Be brief.", "--section", "style")["id"]
    assert {each["content"] for each in cli.json("patterns")["patterns"]} >= {*GOOD_RULES, "Be brief."}
    assert [each["number"] for each in cli.json("history")["versions"]] == [2, 1]
    assert cli.json("history", added)["revisions"][0]["section"] == "style"
    assert [each["id"] for each in cli.json("diff")["added"]] == [added]
    assert len(cli.json("export")["bullets"]) == 28
    assert "- Be brief." in cli.json("export", "--format", "prompt")["text"]
    assert cli.json("export", "-o", "playbook.json") == {"output": "playbook.json"}
    assert cli.json("import", "playbook.json", "--project", "copy")["added"] == 28
    assert cli.json("rollback") == {"version": 1}
    assert cli.json("clear", "--yes")["former_version"] == 1


def test_every_command_takes_the_shared_options():
    def leaves(command):
        if not isinstance(command, click.Group):
            return [command]
        context = click.Context(command)
        return [leaf for name in command.list_commands(context) for leaf in leaves(command.get_command(context, name))]

    for command in (leaf for leaf in leaves(afterwit) if leaf.name != "hook"):  # its caller is a host
        assert {flag for option in command.params for flag in option.opts} >= {"--json", "--project", "--org"}, command


def test_browsing_in_words(cli):
    lesson = cli.text("add", "Clear the \x1b[2J screen.").strip()
    cli.text("add", "2 + 2", "--answer", "4")

    listed = cli.text("patterns")
    assert lesson in listed
    assert "\x1b" not in listed
    assert cli.text("history").startswith("*2")
    assert "2 + 2 -> 4" in cli.text("diff")
    assert cli.text("rollback", "0") == "Version 0 is live.\n"
    assert "no lessons yet" in cli.text("patterns")


def test_an_export_to_standard_output_is_the_playbook_byte_for_byte(cli):
    cli.text("add", "Mind the \x7f and \x85 characters.")
    Path("piped.json").write_text(cli.text("export"))
    assert cli.json("import", "piped.json")["repeats"] == 1


def test_a_dry_run_calls_nothing_and_stores_nothing(cli, train, server):
    assert cli.json(*train, "--dry-run")["estimate"]["calls"] > 24
    assert cli.text(*train, "--dry-run").startswith("Estimate:")
    assert (server.requests, cli.json("history")) == ([], {"versions": []})


def test_a_paid_run_shows_its_estimate_and_needs_consent_above_the_default_cap(cli, train, monkeypatch):
    model = pupil(price=(1_000, 1_000))
    monkeypatch.setattr("afterwit.workflows.roles.open_model", lambda *_, **__: model)

    refused = cli(*train)
    assert (refused.code, model.requests) == (2, [])
    assert refused.err.startswith("Estimate:")
    assert "--yes" in refused.err

    capped = cli(*train, "--max-cost", "1.5", "--yes", "--json")
    assert (capped.code, json.loads(capped.out)["verdict"]) == (1, "unfinished")
    assert json.loads(capped.out)["usage"]["cost"] <= 1.5
    report = cli.json(*train, "--yes")
    assert report["finished"]
    assert report["usage"]["cost"] > 2


def test_a_run_that_a_limit_ended_does_not_look_finished(cli, train):
    ran = cli(*train, "--max-calls", "5")
    assert ran.code == 1
    assert "UNFINISHED" in ran.out
    assert "After" not in ran.out
    assert "--max-calls" in ran.err.splitlines()[-1]


def test_own_functions_are_loaded_from_a_file_and_what_they_print_stays_out_of_the_json(cli, train):
    Path("mine.py").write_text(
        "def agent(text, playbook):\n    print('thinking')\n    return 'north'\n"
        "async def metric(output, expected):\n    return output == expected\n"
        "def broken(text, playbook):\n    raise OSError('no route')\n"
    )
    result = cli.json("eval", "test.csv", "--agent", "mine.py:agent", "--metric", "mine.py:metric")
    assert (result["score"], result["metric"], result["usage"]["calls"]) == (0.25, "custom", 0)
    assert "no route" in cli.error("ask", "Hello", "--agent", "mine.py:broken", code=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "missing.csv"], "missing.csv"),
        (["train", "train.csv", "--input", "nope"], "label"),
        (["train", "train.csv", "--epochs", "many"], "--epochs"),
        (["train", "train.csv", "--max-cost", "-1"], "max"),
        (["train", "train.csv", "--metric", "bleu"], "no metric"),
        (["train", "train.csv"], "--model"),
        (["eval", "test.csv", "--agent", "missing.py:run"], "missing.py"),
        (["predict", "test.csv"], "--output"),
        (["ask", " "], "empty"),
        (["add", ""], "needs some text"),
        (["import", "train.csv"], "afterwit train"),
        (["history", "ctx-missing"], "no lesson"),
        (["diff", "4", "5"], "no version"),
        (["rollback"], "nothing to roll back"),
        (["clear"], "--yes"),
        (["frobnicate"], "No such command"),
    ],
)
def test_a_mistake_is_one_line_on_standard_error(cli, train, arguments, message):
    assert message in cli.error(*arguments, "--json")


def test_an_export_that_cannot_be_written_names_its_file(cli):
    assert "missing/out.json" in cli.error("export", "-o", "missing/out.json")


def test_with_no_model_the_error_suggests_one_for_the_key_it_finds(cli, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    assert "anthropic:" in cli.error("ask", "Hello")


def test_a_refused_key_ends_the_run_at_once(cli, train):
    with Loopback(Response({"error": {"message": "Bad key"}}, 401)) as refusing:
        assert "Bad key" in cli.error(*train[:-1], refusing.url, "--concurrency", "1", code=1)
    assert len(refusing.requests) == 1


def test_a_real_process_stops_at_an_interrupt_and_the_same_command_goes_on(cli, train):
    calls, reached, released = count(1), threading.Event(), threading.Event()

    def answer(body):
        if next(calls) == 10:
            reached.set()
            released.wait(60)
            return Response(None)
        return over_http(body)

    with Loopback(chat_endpoint(answer)) as server:
        arguments = (*train[:-1], server.url, "--concurrency", "1")
        # A test run started in the background ignores interrupts, and its children would inherit that.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        child = subprocess.Popen([sys.executable, "-m", "afterwit", *arguments], stderr=subprocess.PIPE, text=True)
        signal.signal(signal.SIGINT, handler)
        assert reached.wait(60)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=60)[1]
        released.set()
        assert (child.returncode, said.strip()) == (130, "afterwit: Stopped. The same command goes on from here.")
        assert cli.json(*arguments)["finished"]

    bodies = [json.dumps(request.body) for request in server.requests]
    assert len(bodies) - len(set(bodies)) == 1  # the call that was cut off


def test_a_real_process_reads_standard_input_and_shares_the_store(folder):
    command = [sys.executable, "-m", "afterwit", "--json", "add", "-", "--project", "piped"]
    ran = subprocess.run(command, input=rule("apples"), capture_output=True, text=True, check=True)
    with Project.open("piped") as project:
        assert [lesson.id for lesson in project.lessons()] == [json.loads(ran.stdout)["id"]]
    assert (ran.stderr, list(folder.iterdir())) == ("", [])
