"""Editing by hand, and the versions that it makes."""

import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterwit import InputError, NotFoundError, Project
from tests.learning.depot import pupil, rows, rules_of


def test_adding_the_same_rule_twice_gives_the_same_lesson(project):
    first = project.add("Run the tests.")
    assert project.add(" run the  tests").id == first.id
    assert len(project.history()) == 1
    assert project.add("Pass -v.").id != project.add("Pass -V.").id


def test_adding_an_input_again_corrects_its_answer(project):
    first, second = project.add("2 + 2", answer="5"), project.add("2 + 2", answer="4")
    assert (second.id, second.answer, len(project.lessons())) == (first.id, "4", 1)


def test_diff_shows_what_was_added_changed_and_removed(project):
    kept, gone = project.add("Keep me."), project.add("Drop me.")
    project.update(kept.id, "Keep me, changed.", section="Free text: ünïcode & more")
    project.retire(gone.id)
    new = project.add("New.")

    diff = project.diff(2)

    assert (diff.old, diff.new, diff.added, diff.removed) == (2, 5, [new], [gone])
    assert [(old.content, now.section) for old, now in diff.changed] == [("Keep me.", "Free text: ünïcode & more")]
    assert project.diff().added == [new]


def test_a_merge_keeps_the_first_lesson_and_any_pin(project):
    first, second = project.add("Use UTC."), project.add("Store times in UTC.", pinned=True)
    merged = project.merge([first.id, second.id], "Keep every time in UTC.")
    assert (merged.id, merged.pinned, rules_of(project)) == (first.id, True, {"Keep every time in UTC."})


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (lambda project, key: project.add(" "), InputError),
        (lambda project, key: project.add("x" * 20_001), InputError),
        (lambda project, key: project.add("2 + 2", answer=""), InputError),
        (lambda project, key: project.update(key, ""), InputError),
        (lambda project, key: project.merge([key, key]), InputError),
        (lambda project, key: project.retire("ctx-missing"), NotFoundError),
        (lambda project, key: project.revisions("ctx-missing"), NotFoundError),
        (lambda project, key: project.rollback(7), NotFoundError),
        (lambda project, key: project.diff(1, 7), NotFoundError),
    ],
)
def test_a_bad_edit_changes_nothing(project, edit, error):
    lesson = project.add("A rule.")
    with pytest.raises(error):
        edit(project, lesson.id)
    assert [version.live for version in project.history()] == [True]


def test_rolling_back_a_clear_brings_back_the_task_too(project):
    project.train(rows(12), instructions="Pick the dock.", model=pupil())
    task = project.task
    former = project.clear()
    assert (project.task, project.lessons()) == (None, [])
    project.rollback(former)
    assert project.task == task


def test_an_open_project_serves_what_another_has_just_published_or_rolled_back(project):
    def served(opened):
        return opened.ask("Hello", agent=lambda text, playbook: playbook or "nothing").text

    with Project.open("test") as other:
        assert served(project) == "nothing"
        other.add("Be brief.")
        assert "Be brief." in served(project)
        other.rollback()
        assert served(project) == "nothing"


steps = st.tuples(st.sampled_from(["add", "add", "update", "retire", "restore", "merge", "serve"]), st.integers(0, 30))


@settings(max_examples=15)
@given(st.lists(steps, min_size=4, max_size=14))
def test_every_version_stays_what_it_was_whatever_follows(script):
    versions, live = [{}], 0
    with tempfile.TemporaryDirectory() as home, Project.open("model", home=home, embedder="words") as project:
        for step, (action, pick) in enumerate(script):
            state, text = dict(versions[live]), f"Rule {step}."
            keys = list(state)
            key, other = (keys[(pick + offset) % len(keys)] if keys else None for offset in (0, 1))
            if action == "serve":
                live = project.rollback(pick % len(versions))
                state = versions[live]
            elif action == "add" or key == other:
                state[project.add(text).id] = (text, "live")
            elif action == "update":
                project.update(key, text)
                state[key] = (text, state[key][1])
            elif action == "merge":
                project.merge([key, other], text)
                state |= {key: (text, state[key][1]), other: (state[other][0], "retired")}
            else:
                getattr(project, action)(key)
                state[key] = (state[key][0], "live" if action == "restore" else "retired")
            if state != versions[live]:
                versions.append(state)
                live = len(versions) - 1
            served = project.ask("Hello", agent=lambda text, playbook: "Hi").lessons
            assert {each.id: (each.content, "live") for each in served} == {
                key: said for key, said in state.items() if said[1] == "live"
            }

        assert [version.number for version in project.history() if version.live] == [live][: bool(live)]
        for number, state in enumerate(versions):
            stored = project.lessons(status=None, version=number)
            assert [(each.id, (each.content, each.status)) for each in stored] == list(state.items())
