"""The records behind the pages agree with the slower, plainer ways of finding the same."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from afterwit import Project
from afterwit.core import ids
from afterwit.core.episodes import Episode, Feedback
from afterwit.stats import estimate
from afterwit.stats.tallies import Tally, gap, share, watched
from afterwit.store import episodes, feedback, schema, tallies, turns
from afterwit.store.traces import Filter
from afterwit.web.timeline import timeline
from afterwit.workflows.training import diary
from afterwit.workflows.views import attention, effects, hindsight, leafing, toolwatch, trends
from afterwit.workflows.views.leafing import Sieve
from tests.learning import depot
from tests.web.world import envelopes, won_experiment

NOW = datetime.now(UTC)
MONTH_AGO = NOW - timedelta(days=30)


def ago(**length):
    return (NOW - timedelta(**length)).isoformat(timespec="microseconds")


def judged(workspace, scores, source="recall", **length):
    made = [Episode(input="A task", source=source, created_at=ago(**length)) for _ in scores]
    with workspace.store.write() as tx:
        episodes.append(tx, made)
        feedback.append(tx, [Feedback(episode=each.id, score=score) for each, score in zip(made, scores, strict=True)])
    return [each.id for each in made]


def success(workspace):
    trends.catch_up(workspace)
    return trends.success(workspace, MONTH_AGO)


def test_success_follows_revised_and_erased_feedback_and_leaves_out_training(both, monkeypatch):
    monkeypatch.setattr(tallies, "BATCH", 7)
    project, early = Project(both), judged(both, [0.0] * 15 + [1.0] * 5, days=9)
    judged(both, [1.0] * 18 + [0.2] * 2 + [None], days=2)
    judged(both, [0.0] * 9, "train", days=2)
    judged(both, [0.0] * 9, days=45)
    found = success(both)
    assert [(point.mean, point.count) for _, point in found.points] == [(0.25, 20), (0.9, 20)]
    assert found.change.low > 0
    project.record(early[0], success=True)
    assert success(both).points[0][1].mean == 0.3
    project.erase(episode=early[1])
    assert success(both).points[0][1].mean == pytest.approx(6 / 19)

    listed, cursor = [], ""
    while cursor is not None:
        page = hindsight.every(both, Filter(status="failure"), 10, cursor)
        listed, cursor = listed + [each.id for each in page.traces], page.next_cursor
    assert len(set(listed)) == len(listed) == 13 + 2 + 9 + 9


def test_spending_is_counted_once_whether_or_not_it_has_settled(both, monkeypatch):
    monkeypatch.setattr(tallies, "BATCH", 2)
    runs = [(ago(days=3), 0.5)] * 3 + [(ago(days=1), None), (ago(seconds=1), 0.25), (ago(days=60), 9)]
    usage = {"calls": 2, "input_tokens": 90, "output_tokens": 10}
    rows = [{"usage": usage | {"cost": cost}, "created_at": time, "id": ids.uuid()} for time, cost in runs]
    with both.store.write() as tx:
        tx.insert(schema.spending, (row | {"kind": "learn", "model": "any"} for row in rows))
    for _ in range(2):
        trends.catch_up(both)
        spent = trends.spend(both, MONTH_AGO, NOW)
        assert (spent.calls, spent.tokens, spent.cost, spent.unpriced) == (10, 500, 1.75, 1)
        assert sum(tokens for _, tokens in spent.tokens_over_time) == 500


def test_after_any_edits_the_pages_list_and_compare_as_the_project_does(both):
    project, random = Project(both), Random(3)
    for turn in range(45):
        live, waiting = [each.id for each in project.lessons()], [each.id for each in project.waiting()]
        moves = [(project.add, f"Rule {turn}."), (project.add, f"Law {turn}."), (project.propose, f"Idea {turn}.")]
        moves += [(project.rollback, random.randint(0, project.version))] * (turn % 4 == 3)
        if live:
            moves += [(project.retire, live[0]), (project.update, live[-1], f"Rule {turn}, again.")]
            moves += [(project.erase,)] * (turn == 30)
        move, *given = (
            moves[-1] if turn == 30 else random.choice(moves + [(project.approve, waiting[:1])] * bool(waiting))
        )
        move(*given) if given else move(lesson=live[0])

        listing = leafing.listing(both, Sieve(words="RULE"), 1)
        assert [each.id for each in listing.leaf.items] == [
            e.id for e in project.lessons()[::-1] if "Rule" in e.content
        ]
        assert listing.sizes == {status: len(project.lessons(status=status)) for status in listing.sizes}
        assert attention.queue(both, 1).items == project.waiting()
        old, new = (random.randint(0, len(project.history())) for _ in range(2))
        shown = [
            [side and side.status == "live" and side.content for side in pair]
            for pair in leafing.contrast(both, old, new, 1).leaf.items
        ]
        diff = project.diff(old, new)
        wanted = [("", e.content) for e in diff.added] + [(e.content, "") for e in diff.removed]
        wanted += [(was.content, now.content) for was, now in diff.changed]
        assert sorted((was or "", now or "") for was, now in shown if (was or "") != (now or "")) == sorted(wanted)


def test_lessons_come_in_pages_and_by_reward(workspace, project):
    added = project.delta("add", [f"Rule {number}." for number in range(30)]).lessons
    project.learn("A task", success=False, applied=[added[3].id], reflect=False)
    pages = [leafing.listing(workspace, Sieve(order="best"), number).leaf for number in (1, 2, 9)]
    assert [(page.first, page.last) for page in pages] == [(1, 25), (26, 30), (26, 30)]
    assert pages[1].items[-1].id == added[3].id
    assert (attention.attention(workspace).at_risk, attention.attention(workspace).waiting_traces) == (1, 1)


def test_tools_are_read_from_the_latest_steps_and_go_with_their_episode(both):
    project = Project(both)
    episode = project.recall("A task").id
    project.record(episode, steps=[{"tool": "replaced"}])
    timed = [{"tool": "grep", "start_ms": 5, "end_ms": 5 + took} for took in range(1, 21)]
    project.record(episode, steps=[*envelopes("down"), *timed, "thinking", {"tool": 7}, {"duration_ms": "long"}])
    tools = toolwatch.watch(both).tools
    expected = [("grep", 20, 0, None), ("orders.find", 1, 0, "closed"), ("refunds.issue", 1, 1, "open")]
    assert [(each.tool, each.calls, each.failures, each.breaker) for each in tools] == expected
    assert (tools[0].median_ms, tools[0].slow_ms) == (11, 20)
    assert attention.attention(both).tripped == ["refunds.issue"]
    project.erase(episode=episode)
    assert toolwatch.watch(both).tools == []
    with both.store.read() as tx:
        assert not tx.rows(tx.select(schema.texts).where(schema.texts.c.body.in_(["grep", "refunds.issue"])))


def test_steps_overlap_only_when_all_say_when_they_began():
    timed = [{"start_ms": 100, "end_ms": 300}, {"start_ms": 200, "end_ms": 500}]
    assert [(span.left, span.width) for span in timeline(timed)] == [(0, 50), (25, 75)]
    assert [(span.left, span.width) for span in timeline([*timed, {}])] == [(0, 40), (40, 60), (100, 0)]


def test_a_coding_agents_step_is_named_by_its_command_or_its_files():
    steps = [{"tool": "Bash", "command": "pytest", "paths": ["a"]}, {"tool": "Edit", "paths": ["a", "b"]}, {}]
    assert [span.subject for span in timeline(steps)] == ["pytest", "a, b", ""]


def test_a_run_keeps_its_figures_and_its_rows_until_an_erasure(both):
    project, secret = Project(both), "sk-ant-api03-" + "aB3dE6gH9jK2" * 6

    def agent(text, playbook):
        return depot.follow(text, str(playbook)).replace("west", f"west {secret}")

    report = project.train(
        depot.rows(80), test=depot.rows(8, start=5000), agent=agent, metric="exact", model=depot.pupil()
    )
    (listed,) = diary.entries(both, 5)
    kept = diary.entry(both, listed.id)
    assert (kept.status, kept.figures.curve, kept.figures.test.after) == ("done", report.curve, report.test.after.score)
    assert sum(row.fixed for row in kept.words.changed) == report.test.fixed > 0
    assert secret not in repr(kept)
    project.erase(lesson=project.lessons()[0].id)
    assert diary.entry(both, listed.id).words == diary.Words()
    with both.store.read() as tx:
        assert not tx.rows(tx.select(schema.texts).where(schema.texts.c.body.contains("order 5001")))


def test_a_stopped_run_says_why_and_is_the_same_run_when_resumed(workspace, project, mounted):
    project.train(depot.rows(60), model=depot.pupil(), max_calls=5)
    (stopped,) = diary.entries(workspace, 5)
    assert (stopped.status, stopped.figures.usage.calls) == ("stopped", 5)
    assert "stopped early" in mounted().get(f"training/{stopped.id}").text
    project.train(depot.rows(60), model=depot.pupil())
    assert [(each.id, each.status) for each in diary.entries(workspace, 5)] == [(stopped.id, "done")]


def test_an_experiments_interval_narrows_and_ends_at_its_gain(workspace, project):
    project.create_prompt("desk", "Be brief.")
    project.edit_prompt("desk", "Be kind.")
    effect = effects.effect(workspace, won_experiment(project, "desk")[0])
    first, last = effect.course[0][1], effect.course[-1][1]
    assert last.mean == pytest.approx(effect.experiment.gain)
    assert first.low < 0 < last.low
    assert [rail.standing for rail in effect.guardrails] == ["held"]


def test_an_interval_from_tallies_is_that_from_the_scores_and_newcombes_own():
    assert share(Tally(20, 5)) == estimate([1] * 5 + [0] * 15)
    found = gap(Tally(80, 48), Tally(70, 56))  # the first example in his paper
    assert (round(found.low, 4), round(found.high, 4)) == (0.0524, 0.3339)


def test_a_watched_interval_rarely_leaves_the_truth_although_it_is_read_all_along():
    def misled(random):
        totals = [0, 0]
        for size in range(1, 301):
            totals = [total + (random.random() < 0.6) for total in totals]
            found = gap(*(Tally(size, total) for total in totals), watched(2 * size, 0.05))
            if not found.low <= 0 <= found.high:
                return True
        return False

    assert sum(misled(Random(seed)) for seed in range(200)) <= 10


def test_workers_are_called_to_a_backlog_of_feedback_and_only_to_that(both, monkeypatch):
    def due():
        with both.store.database.read() as connection:
            return turns.due(connection, "tallies", turns.untallied, 0)

    monkeypatch.setattr(tallies, "BATCH", 5)
    judged(both, [1.0] * 4, days=1)
    assert not due()
    judged(both, [1.0] * 8, days=1)
    batches = [(bool(due()), trends.tally(both)) for _ in range(3)]
    assert batches == [(True, True), (True, True), (False, False)]
    assert trends.success(both, MONTH_AGO).overall.count == 12
