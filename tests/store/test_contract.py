"""What the store promises, on either database."""

from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import func

from afterwit import InputError, Lesson, Project
from afterwit.core.episodes import Episode, Feedback, Output, Serving
from afterwit.core.lessons import Change
from afterwit.core.scope import Scope
from afterwit.store import Store, episodes, feedback, jobs, lessons, playbook, schema
from tests.learning.depot import GOOD_RULES, pupil, rows, rule, rules_of


def publish(store, *changes):
    with store.write() as tx:
        return playbook.publish(tx, changes, "test")


def added(store, content, **fields):
    return publish(store, Change((Lesson(content=content, **fields),))).written[0]


def count(store, table):
    with store.read() as tx:
        return tx.scalar(tx.select(table, func.count()))


def test_a_lesson_comes_back_as_it_went_in(store):
    details = {"nested": [1, 2.5, None, "ü"]}
    lesson = added(
        store, "提交 '; DROP -- %s 🙂\r\n", section="Any text", pinned=True, episodes=("e",), details=details
    )
    with store.read() as tx:
        assert lessons.current(tx) == lessons.in_version(tx, 1) == [lesson]


@pytest.mark.parametrize("text", ["A NUL \x00 in the text.", "Half a character \ud83d in the text."])
def test_text_that_a_database_cannot_hold_is_mended(project, text):
    assert project.add(text).content.endswith("in the text.")
    assert project.train([(text, "north")], model=pupil(reflector=[{"rules": []}])).edits["examples"] == 1


def test_a_text_is_stored_once_however_many_versions_and_episodes_hold_it(store):
    lesson = added(store, "Said once.")
    publish(store, Change.revise(lesson, source="user", pinned=True))
    with store.write() as tx:
        episodes.append(tx, [Episode(input="Said once.", source="online")])
    assert (count(store, schema.revisions), count(store, schema.texts)) == (2, 1)


def test_a_change_to_a_revision_that_has_since_been_replaced_is_left_out(store):
    lesson = added(store, "First.")
    publish(store, Change.revise(lesson, source="user", content="Second."))
    late = Change.revise(lesson, source="train", content="Third.")

    published = publish(store, late, Change((Lesson(content="Other."),)))

    assert (published.stale, [each.content for each in published.written]) == ((late,), ["Other."])


def test_a_duplicate_is_settled_when_it_is_written(store):
    lesson, twin = added(store, "Same."), Lesson(content="same")
    published = publish(store, Change((twin,)))
    assert (published.version, published.twins) == (None, {twin.id: lesson})


def test_a_write_that_fails_leaves_nothing(store):
    with suppress(KeyError), store.write() as tx:
        playbook.publish(tx, [Change((Lesson(content="Lost."),))], "test")
        raise KeyError
    assert [count(store, table) for table in (schema.versions, schema.texts, schema.heads)] == [0, 0, 0]


def test_a_reader_sees_one_state_throughout(store):
    first = added(store, "First.")
    with store.read() as tx:
        assert lessons.current(tx) == [first]
        added(store, "Second.")
        assert lessons.current(tx) == [first]


def test_episodes_and_feedback_are_only_ever_added_to(store):
    lesson = added(store, "A rule.")
    episode = Episode(input="A task", source="online", served=(Serving(lesson.id, 0.5),))
    good = Feedback(episode=episode.id, score=1.0, applied=(lesson.id,))
    revised = replace(good, score=0.0, comment="On second thoughts.")

    with store.write() as tx:
        for again in (episode, replace(episode, input="Rewritten")):
            episodes.append(tx, [again])
            episodes.append_outputs(tx, [Output(episode=episode.id, text="Done")])
            feedback.append(tx, [good])
        assert feedback.credit(tx)[lesson.id].helpful == 1
        feedback.append(tx, [revised])

    with store.read() as tx:
        assert episodes.get(tx, [episode.id]) == [episode]
        assert feedback.given(tx, [episode.id])[episode.id] == [good, revised]
        credit = feedback.credit(tx)[lesson.id]
    assert (credit.helpful, credit.harmful, count(store, schema.outputs)) == (0, 1, 1)


def test_a_jobs_steps_last_until_it_is_done(store):
    job = jobs.Job(kind="train", key="work", status="stopped")
    with store.write() as tx:
        jobs.save(tx, job)
    jobs.Steps(store, job).put("step", "reply")
    assert jobs.Steps(store, job).get("step") == "reply"

    with store.write() as tx:
        assert jobs.unfinished(tx, "work").id == job.id
        jobs.save(tx, replace(job, status="done"))
        assert jobs.unfinished(tx, "work") is None
    assert count(store, schema.job_steps) == 0


def test_the_same_ids_in_another_org_or_project_are_other_rows(store):
    scopes = Scope("elsewhere", store.scope.project), Scope("local", f"{store.scope.project}-2")
    stores = [store, *(Store(store.database, scope) for scope in scopes)]
    made = [added(each, f"Rule {number}.", id="ctx-same") for number, each in enumerate(stores)]
    for each, lesson in zip(stores, made, strict=True):
        with each.read() as tx:
            assert lessons.current(tx) == [lesson]
            assert tx.scalar(tx.select(schema.revisions, schema.revisions.c.org_id)) == each.scope.org_id


@pytest.mark.anyio
@pytest.mark.parametrize("door", ["sync", "async", "cli"])
async def test_clearing_one_project_leaves_another(project, url, cli, monkeypatch, door):
    monkeypatch.setenv("AFTERWIT_DATABASE_URL", url)
    with Project.open(f"{project.name}-blue") as blue:
        for number in range(3):
            project.add(f"Rule {number}.")
            blue.add(f"Rule {number}.")
        if door == "cli":
            cli.text("clear", "--yes", "--project", project.name)
            assert "needs a name" in cli.error("clear", "--yes", "--project", "")
        else:
            await project.aclear() if door == "async" else project.clear()
        with pytest.raises(InputError, match="needs a name"):
            Project.open("")
        assert (len(project.lessons()), len(blue.lessons())) == (0, 3)


def test_a_whole_training_run_stops_resumes_and_rolls_back(project):
    wrong = project.add(rule("apples", "south"))
    assert not project.train(rows(30), model=pupil(), max_calls=32).finished
    assert project.train(rows(30), model=pupil()).finished
    assert rules_of(project) == GOOD_RULES
    project.rollback()
    assert rules_of(project) == {wrong.content}
