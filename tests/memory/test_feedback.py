"""What a report earns, and that it counts once."""

import numpy as np
import pytest

from afterwit import InputError, NotFoundError
from tests.memory.scenes import counters, elsewhere, ids, practise


@pytest.fixture
def used(project):
    return project.add("Retry uploads through src/retry.py.")


@pytest.fixture
def other(project):
    return project.add("Log failed uploads.")


@pytest.fixture
def episode(project, used, other):
    recalled = project.recall("retry failed uploads")
    assert len(recalled.lessons) == 2
    return recalled.id


@pytest.mark.parametrize(("success", "sign", "factor"), [(True, "pos", 1), (False, "neg", -1)])
@pytest.mark.parametrize(
    ("applied", "steps", "tier", "weight"),
    [
        (False, [], "cold", 0.1),
        (False, ["edit src/retry.py"], "cold", 0.1),
        (True, ["edit src/other.py"], "warm", 0.7),
        (True, [{"tool": "edit", "path": "/home/me/shop/src/retry.py"}], "hot", 1.0),
    ],
)
def test_the_tier_says_how_sure_the_use_is(
    project, episode, used, other, success, sign, factor, applied, steps, tier, weight
):
    recorded = project.record(episode, success=success, steps=steps, applied=[used.id] * applied)
    assert recorded.tiers == {used.id: tier, other.id: "cold"}
    assert counters(project, used) == {f"n_{tier}_{sign}": 1}
    assert recorded.reward_change == pytest.approx(factor * (weight + 0.1))
    shown = project.lessons()[0].to_dict()
    assert (shown["cumulative_v15_reward"], shown["isAtRisk"]) == (factor * weight, not success)


def test_votes_are_hot_and_stand_beside_the_outcome_in_any_order(project, episode, used, other):
    project.record(episode, harmful=[used.id])
    project.record(episode, success=True, applied=[used.id, other.id], steps=["src/retry.py"])
    assert (counters(project, used), counters(project, other)) == ({"n_hot_neg": 1}, {"n_warm_pos": 1})
    project.record(episode, helpful=[used.id])
    assert project.record(episode, helpful=[used.id]).repeated
    assert (counters(project, used), counters(project, other)) == ({"n_hot_pos": 1}, {"n_warm_pos": 1})


def test_claiming_to_have_applied_everything_earns_cold(project):
    many = [project.add(f"Rule {number} of uploads.") for number in range(21)]
    assert set(project.record(project.recall("uploads").id, success=True, applied=ids(many)).tiers.values()) == {"cold"}


def test_imported_counts_are_part_of_the_reward(project, tmp_path):
    (path := tmp_path / "old.json").write_text('[{"content": "Retry uploads.", "helpful": 3, "harmful": 1}]')
    project.import_file(path)
    practise(project, "uploads", project.lessons()[0])
    assert project.search("uploads")[0].credit.reward == 2.7


def test_a_repeat_counts_once_and_a_revision_moves_the_credit(project, episode, used):
    report = {"success": True, "applied": [used.id], "output": "Done."}
    assert [project.record(episode, **report).repeated for _ in range(2)] == [False, True]
    assert counters(project, used) == {"n_warm_pos": 1}
    assert project.record(episode, success=False).reward_change == pytest.approx(-1.6)
    assert counters(project, used) == {"n_warm_neg": 1}
    assert project.search("retry failed uploads")[-1].factors.learned < 0
    project.record(episode, applied=[])
    assert counters(project, used) == {"n_cold_neg": 1}


def test_a_report_may_come_in_pieces(project, episode, used):
    project.record(episode, applied=[used.id])
    project.record(episode, steps=["edit src/retry.py"])
    assert counters(project, used) == {}
    project.record(episode, score=np.float32(0.75))
    project.record(episode, comment="The customer was pleased.", output="Done.")
    assert project.record(episode, score=0.75).repeated
    assert counters(project, used) == {"n_hot_pos": 1}


def test_scores_under_different_keys_are_averaged_except_for_measures(project, episode, used):
    project.record(episode, score=0.6, applied=[used.id])
    project.record(episode, score=0.1, key="review")
    project.record(episode, score=1, key="metric:latency")
    assert counters(project, used) == {"n_warm_neg": 1}


def test_late_feedback_goes_to_what_was_served_then(project, episode, used, other):
    project.update(used.id, "Something quite different.")
    project.retire(other.id)
    newer = project.add("Failed uploads need an alert.")
    assert project.record(episode, success=True, applied=[used.id]).tiers == {used.id: "warm", other.id: "cold"}
    assert counters(project, newer) == {}


def test_another_process_can_report_at_once_and_it_counts_once(processes, home, project, used):
    with elsewhere(processes, home) as other:
        recalled = project.recall("retry uploads")
        assert not other("record", recalled.id, success=True, applied=[used.id]).repeated
        assert project.record(recalled.id, success=True, applied=[used.id]).repeated
        assert project.search("retry uploads") == other("search", "retry uploads")
    assert counters(project, used) == {"n_warm_pos": 1}


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"score": 1.5}, "from 0 to 1"),
        ({"score": float("nan")}, "from 0 to 1"),
        ({"score": "1"}, "from 0 to 1"),
        ({"success": "yes"}, "true or false"),
        ({"success": True, "score": 1}, "not both"),
        ({"success": True, "applied": "ctx-1"}, "list of lesson ids"),
        ({"success": True, "applied": [{"id": "ctx-1"}]}, "list of lesson ids"),
        ({"success": True, "applied": ["ctx-none"], "output": "x"}, "no lesson 'ctx-none'"),
        ({"helpful": ["ctx-none"]}, "no lesson 'ctx-none'"),
        ({"helpful": ["ctx-1"], "harmful": ["ctx-1"]}, "both helpful and harmful"),
        ({"success": True, "key": ""}, "key"),
        ({"success": True, "output": "x" * 2**24}, "16 MiB"),
    ],
    ids=range(12),
)
def test_a_bad_report_is_refused_whole(project, episode, used, report, message):
    with pytest.raises(InputError, match=message):
        project.record(episode, **report)
    assert counters(project, used) == {}
    assert not project.record(episode, success=True).repeated


def test_an_unknown_episode_is_an_error_that_names_it(project):
    with pytest.raises(NotFoundError, match="no episode 'nope'"):
        project.record("nope", success=True)


def test_a_lesson_that_keeps_harming_is_flagged_then_retired_and_can_be_restored(project, used):
    practise(project, "retry uploads", used, 11, success=False)
    assert project.search("retry uploads")[0].credit.at_risk
    (last,) = practise(project, "retry uploads", used, success=False)
    assert [lesson.reason for lesson in last.retired] == ["It was used in 12 failures and 0 successes."]
    assert project.search("retry uploads") == []

    project.restore(used.id)
    assert [bool(each.retired) for each in practise(project, "retry uploads", used, 12, success=False)][-2:] == [
        False,
        True,
    ]


def test_pinned_useful_and_merely_shown_lessons_are_not_retired(project, used, other):
    pinned = project.add("Scan uploads.", pinned=True)
    practise(project, "retry uploads", used, 1)
    for _ in range(17):
        project.record(project.recall("failed uploads").id, success=False, applied=[used.id, pinned.id])
    assert project.lessons(status="retired") == []


def test_no_lesson_is_blamed_when_tasks_fail_whatever_is_applied(project):
    many = [project.add(f"Rule {number} of uploads.") for number in range(6)]
    for lesson in many * 13:
        practise(project, "uploads", lesson, success=False)
    assert project.lessons(status="retired") == []


def test_traffic_becomes_an_example_only_by_choice_and_only_while_it_is_a_success(project):
    episode = project.recall("Where is my parcel?").id
    project.record(episode, success=True, output="In transit.")
    assert project.lessons() == []
    for output in ("In transit.", "Delivered."):
        project.record(episode, success=True, output=output, example=True)
        assert [(lesson.content, lesson.answer) for lesson in project.lessons()] == [("Where is my parcel?", output)]
    project.record(episode, success=False)
    assert project.lessons() == []
