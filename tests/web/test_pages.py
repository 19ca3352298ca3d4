"""The rarer states of pages, and a team server's."""

import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from afterwit import InputError, Project
from afterwit.workflows.team.contributing import Results
from afterwit.workflows.training import diary
from afterwit.workflows.views import attention
from afterwit.workflows.workspace import Workspace
from tests.learning import depot
from tests.server.harness import Served

STEP_KEYS = "tool action intent execution error start_ms end_ms duration_ms latency_ms breaker_state code".split()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(STEP_KEYS), inner, max_size=2),
    max_leaves=4,
)


def words(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", reply.raise_for_status().text)).split())


@pytest.mark.parametrize(
    ("path", "item", "count"),
    [
        ("playbook?q=rule&order=worst", r"Rule (\d+)\.", 30),
        ("versions", r"Version (\d+)<", 60),
        ("compare?old=0&new=59", r"Rule (\d+)\.", 30),
        ("review", r"Idea (\d+)\.", 30),
        ("episodes?status=failure", r"Task (\d+)", 30),
        ("episodes?q=chat", r"Task (\d+)", 30),
    ],
)
def test_following_the_next_link_shows_everything_once(mounted, project, path, item, count):
    for number in range(30):
        if "episodes" in path:
            project.learn(
                f"Task {number}", success=False, reflect=False, episode=project.recall("x", session="chat").id
            )
        else:
            project.add(f"Rule {number}.")
            project.propose(f"Idea {number}.")
    client, seen, following = mounted(), [], [f"/p/one/{path}"]
    while following:
        text = client.get(f"http://testserver{html.unescape(following[0])}").text
        seen, following = seen + re.findall(item, text), re.findall(r'rel="next" href="([^"]+)"', text)
    assert len(seen) == len(set(seen)) == count


def test_an_episode_shows_a_lesson_as_it_read_then_and_survives_its_erasure(mounted, project):
    lesson = project.add("Refunds need a receipt.").id
    path = f"episode?id={project.recall('Do refunds need one?', threshold=0).id}"
    project.update(lesson, "Refunds need a photo.")
    assert "Refunds need a receipt. changed since" in words(mounted().get(path))
    project.erase(lesson=lesson)
    assert "A lesson that has been erased" in words(mounted().get(path))
    assert "0 lessons revised" in words(mounted().get("compare"))


def test_a_lesson_that_a_rollback_left_behind_can_be_read_but_not_changed(mounted, project):
    lesson = project.add("Be brief.").id
    project.rollback(0)
    reply = mounted().get(f"lesson?id={lesson}")
    assert "not in the live version Be brief." in words(reply)
    assert 'method="post"' not in reply.text


def test_a_playbook_experiment_shows_its_lessons_and_a_shadow_its_paired_gain(mounted, project):
    trial = project.start_experiment(candidate=project.draft(add=["Be brief."])).id
    assert "Version 1 · strategies and hard rules Be brief." in words(mounted().get(f"experiments/{trial}"))

    project.create_prompt("desk", "Answer.")
    project.edit_prompt("desk", "Answer. Say yes.")
    shadow = project.start_experiment("desk", candidate=2, shadow=True).id
    assert f"afterwit experiment score {shadow}" in words(mounted().get(f"experiments/{shadow}"))
    for user in range(12):
        project.resolve("desk", input=f"Question {user}", user=str(user))
    model = depot.pupil(generator=lambda request: "yes" if "Say yes." in request.text else "no")
    project.score_shadow(shadow, model=model, metric=lambda output, expected: float(output == "yes"))
    assert "Gain in points +100.0" in words(mounted().get(f"experiments/{shadow}"))


def test_a_lesson_whose_file_has_gone_waits_for_review(folder, home, cli):
    (folder / ".git").mkdir()
    (folder / "build.sh").touch()
    cli.text("add", "Run build.sh before a release.")
    workspace = Workspace(home, {})
    assert attention.queue(workspace, 1).items == []
    (folder / "build.sh").unlink()
    assert [item.kind for item in attention.queue(workspace, 1).items] == ["stale"]
    assert attention.attention(workspace).to_review == 1
    workspace.close()


def test_a_run_on_a_connected_machine_shows_on_the_server_with_the_servers_version(tmp_path, folder):
    with Served(tmp_path / "server") as served:
        connection = {"org": "acme", "server_url": served.url, "token": served.token("writer"), "server_timeout": 30}

        def meanwhile(stage, done, total):
            served.project().add("A teammate's rule.")

        with Project.open("shop", **connection) as project:
            report = project.train(depot.rows(40), model=depot.pupil(), progress=meanwhile)
            with pytest.raises(InputError, match="not the record"):
                project.line.call("take_results", {"results": Results(trainings=[("run", {"verdict": "best"}, {})])})
        (run,) = diary.entries(served.project()._workspace, 5)
        assert (run.status, run.figures.version, run.figures.verdict) == ("done", 2, report.verdict)


@given(st.lists(JSON | st.dictionaries(st.sampled_from(STEP_KEYS), JSON, max_size=4), max_size=4))
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_json_value_can_be_shown_as_a_step(mounted, project, steps):
    episode = project.recall("A task").id
    project.record(episode, steps=steps, success=True)
    client = mounted()
    assert [client.get(path).status_code for path in (f"episode?id={episode}", "tools")] == [200, 200]
