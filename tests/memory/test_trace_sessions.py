"""Joining a trace to the searches that served it."""

import pytest

from afterwit import NotFoundError
from tests.memory.scenes import counters, files_holding


@pytest.fixture
def uploads(project):
    return project.add("Retry uploads.")


@pytest.fixture
def invoices(project):
    return project.add("Number invoices.")


def report(project, task, **fields):
    return project.learn_traces([{"task": task, "success": True, "session_id": "s"} | fields], pinned=True)


def test_a_pinned_search_without_applied_ids_earns_cold(project, uploads):
    project.recall("uploads", session="s")
    assert project.learn("Fix it", success=True, session="s").tier == "cold"
    assert counters(project, uploads) == {"n_cold_pos": 1}


def test_several_searches_are_one_task_and_each_query_learns_about_its_own_hits(project, uploads, invoices):
    project.recall("uploads", session="s")
    project.recall("retry uploads", session="s")
    last = project.recall("invoices", session="s")
    learned = [report(project, "Fix it", applied_log_ids=[last.log_id(invoices.id)]) for _ in range(2)]

    assert [each.to_dict()["duplicate"] for each in learned] == [False, True]
    assert (counters(project, uploads), counters(project, invoices)) == ({"n_cold_pos": 1}, {"n_warm_pos": 1})
    assert project.search("invoices")[0].factors.learned > 0.3
    assert project.search("uploads", threshold=0)[1].factors.learned == 0

    project.record(last.id, success=False)
    assert (counters(project, uploads), counters(project, invoices)) == ({"n_cold_neg": 1}, {"n_warm_neg": 1})


def test_the_next_task_of_a_session_leaves_the_last_one_alone(project, uploads, invoices):
    first = project.recall("uploads", session="s")
    report(project, "One", applied_log_ids=[first.log_id(uploads.id)])
    project.recall("invoices", session="s")
    report(project, "Two", success=False, applied_log_ids=[first.log_id(uploads.id)])
    report(project, "Three")
    assert counters(project, uploads) == {"n_warm_pos": 1, "n_warm_neg": 1}
    assert counters(project, invoices) == {"n_cold_neg": 1}


@pytest.mark.parametrize("known_by", ["timestamp", "retrieval_id", "applied_log_ids"])
def test_a_late_copy_does_not_take_the_searches_of_the_next_task(project, uploads, invoices, known_by):
    first = project.recall("uploads", session="s")
    marks = {
        "timestamp": "2026-01-05T10:00:00",
        "retrieval_id": first.id,
        "applied_log_ids": [first.log_id(uploads.id)],
    }
    report(project, "One", **{known_by: marks[known_by]})
    project.recall("invoices", session="s")
    assert report(project, "One", **{known_by: marks[known_by]}).to_dict()["duplicate"]
    assert counters(project, invoices) == {}


def test_the_same_task_done_again_counts_again(project, uploads):
    for _ in range(2):
        project.recall("uploads", session="s")
        report(project, "Nightly run")
    assert counters(project, uploads) == {"n_cold_pos": 2}


def test_learning_after_recording_adds_nothing_and_takes_nothing(project, uploads):
    project.record(project.recall("uploads", session="s").id, success=True, output="Done.", applied=[uploads.id])
    assert project.learn("Fix it", success=True, session="s").waiting == 1
    assert counters(project, uploads) == {"n_warm_pos": 1}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"session_id": "typo"}, "pinned to the session 'typo'"),
        ({"retrieval_id": "nope"}, "no episode 'nope'"),
        ({"applied_log_ids": [47870]}, "log id 47870"),
        ({"applied_log_ids": [10**30]}, "log id 1000"),
    ],
)
def test_an_unknown_id_is_an_error_that_names_it(project, uploads, fields, message):
    project.recall("uploads", session="s")
    with pytest.raises(NotFoundError, match=message):
        report(project, "Fix it", **fields)
    assert counters(project, uploads) == {}


def test_sessions_and_keys_that_are_emails_are_stored_as_hashes_and_still_join(project, uploads, home):
    project.create_prompt("reply", "Answer the customer.")
    searches = [project.recall("uploads", session=f"{name}@example.com").id for name in ("ada", "bob")]
    resolved = project.resolve("reply", key="ada@example.com")
    assert project.learn("Fix it", success=True, session="bob@example.com").recorded[0].episode == searches[1]
    assert set(project.feedback(key="ada@example.com", success=True).episodes) == {searches[0], resolved.id}
    assert [trace.id for trace in project.traces(session="bob@example.com").traces] == searches[1:]
    assert project.pinned("ada@example.com").searches[0].id == searches[0]
    for name, score in (("ada", 1), ("bob", 0)):
        project.record(searches[1], score=score, key=f"{name}@example.com")
    assert sorted(item.score for item in project.trace(searches[1]).feedback) == [0, 1, 1]
    project.learn_traces([{"task": "Unsearched", "success": True, "session_id": "cy@example.com"}])
    assert len(project.traces(session="cy@example.com").traces) == 1
    assert files_holding(home, "@example.com") == []
