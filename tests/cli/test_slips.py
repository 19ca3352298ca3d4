"""Easy slips that would cost a file or give a wrong record."""

import json
import subprocess
import sys

from afterwit import ScriptedModel


def test_predict_does_not_write_over_its_input(cli, folder):
    (folder / "new.csv").write_text("Weekly list\n\ntext\nhello\n")

    assert "is the input" in cli.error("predict", "new.csv", "-o", "./new.csv", "--input", "text")
    assert (folder / "new.csv").read_text().startswith("Weekly list")


def test_export_does_not_write_over_a_table(cli, folder):
    (folder / "rows.csv").write_text("text,label\n")

    assert "not a table" in cli.error("export", "-o", "rows.csv")
    assert (folder / "rows.csv").read_text() == "text,label\n"


def test_a_task_cannot_both_succeed_and_fail(cli):
    assert "not both" in cli.error("learn", "--task", "x", "--success", "--failure")


def test_a_text_that_lost_a_secret_says_so(cli):
    secret = "ghp_" + "a1B2" * 9

    assert "secret was taken out" in cli("add", f"Push with {secret}").err
    assert "secret was taken out" in cli("prompt", "create", "push", f"Push with {secret}").err
    assert cli("add", "Push with care").err == ""


def test_promoting_a_prompt_with_a_new_variable_says_so(cli):
    cli.text("prompt", "create", "greet", "Say hello to {{name}}.")
    cli.text("prompt", "edit", "greet", "Say hello to {{customer}}.")

    assert "must now give customer" in cli("prompt", "promote", "greet", "2").err


def test_what_a_tools_child_process_prints_stays_out_of_the_json(folder):
    (folder / "noisy.py").write_text(
        "import os\nfrom afterwit.kernel import tool\n"
        "@tool(name='noisy')\ndef noisy():\n    return os.system('echo hi')\n"
    )
    command = [sys.executable, "-m", "afterwit", "tools", "call", "noisy.py", "noisy", "--json"]

    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["payload"] == 0


def test_training_on_the_same_rows_again_gives_no_more_credit(project):
    rows = [(f"Order {number} was charged twice", "billing") for number in range(8)]
    rows += [(f"Parcel {number} is late", "delivery") for number in range(8)]
    model = ScriptedModel(lambda request: "delivery" if "Parcel" in request.messages[-1].content else "billing")

    project.train(rows, model=model)
    once = [lesson.credit for lesson in project.lessons()]
    project.train(rows, model=model)

    assert any(credit.helpful for credit in once)
    assert [lesson.credit for lesson in project.lessons()] == once
