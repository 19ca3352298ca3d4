"""Redaction, and erasing: checked by reading every byte that we keep."""

import json
import sqlite3
from contextlib import closing

import pytest

from afterwit import InputError, NotFoundError, Project
from tests.memory.scenes import NOTHING, advice, counters, elsewhere, files_holding, ids, practise, teacher, teaching

SECRETS = ["q7Lm2Xv9Tz4Rk8Wd", "h3Jd8sKq0Pz7Vb2Nc5Xy9Lm4", "n0tMyRea1Pw"]
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"
LEAKY = (
    f"export DB_PASSWORD={SECRETS[0]} then send Authorization: Bearer {SECRETS[1]}"
    f" to postgres://app:{SECRETS[2]}@db.example.com/app at commit {COMMIT}"
)
PERSONAL = ["ada@example.com", "+44 20 7946 0958", "4111 1111 1111 1111", "CUST-0042"]


def _import(project, path):
    path.write_text(json.dumps([{"content": LEAKY, "metadata": {"note": LEAKY}}]))
    project.import_file(path)


def _trace(text):
    fields = dict.fromkeys(("task", "output", "error", "summary"), text)
    return fields | {"success": True, "steps": [text, {"args": {text: text}}], "git": {"commit_message": text}}


WRITERS = {
    "add": lambda project, path: project.add(LEAKY, answer=LEAKY),
    "update": lambda project, path: project.update(project.add("Plain.").id, LEAKY),
    "merge": lambda project, path: project.merge([project.add("One.").id, project.add("Two.").id], LEAKY),
    "retire": lambda project, path: project.retire(project.add("Plain.").id, reason=LEAKY),
    "import": _import,
    "recall": lambda project, path: project.recall(LEAKY),
    "record": lambda project, path: project.record(
        project.recall("x").id, success=True, output=LEAKY, comment=LEAKY, steps=[LEAKY], example=True
    ),
    "key": lambda project, path: project.record(project.recall("x").id, success=True, key=LEAKY[:37] + COMMIT),
    "learn": lambda project, path: project.learn_traces([_trace(LEAKY)], example=True),
    "adapt": lambda project, path: project.adapt(LEAKY, "Refuse.", agent=lambda text, playbook: LEAKY),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_no_writer_lets_a_secret_reach_a_file_a_model_or_an_export(home, tmp_path, writer):
    model = teaching(LEAKY)
    with Project.open("test", model=model) as project:
        WRITERS[writer](project, tmp_path / "playbook.json")
        project.search("commit")
        seen = repr(model.requests) + project.export()
        assert files_holding(home, COMMIT)
        assert [secret for secret in SECRETS if secret in seen or files_holding(home, secret)] == []
    assert [secret for secret in SECRETS if files_holding(home, secret)] == []


def test_traffic_loses_personal_data_and_given_patterns_but_a_written_rule_keeps_its_address(home):
    text, model = " and ".join(PERSONAL), teacher([NOTHING])
    with Project.open("test", model=model, redact_patterns=[r"CUST-\d+"]) as project:
        project.record(project.recall(text, user=PERSONAL[0]).id, success=True, output=text, example=True)
        project.learn_traces([_trace(text) | {"user": PERSONAL[0]}])
        assert project.waiting()[0].lesson.content == "[email] and [phone] and [card] and [redacted]"
        assert [part for part in PERSONAL if part in repr(model.requests) or files_holding(home, part)] == []
        assert project.add("Escalate to help@example.com.").content == "Escalate to help@example.com."
    with Project.open("test", redact_personal=False) as project:
        project.recall(text)
    assert files_holding(home, PERSONAL[0])


@pytest.mark.parametrize("target", ["first search", "second search", "user"])
def test_erasing_a_task_takes_all_that_came_of_it_while_another_process_runs(processes, home, project, target):
    kept = project.add("Greet each customer.")
    practise(project, "greet bob", kept)
    with elsewhere(processes, home) as other:
        first = other("recall", "greet quokka one", session="quokka-session", user="ada")
        second = project.recall("greet quokka two", session="quokka-session")
        project.learn(
            "Help quokka",
            success=True,
            output="quokka out",
            comment="quokka said",
            steps=["quokka step"],
            applied=[kept.id],
            session="quokka-session",
            example=True,
            model=teaching("Quokkas need the quokka form."),
        )
        project.approve([item.id for item in project.waiting()])
        project.update(project.lessons()[-1].id, "The quokka form, reworded.")
        assert len(other("search", "quokka")) == 2
        if target == "user":
            other("recall", "quokka, never reported", user="ada")
        named = {
            "first search": {"episode": first.id},
            "second search": {"episode": second.id},
            "user": {"user": "ada"},
        }
        erased = project.erase(**named[target])

        assert (erased.episodes, len(erased.lessons)) == (2 + (target == "user"), 2)
        assert files_holding(home, "uokka") == []
    assert files_holding(home, "uokka") == []
    assert counters(project, kept) == {"n_warm_pos": 1}
    assert [ids(project.lessons(version=version.number)) for version in project.history()] == [[kept.id]] * 5
    with pytest.raises(NotFoundError):
        project.record(first.id, success=True)


def test_an_erased_or_retired_lesson_is_never_found_again_in_a_running_process(processes, home, project):
    erased, retired, kept = (project.add(f"Feed the {animal} daily.") for animal in ("quokka", "wombat", "emu"))
    with elsewhere(processes, home) as other:
        assert len(other("search", "feed daily")) == 3
        project.retire(retired.id)
        assert ids(other("search", "feed daily")) == [erased.id, kept.id]
        project.erase(lesson=erased.id)
        assert ids(other("search", "feed daily")) == [kept.id]
        project.rollback(1)
        assert other("search", "feed daily") == []
    assert files_holding(home, "quokka") == []


def test_an_erased_rule_leaves_the_traces_that_quote_it_and_the_rule_it_was_merged_into(home, project):
    text = 'Say "quokka" at 100%\nof the doors.'
    rule, heir, bystander = project.add(text), project.add("Knock first."), project.add("Wipe your feet.")
    episode = project.recall(text).id
    project.learn(f"Obey: {text}", success=True, output=text, comment=text, steps=[{"a": text}], episode=episode)
    project.merge([bystander.id, rule.id])
    project.restore(rule.id)
    project.merge([heir.id, rule.id], "Knock, and say quokka.")

    assert project.erase(lesson=rule.id).lessons == sorted([rule.id, heir.id])
    assert files_holding(home, "quokka") == []
    model = teacher([NOTHING])
    project.learn_pending(model=model)
    assert "Task: Obey: [erased]" in model.requests[0].messages[0].content
    assert project.add(text).content == text


def test_an_erased_example_takes_its_trace(home, project):
    project.learn("Help quokka", success=True, output="Done.", episode=project.recall("help").id, example=True)
    assert project.erase(lesson=project.lessons()[0].id).episodes == 1
    assert files_holding(home, "quokka") == []


def test_no_copy_stays_in_the_unused_part_of_a_page(home, project):
    """SQLite now and then leaves one there when it moves rows between pages. This plants one for certain."""
    lesson = project.add("Feed the quokka daily.")
    with closing(sqlite3.connect(home / "afterwit.db", isolation_level=None)) as store:
        store.execute("PRAGMA secure_delete = OFF")
        store.execute("CREATE TABLE moved AS SELECT body FROM texts")
        store.execute("DELETE FROM moved WHERE body IS NOT NULL")
    project.erase(lesson=lesson.id)
    assert files_holding(home, "quokka") == []


def test_a_trace_erased_while_the_model_reads_it_leaves_no_lesson(home, project):
    def reflector(request):
        if "quokka" not in request.messages[0].content:
            return advice("Emus need room.")
        project.erase(user="ada")
        return advice("Mind the quokka.")

    project.learn_traces([{"task": "A quokka", "user": "ada"}, {"task": "An emu"}], model=teacher(reflector))
    assert [lesson.content for lesson in project.lessons()] == ["Emus need room."]
    assert files_holding(home, "quokka") == []


def test_erasing_needs_one_known_target_and_stays_in_its_project(project):
    with Project.open("neighbour") as neighbour:
        theirs = neighbour.add("Feed the quokka daily.")
        neighbour.recall("quokka", user="ada")
        for target in ({}, {"lesson": theirs.id}, {"user": "ada"}, {"episode": ""}, {"user": "a", "lesson": "b"}):
            with pytest.raises(InputError):
                project.erase(**target)
        project.erase(lesson=project.add(theirs.content).id)
        assert [hit.content for hit in neighbour.search("quokka")] == [theirs.content]
