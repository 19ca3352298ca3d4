"""What the pages say is so, on either database, and in a store that an earlier release wrote."""

from datetime import timedelta

import pytest

from afterwit import Project
from afterwit.store import copying, spending
from afterwit.store.traces import Filter
from afterwit.workflows import runs
from afterwit.workflows.training import diary
from afterwit.workflows.views import hindsight, toolwatch, trends
from afterwit.workflows.workspace import Workspace
from tests.store.test_released import write_store
from tests.web import world as worlds
from tests.web.conftest import client_of
from tests.web.test_browser import LISTS
from tests.web.test_pages import words
from tests.web.test_views import MONTH_AGO, NOW, judged, success


def test_a_task_that_was_scored_by_its_key_counts_once(both):
    def counts():
        overall, listed = success(both).overall, hindsight.every(both, Filter(), 25, None).traces
        return overall.count, round(overall.mean * overall.count), len(listed), toolwatch.watch(both).calls

    project, searches = Project(both), []
    for slug in ("reply", "sign-off"):
        project.create_prompt(slug, "Be brief.")
    for key in "abc":
        project.resolve("reply", key=key)
        project.resolve("sign-off", key=key)
        searches += [project.recall("A task", session=key).id] if key != "c" else []
        project.feedback(key=key, success=True, steps=[{"tool": "grep"}])
    assert counts() == (3, 3, 3, 3)
    project.feedback(key="a", success=False)
    assert counts() == (3, 2, 3, 3)
    project.feedback(project.resolve("reply", key="b").id, success=True)
    assert counts() == (4, 3, 4, 3)
    project.erase(episode=searches[0])  # its prompts' episodes are still held, and must not be hidden
    assert counts() == (4, 3, 4, 3)


def test_every_page_is_served_from_either_database(both):
    world, client = worlds.fill(Project(both)), client_of(both)
    paths = [*LISTS, f"lesson?id={world.learned}", f"episode?id={world.episode}", f"episode?id={world.served}"]
    paths += [f"experiments/{world.won}", f"training/{diary.entries(both, 1)[0].id}", "prompt?slug=desk"]
    paths += ["episodes?status=failure", "episodes?q=chat", "playbook?q=refunds&order=best", "?window=24h"]
    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_a_store_of_the_first_format_shows_its_tool_calls_and_owns_up_to_its_runs(new_database, home, tmp_path):
    write_store(url := new_database(), 1, tmp_path)
    workspace = Workspace(home, {"project": "support", "database_url": url})
    client = client_of(workspace)
    assert "billing.refund 1 0%" in words(client.get("tools"))
    assert "An earlier release made 1 run here" in words(client.get("training"))
    assert "Gain in points" in words(client.get(f"experiments/{Project(workspace).experiments()[0].id}"))
    assert all(client.get(path).is_success for path in LISTS)
    workspace.close()


@pytest.mark.parametrize(
    ("early", "late", "answer"), [(4, 18, "Yes."), (18, 4, "No, it is doing worse."), (9, 11, "No clear change.")]
)
def test_the_overview_answers_its_question_in_words(mounted, workspace, early, late, answer):
    for good, days in ((early, 9), (late, 2)):
        judged(workspace, [1.0] * good + [0.0] * (20 - good), days=days)
    said = f"{answer} Success was {5 * early}% in the earlier half of these tasks, and {5 * late}% in the later."
    assert said in words(mounted().get(""))


def test_work_shows_on_the_overview_with_its_progress_until_it_ends(mounted, project, monkeypatch):
    monkeypatch.setattr(runs, "WRITE_SECONDS", 0)
    client, seen = mounted(), []
    project.create_prompt("desk", worlds.PLAIN)
    rows, model = [(f"Question {n}", "yes") for n in range(60)], worlds.optimiser(f"{worlds.PLAIN} Say yes.")

    def look(stage, done, total):
        if len(seen) < 3:
            seen.append((words(client.get("")), f"{stage}: {done} of {total}"))

    project.optimize("desk", rows, model=model, progress=look)
    assert f"Running now Optimising a prompt {seen[1][1]}" in seen[2][0]
    assert "Running now" not in words(client.get(""))


def test_a_reviewer_sees_the_characters_that_a_browser_would_hide(mounted, project):
    lesson = project.propose(text := "Open \u202egnp.exe\U000e0041 first.").id
    assert "Open [U+202E]gnp.exe[U+E0041] first." in words(mounted().get("review"))
    project.approve([lesson])
    assert f"{text}</textarea>" in mounted().get(f"lesson?id={lesson}").text


def test_an_episode_says_how_long_its_envelopes_took_and_why_an_outage_has_no_score(mounted, project):
    project.record(episode := project.recall("A task").id, success=False, steps=worlds.envelopes("down"))
    text = words(mounted().get(f"episode?id={episode}"))
    assert "A tool was down" in text
    assert "Took" in text


def test_a_moved_project_brings_its_outcomes_and_leaves_its_spending(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(trends, "SETTLED_AFTER", timedelta(0))
    target = Workspace(tmp_path / "other", {"project": "test"})
    judged(workspace, [1.0] * 3, days=1)
    with workspace.store.write() as tx:
        spending.append(tx, "learn", "any", {"calls": 2})
    assert (success(workspace).overall.count, success(target).overall) == (3, None)
    with target.store.write() as tx:
        copying.load_project(tx, copying.dump_project(workspace.store), dict)
    assert success(target).overall.count == 3
    assert [trends.spend(each, MONTH_AGO, NOW + timedelta(days=1)).calls for each in (workspace, target)] == [2, 0]
    target.close()
