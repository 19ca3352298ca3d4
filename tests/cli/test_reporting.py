"""`status` and `usage`."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from afterwit import Project, ScriptedModel
from afterwit.models import Usage
from afterwit.store import spending
from afterwit.workflows.views.costs import costs
from afterwit.workflows.workspace import Workspace
from tests.learning.depot import pupil, rows


def test_status_counts_the_live_lessons_and_their_worth(cli):
    good = cli.json("add", "Good.", "--domain", "db", "--pin")["id"]
    bad, gone = (cli.json("add", text, "--section", "style")["id"] for text in ("Bad.", "Gone."))
    cli.text("add", "2 + 2", "--answer", "4")
    for number, (key, outcome) in enumerate(
        [(good, "--success"), (good, "--success"), (bad, "--failure"), (gone, "--failure")]
    ):
        cli.text("learn", "--task", f"Task {number}", outcome, "--applied", key)
    cli.text("delta", "remove", gone)

    playbook = cli.json("status")["playbook"]

    assert playbook.items() >= {"total_patterns": 3, "examples": 1, "pinned": 1, "retired": 1, "version": 5}.items()
    assert (playbook["by_section"]["style"], playbook["by_domain"]) == (1, {"db": 1})
    assert playbook.items() >= {"helpful_total": 2, "harmful_total": 1, "warm_total": 3, "hot_total": 0}.items()
    assert (playbook["cumulative_reward_total"], [each["id"] for each in playbook["at_risk"]]) == (0.7, [bad])
    assert f"{bad}  -0.70  Bad." in cli.text("status")


def test_status_shows_a_trace_that_waits_and_one_that_failed_with_the_reasons(cli):
    with Project.open() as project:
        project.learn("First", success=False, output="It broke.", model=ScriptedModel(lambda request: "Not JSON."))
    cli.text("learn", "--task", "Second", "--failure")

    traces = cli.json("status")["traces"]

    reasons = {group["status"]: group["reason"] for group in traces["reasons"]}
    assert (traces["waiting"], traces["failed"], reasons["pending"]) == (1, 1, "No model is set.")
    assert reasons["failed"] in cli.text("status")
    assert "Traces waiting: 1, traces failed: 1" in cli.text("doctor")


def test_a_stopped_run_shows_until_it_is_finished_and_all_its_calls_are_counted(cli):
    with Project.open() as project:
        assert not project.train(rows(12), model=pupil(), max_calls=3).finished
        (run,) = cli.json("status")["unfinished_runs"]
        assert (run["kind"], run["status"]) == ("train", "stopped")
        assert run["reason"] in cli.text("status")
        report = project.train(rows(12), model=pupil())

    status, used = cli.json("status"), cli.json("usage")
    assert (status["unfinished_runs"], status["task"]["metric"]) == ([], "label")
    assert used["total"]["calls"] == used["by_kind"]["train"]["calls"] == 3 + report.usage.calls
    assert "metric label" in cli.text("status")


def test_usage_keeps_to_its_window_and_never_passes_an_unknown_cost_as_zero(cli):
    assert "No model was called" in cli.text("usage")
    with closing(Workspace(None, {})) as workspace:
        with workspace.store.write() as tx:
            spending.append(tx, "train", "priced", Usage(calls=2, input_tokens=10, cost=0.5).to_dict())
            spending.append(tx, "ask", "unpriced", Usage(calls=1, cost=None).to_dict())
        later = datetime.now(UTC) + timedelta(hours=2)
        assert [costs(workspace, window, later).total.calls for window in ("1h", "3h", "all")] == [0, 3, 3]

    used = cli.json("usage", "--window", "12h")

    assert (used["total"]["cost"], used["known_cost"], used["by_model"]["priced"]["cost"]) == (None, 0.5, 0.5)
    assert (used["granularity"], cli.json("usage", "--window", "1d")["granularity"]) == ("hour", "day")
    assert sum(bucket["calls"] for bucket in used["buckets"]) == 3
    assert "cost unknown. Runs of known cost came to $0.5000" in cli.text("usage")
    assert "like 12h or 7d" in cli.error("usage", "--window", "week")
