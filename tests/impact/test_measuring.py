import json
import subprocess
import sys
from random import Random

import pytest
from pydantic import TypeAdapter

from afterwit import Project
from afterwit.core.errors import InputError, NotFoundError
from afterwit.workflows.experiments.impact import last_known

OUTAGE = [{"tool": "pay", "error": {"kind": "outage", "code": "tool.unavailable", "message": "down"}}]


@pytest.fixture
def measured():
    with Project.open("test", measure=True, holdout_rate=0.5) as project:
        yield project


def shown(recalled):
    return {hit.id for hit in recalled.lessons}


def session_where(project, wanted, query="refund"):
    sessions = (f"s{number}" for number in range(200))
    return next((key, found) for key in sessions if wanted(found := project.recall(query, session=key, explore=False)))


def traffic(project, count, score, seed=0):
    random = Random(seed)
    for _ in range(count):
        recalled = project.recall("refund", random=random, threshold=0)
        project.record(recalled.id, score=score(shown(recalled)))


def test_nothing_is_withheld_unless_measuring_is_on(project):
    project.add("Check a refund twice.")
    assert all(project.recall("refund").lessons for _ in range(30))
    found = project.impact()
    assert (found.measuring, found.tasks, found.playbook.verdict, found.lessons) == (False, 0, "unproven", ())


def test_pinned_rules_stay_and_a_withheld_slot_is_not_filled(measured):
    pinned = measured.add("Never refund cash.", pinned=True)
    for number in range(4):
        measured.add(f"A refund of kind {number} needs form {number}, signed and dated by the manager.")
    best, random = {hit.id for hit in measured.search("refund", limit=3, threshold=0)}, Random(0)
    results = [measured.recall("refund", limit=3, threshold=0, explore=False, random=random) for _ in range(120)]
    assert all(pinned.id in shown(each) <= best for each in results)
    assert sum(len(each.lessons) - 1 for each in results) / 240 == pytest.approx(0.25, abs=0.1)
    logged = measured.why(next(each.id for each in results if len(each.lessons) == 3)).lessons
    assert sorted(lesson.probability for lesson in logged) == [0.25, 0.25, 1]


def test_all_searches_of_a_session_agree_and_a_withheld_lesson_earns_nothing(measured):
    lesson = measured.add("Check a refund twice.")
    session, first = session_where(measured, lambda found: not found.lessons)
    assert not any(measured.recall("check the refund", session=session).lessons for _ in range(8))
    recorded = measured.record(first.id, success=True, applied=[lesson.id], helpful=[lesson.id])
    assert (recorded.tiers, measured.search("refund")[0].credit.reward) == ({}, 0)


def test_a_harmful_lesson_retires_by_itself_and_starts_afresh_when_restored(measured):
    good, bad, idle = (measured.add(f"A refund needs {what}.") for what in ("a receipt", "no checks", "a smile"))
    traffic(measured, 250, lambda seen: 0.4 + 0.6 * (good.id in seen) - 0.4 * (bad.id in seen))
    found = measured.impact()
    verdicts = {item.id: (item.effect.verdict, item.status) for item in found.lessons}
    assert verdicts == {good.id: ("helps", "live"), bad.id: ("harms", "retired"), idle.id: ("unproven", "live")}
    assert found.lessons[2].effect.more_tasks > 0
    assert "better without it" in measured.revisions(bad.id)[-1].reason
    assert TypeAdapter(type(found)).validate_json(json.dumps(found.to_dict())) == found
    assert last_known(measured._workspace).lessons == found.lessons[:2]

    measured.restore(bad.id)
    measured.update(good.id, content="A refund needs a receipt, in any form.")
    again = measured.impact(retire=True)
    assert ([item.id for item in again.lessons], again.retired) == ([idle.id], ())
    assert last_known(measured._workspace, good.id).lessons == ()


def test_a_revised_score_counts_once_and_an_outage_not_at_all(measured):
    measured.add("Check a refund twice.")
    episodes = [measured.recall("refund", random=Random(seed)).id for seed in range(12)]
    for episode in episodes[:10]:
        measured.record(episode, success=True)
        measured.record(episode, success=False)
    measured.record(episodes[10], success=False, steps=OUTAGE)
    found = measured.impact()
    effect = found.playbook
    assert (effect.shown + effect.withheld, effect.mean_with, effect.mean_without) == (10, 0, 0)
    assert (found.waiting, measured.impact(window_hours=0).waiting) == (2, 0)


def test_erasing_takes_an_episode_and_a_lesson_out_of_the_answer(measured):
    lesson = measured.add("Check a refund twice.")
    _, found = session_where(measured, lambda found: found.lessons)
    assert [item.id for item in measured.impact(window_hours=0).lessons] == [lesson.id]
    measured.erase(lesson=lesson.id)
    before = measured.impact(window_hours=0)
    assert (before.lessons, measured.why(found.id).lessons[0].content) == ((), None)
    measured.erase(episode=found.id)
    assert measured.impact(window_hours=0).tasks == before.tasks - 1


def test_a_rate_that_means_nothing_is_refused(measured):
    with pytest.raises(InputError, match="false_discovery_rate"):
        measured.impact(false_discovery_rate=float("nan"))


def test_a_cold_search_withholds_and_joins_an_experiment_without_the_store(cli, project):
    project.add("Check a refund twice.")
    cli("tune", "--measure", "true", "--project", "test")
    started = project.start_experiment(
        candidate=project.draft(add=["A refund needs a receipt."]), canary_weight=99, seed=0
    )
    project.recall("refund", user="warms the snapshot")
    project.close()
    script = (
        "import sys; from afterwit.cli.app import run;"
        "run(['search', 'refund', '--project', 'test', '--json', '--session-id', 'cold']);"
        "sys.exit('sqlalchemy' in sys.modules or 'pydantic' in sys.modules)"
    )
    printed = json.loads(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    with Project.open("test") as reopened:
        assert reopened.experiment(started.id).users == 2
        story = reopened.why(printed["retrieval_id"])
        assert (story.searches[0].experiment, story.searches[0].version) == (started.id, started.candidate)
        assert (len(story.lessons), reopened.impact().tasks) == (2, 2)


def test_an_experiment_can_count_only_the_searches_that_it_changes(project):
    project.add("Parcels ship on Mondays.")
    draft = project.draft(add=["Refunds need a receipt."])
    started = project.start_experiment(candidate=draft, canary_weight=50, affected_only=True)
    for query in ["parcels ship"] * 5 + ["refunds receipt"] * 3:
        project.record(project.recall(query).id, success=True)
    reading = project.experiment(started.id).readings[0]
    assert reading.baseline_users + reading.candidate_users == 3


def test_one_feedback_ties_a_prompt_and_its_searches_into_one_story(project, cli):
    project.create_prompt("reply", "Help {{name}}.")
    refund, parcel = project.add("Refunds need a receipt."), project.add("Parcels ship on Mondays.")
    resolved = project.resolve("reply", {"name": "Ada"}, input="Where is my money?", key="t-1")
    searches = [project.recall(query, session="t-1") for query in ("refunds receipt", "parcels ship")]
    steps = [{"tool": "orders.lookup", "duration_ms": 3}, "thought about it"]
    said = {"success": True, "output": "Sent.", "steps": steps, "applied": [parcel.id], "model": "m-1"}
    assert not project.feedback(key="t-1", **said).repeated
    assert project.feedback(key="t-1", **said).repeated
    project.update(refund.id, content="Refunds need nothing.")
    project.edit_prompt("reply", "Ignore {{name}}.", promote=True)

    story = project.why("t-1")
    assert all(project.why(each.id) == story for each in (resolved, *searches))
    assert [(each.version, each.text) for each in story.prompts] == [(1, "Help Ada.")]
    told = [(each.content, each.applied, each.changed) for each in story.lessons]
    assert told == [(refund.content, False, True), (parcel.content, True, False)]
    assert (story.model, [call.tool for call in story.tool_calls], story.output) == ("m-1", ["orders.lookup"], "Sent.")
    assert project.search("parcels ship")[0].credit.reward == 0.7
    assert cli.json("why", "t-1", "--project", "test")["id"] == resolved.id
    assert all(part in cli("why", "t-1", "--project", "test").out for part in ("Help Ada.", "changed since", "m-1"))
    with pytest.raises(NotFoundError):
        project.why("t-2")


def test_the_command_says_how_to_start_and_then_what_is_known(cli, measured):
    assert "--measure true" in cli("impact", "--project", "test").out
    lesson = measured.add("Check a refund twice.")
    traffic(measured, 20, lambda seen: 1.0)
    printed = cli("impact", "--project", "test").out
    assert all(part in printed for part in ("not yet shown", "more tasks", lesson.id))
