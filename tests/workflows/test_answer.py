"""`ask`, `evaluate` and `predict`."""

import csv

import pytest

from afterwit import InputError, NotFoundError, Project, RunError, ScriptedModel
from afterwit.models import Reply, TransientError
from tests.learning.depot import PARTS, pupil, rows, rule, write_csv


def test_any_version_can_be_served_without_going_live(project):
    lesson = project.add(rule("apples", "south"))
    project.update(lesson.id, rule("apples"))

    answers = [project.ask("A crate of apples", version=number, model=pupil()) for number in (0, 1, 2, None)]

    assert [(each.text, each.version) for each in answers] == [("west", 0), ("south", 1), ("north", 2), ("north", 2)]
    assert [project.evaluate(rows(4), version=n, model=pupil()).scores.score.mean for n in (1, 2)] == [0.25, 0.5]
    with pytest.raises(NotFoundError, match="no version 9"):
        project.ask("A crate of apples", version=9, model=pupil())


def test_evaluating_learns_nothing_and_says_which_rows_were_trained_on(project):
    project.train(rows(8), learn="examples", model=pupil())
    before = project.lessons()
    evaluation = project.evaluate(rows(12), model=pupil())
    assert "8 of these rows were trained on" in evaluation.notes[0]
    assert project.lessons() == before


def test_answers_that_the_examples_decided_are_counted_beside_the_models_own(project):
    def unsure(request):
        other = next((choice for choice in request.choices[1:]), request.choices[0])
        return Reply(other, odds={choice: 0.6 if choice == other else 0.4 for choice in request.choices})

    model = ScriptedModel(unsure, small=True, constrains=True)
    project.train(rows(16), model=model)

    scores = project.evaluate(rows(8, start=5000), model=model).scores

    assert scores.from_examples == round(8 * (scores.score.mean - scores.model_alone)) > 0


def test_braces_and_dollars_in_users_text_reach_the_model_as_they_are(project):
    text, model = 'Fill {{item}} and $task in {"a":{"b":{}}}', pupil(reflector=[{"rules": []}])
    project.add(f"Rule: {text}")
    project.train([(f"Input {text}", "north")], instructions=f"Do {text}", learn="rules", model=model)
    assert [request.text.count(text) for request in model.requests] == [3, 3]


def test_a_failing_agent_is_a_failed_run(project):
    with pytest.raises(RunError, match="KeyError") as failure:
        project.ask("Hello", agent=lambda text, playbook: {}[text])
    assert isinstance(failure.value.__cause__, KeyError)


def test_an_empty_input_is_refused(project):
    with pytest.raises(InputError, match="empty"):
        project.ask(" \n", model=pupil())


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_predictions_keep_every_row_and_column(project, tmp_path):
    project.train(write_csv(tmp_path / "train.csv", rows(12)), model=pupil())
    header = ["id", "text", "Prediction"]
    table = [["007", "A crate of bricks", "old"], ["008", "", "x"], ["009", "A crate of bricks", 'a,"b"\nc']]

    made = project.predict(write_csv(tmp_path / "in.csv", table, header), tmp_path / "out.csv", model=pupil())

    answers = ["prediction_2", "south", "", "south"]
    assert read(tmp_path / "out.csv") == [[*row, new] for row, new in zip([header, *table], answers, strict=True)]
    assert (made.errors, made.usage.calls) == (0, 1)


def test_rows_that_met_an_error_say_so_and_only_they_are_asked_again(project, tmp_path):
    table, output = [{"text": text} for text, _ in rows(4)], tmp_path / "out.csv"

    def flaky(request):
        return TransientError("503") if "bricks" in request.text else PARTS["generator"](request)

    assert project.predict(table, output, model=pupil(generator=flaky), attempts=1).errors == 1
    assert read(output)[2][1:] == ["", "TransientError: 503"]

    assert project.predict(table, output, model=pupil()).usage.calls == 1
    assert read(output)[0] == ["text", "prediction"]


def test_a_secret_in_an_agents_error_is_not_written_out(project):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"

    def agent(text, playbook):
        if text == "b":
            raise OSError(f"{secret} was refused")
        return text

    error = project.predict([{"text": "a"}, {"text": "b"}], agent=agent).rows[1]["prediction_error"]
    assert "was refused" in error
    assert secret not in error


@pytest.mark.parametrize("output", ["missing/out.csv", "out.docx"])
def test_an_output_that_cannot_be_written_is_refused_before_any_call(project, tmp_path, output):
    with pytest.raises(InputError):
        project.predict([{"text": "a"}], tmp_path / output, model=ScriptedModel([]))


@pytest.mark.parametrize(
    ("answers", "kept"), [(["no", "yes"] * 10, ("no", "yes")), (list("abcdefghijklmnopqrst"), None)]
)
def test_adapting_keeps_the_task_once_its_answers_show_labels(answers, kept):
    model = ScriptedModel(lambda request: answers[int(request.messages[-1].content.split()[-1])])
    with Project.open("test", model=model) as project:
        for number, answer in enumerate(answers):
            assert project.task is None
            project.adapt(f"Question {number}", answer)
        assert (project.task and project.task.labels) == kept
        project.ask("Once more 1")
    assert ("one of these labels" in model.requests[-1].system) == bool(kept)
