import subprocess
import sys

import pytest
from sqlalchemy import event

from afterwit import InputError, Project, ScriptedModel
from afterwit.core import ids
from afterwit.workflows.experiments.trials import shifted
from afterwit.workflows.index import indexing

QUICK = {"canary_weight": 50, "min_sample_size": 5, "seed": 1}


@pytest.fixture
def desk(project):
    project.create_prompt("desk", "Old")
    project.edit_prompt("desk", "New")
    return project


@pytest.fixture
def wait(monkeypatch):
    def move(**delta):
        monkeypatch.setattr(ids, "now", lambda now=ids.now: shifted(now(), **delta))

    return move


def traffic(project, users, report):
    for user in users:
        resolved = project.resolve("desk", user=str(user))
        if not resolved.experiment:
            return
        project.feedback(resolved.id, **report(resolved.version == 2))


def served(project, users=range(20)):
    return [project.resolve("desk", user=str(user)).version for user in users]


def test_a_winner_is_promoted_as_feedback_arrives(desk):
    started = desk.start_experiment("desk", candidate=2, **QUICK)
    traffic(desk, range(100), lambda new: {"success": new})
    ended = desk.experiment(started.id)
    assert (ended.status, ended.verdict, ended.gain, set(served(desk))) == ("promoted", "better", 1, {2})
    assert desk.rollback_prompt("desk").number == 1


def test_a_winner_can_wait_for_approval(desk):
    started = desk.start_experiment("desk", candidate=2, approval=True, **QUICK)
    traffic(desk, range(100), lambda new: {"success": new})
    assert (desk.experiment(started.id).status, set(served(desk))) == ("awaiting_approval", {1})
    desk.approve_experiment(started.id)
    assert set(served(desk)) == {2}


@pytest.mark.parametrize(("rollback", "status", "versions"), [(True, "rolled_back", {1}), (False, "running", {1, 2})])
def test_harm_rolls_back_unless_that_is_switched_off(desk, rollback, status, versions):
    started = desk.start_experiment("desk", candidate=2, rollback_on_regression=rollback, **QUICK)
    traffic(desk, range(30), lambda new: {"success": not new})
    ended = desk.experiment(started.id)
    assert (ended.status, ended.verdict, set(served(desk))) == (status, "worse", versions)


def test_a_guardrail_blocks_a_winner_until_reported_and_stops_a_slow_one(desk):
    started = desk.start_experiment("desk", candidate=2, guardrails={"latency": 2}, **QUICK)
    traffic(desk, range(30), lambda new: {"success": new})
    assert "guardrail on latency" in desk.experiment(started.id).reason
    traffic(desk, range(30, 130), lambda new: {"success": new, "metrics": {"latency": 50 if new else 1}})
    ended = desk.experiment(started.id)
    assert (ended.status, ended.readings[1].candidate_mean) == ("rolled_back", 50)


def test_users_keep_their_arm_through_a_ramp_and_a_pause(desk):
    started = desk.start_experiment("desk", candidate=2, canary_weight=20, ramp_after=2, seed=1)
    first = served(desk)
    traffic(desk, range(20, 70), lambda new: {"score": 0.8 if new else 0.7})
    assert (started.weight, desk.experiment(started.id).weight, set(first)) == (20, 50, {1, 2})
    desk.pause_experiment(started.id)
    assert set(served(desk)) == {1}
    desk.resume_experiment(started.id)
    assert served(desk) == first


def test_one_keen_user_counts_once_and_earlier_feedback_not_at_all(desk):
    early = desk.resolve("desk", user="early")
    started = desk.start_experiment("desk", candidate=2, **QUICK)
    desk.feedback(early.id, success=False)
    traffic(desk, ["a", "b", "c"] * 10, lambda new: {"success": new})
    reading = desk.experiment(started.id).readings[0]
    assert reading.baseline_users + reading.candidate_users == 3


def test_sparse_late_feedback_decides_once_its_window_has_closed(desk, wait):
    started = desk.start_experiment("desk", candidate=2, **QUICK)
    resolved = [desk.resolve("desk", key=f"ticket {n}") for n in range(90)]
    wait(hours=24)
    for n in range(0, 90, 3):
        desk.feedback(key=f"ticket {n}", success=resolved[n].version == 2)
    assert desk.experiment(started.id).status == "running"
    wait(hours=25)
    assert desk.experiment(started.id).status == "promoted"


def test_out_of_time_is_undecided_and_serves_the_incumbent(desk, wait):
    started = desk.start_experiment("desk", candidate=2, **QUICK)
    wait(days=31)
    assert set(served(desk)) == {1}
    assert (desk.experiment(started.id).status, desk.experiment(started.id).verdict) == ("concluded", "undecided")


def test_a_canary_that_another_process_rolls_back_is_never_served_again(desk):
    desk.start_experiment("desk", candidate=2, **QUICK)
    assert 2 in served(desk)
    subprocess.run([sys.executable, "-m", "afterwit", "prompt", "rollback", "desk", "--project", "test"], check=True)
    assert set(served(desk)) == {1}


def test_unsound_experiments_are_refused(desk):
    desk.create_prompt("other", "Only one version")
    desk.edit_prompt("desk", "Needs {{more}}")
    for options in ({"canary_weight": 150}, {"canary_weight": -50}, {"alpha": float("nan")}, {"weigth": 5}):
        with pytest.raises(InputError):
            desk.start_experiment("desk", candidate=2, **options)
    for slug, candidate in (("other", 2), ("desk", 1), ("desk", 3), (None, 9)):
        with pytest.raises(InputError):
            desk.start_experiment(slug, candidate=candidate)
    desk.start_experiment("desk", candidate=2)
    with pytest.raises(InputError, match="still open"):
        desk.start_experiment("desk", candidate=2)


def test_the_work_for_one_user_does_not_grow_with_the_experiment(desk):
    steps = []

    @event.listens_for(desk._workspace.store.database._engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(None), 1)

    def cost(users):
        steps.clear()
        traffic(desk, users, lambda new: {"score": 0.5})
        return len(steps) / len(users)

    desk.start_experiment("desk", candidate=2, **QUICK)
    early, _, late = cost(range(10)), cost(range(10, 90)), cost(range(90, 100))
    assert late < 1.1 * early


def test_a_playbook_draft_is_served_to_its_arm_alone_and_indexed_once(project, monkeypatch):
    project.add("Refunds need a receipt.")
    draft = project.draft(add=["Refunds above fifty need approval {{other}}."])
    started = project.start_experiment(candidate=draft, **QUICK)
    built, build = [], indexing.index_of_version
    monkeypatch.setattr(indexing, "index_of_version", lambda *given: built.append(1) or build(*given))
    assert len(project.search("refunds need")) == 1
    for user in range(40):
        with Project.open("test") as fresh:
            recalled = fresh.recall("refunds need", user=str(user))
            assert ("{{other}}" in recalled.text) == (recalled.version == draft)
            fresh.record(recalled.id, success=recalled.version == draft)
    assert (project.experiment(started.id).status, len(project.lessons()), len(built)) == ("promoted", 2, 1)


def test_a_playbook_winner_waits_if_the_playbook_changed_meanwhile(project):
    draft = project.draft(add=["Refunds need approval."])
    started = project.start_experiment(candidate=draft, **QUICK)
    project.add("Parcels go by air.")
    for user in range(40):
        recalled = project.recall("refunds", user=str(user))
        project.feedback(recalled.id, success=recalled.version == draft)
    assert project.experiment(started.id).status == "awaiting_approval"


def test_the_search_command_takes_part(cli):
    cli.text("experiment", "start", "--add", "Refunds need approval.", "--canary-weight", 50)
    assert {cli.json("search", "refunds need approval", "--user", user)["count"] for user in range(30)} == {0, 1}


def test_a_search_is_light_again_once_the_experiment_is_over(cli):
    started = cli.json("experiment", "start", "--add", "Refunds need approval.")
    cli.text("experiment", "conclude", started["id"])
    cli.text("search", "refunds")
    heavy = "{'sqlalchemy', 'pydantic'} & set(sys.modules)"
    script = f"import sys; from afterwit.cli.app import run; sys.exit(run(['search', 'refunds']) or {heavy} or 0)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_shadow_is_scored_on_live_inputs_and_served_to_nobody(desk):
    model = ScriptedModel(
        {"generator": lambda request: request.system, "judge": lambda r: {"right": '"answer": "New"' in r.text}}
    )
    started = desk.start_experiment("desk", candidate=2, shadow=True, min_sample_size=10, approval=True)
    assert {desk.resolve("desk", input=f"Question {n}", user=str(n % 8)).version for n in range(16)} == {1}
    assert (desk.score_shadow(started.id, model=model).users, len(model.requests)) == (8, 32)
    assert (desk.score_shadow(started.id, model=model).status, len(model.requests)) == ("running", 32)
    for n in range(4):
        desk.resolve("desk", input=f"Another {n}")
    assert desk.score_shadow(started.id, model=model).status == "awaiting_approval"
    assert not any(request.tools for request in model.requests)


def test_a_playbook_can_be_shadowed(project):
    started = project.start_experiment(candidate=project.draft(add=["Say please."]), shadow=True, min_sample_size=1)
    assert not any(project.recall(f"Say something {n}").lessons for n in range(8))
    model = ScriptedModel(lambda request: "please" if "Say please." in request.text else "no")
    scored = project.score_shadow(started.id, model=model, metric=lambda output, expected: output == "please")
    assert scored.status == "promoted"


def test_a_prompts_name_means_its_latest_experiment(desk):
    first = desk.start_experiment("desk", candidate=2)
    assert desk.conclude_experiment("desk").id == first.id
    second = desk.start_experiment("desk", candidate=2)
    desk.start_experiment(candidate=desk.draft(add=["Be brief."]))
    assert desk.experiment("desk").id == second.id
    with pytest.raises(InputError, match="no experiment"):
        desk.experiment("")
