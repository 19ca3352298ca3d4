"""What `Project` promises, wherever it keeps its data: on SQLite, on PostgreSQL, and through HTTP."""

import asyncio
import itertools
import json
import math
from datetime import UTC, datetime, timedelta

import pytest

from afterwit import Project, ScriptedModel
from afterwit.coding.tasks import Step, Task
from afterwit.core import ids
from afterwit.core.errors import InputError, NotFoundError
from afterwit.kernel.quotas import Account
from tests.server.harness import Served

SECRET = "sk-ant-api03-" + "Zx9" * 14
NAMES = (f"shop {number} é/x" for number in itertools.count())


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "http"])
def opener(request, tmp_path_factory):
    store = {"database_url": request.getfixturevalue("postgres")()} if request.param == "postgresql" else {}
    settings = {"org": "acme", "home": tmp_path_factory.mktemp("home"), "embedder": "words"}
    if request.param != "http":
        yield lambda name: Project.open(name, **settings, **store)
        return
    with Served(tmp_path_factory.mktemp("server"), embedder="words") as served:
        settings |= {"server_url": served.url, "token": served.person().token, "server_timeout": 30}
        yield lambda name: Project.open(name, **settings)


@pytest.fixture
def project(opener, folder):
    with opener(next(NAMES)) as opened:
        yield opened


def test_lessons_are_edited_in_versions(project):
    first = project.add("Run the linter before a commit.", domain="ci", pinned=True)
    second = project.add("How do I pay?", answer="By card.")
    assert project.add("run the linter before a commit").id == first.id
    changed = project.update(first.id, "Run ruff before a commit.")
    assert (changed.id, changed.pinned, project.version, project.task) == (first.id, True, 3, None)
    assert [each.content for each in project.revisions(first.id)] == [first.content, changed.content]
    assert project.diff().changed == [(first, changed)]
    assert project.domains() == {"ci": 1, None: 1}
    assert [each.id for each in project.find(ids=[second.id], rules=[changed.content])] == [first.id, second.id]
    assert project.retire(second.id, reason="Old.").status == "retired"
    assert [each.id for each in project.lessons()] == [first.id]
    assert [each.id for each in project.lessons(status=None)] == [first.id, second.id]
    assert project.restore(second.id).status == "live"
    assert (project.rollback(1), project.lessons()[0].content) == (1, first.content)
    assert [version.live for version in project.history()] == [False] * 4 + [True]
    assert (project.clear(), project.lessons(), project.org) == (1, [], "acme")


def test_a_delta_is_all_or_nothing(project):
    added = project.delta("add", ["Use uv.", {"content": "Use pip only in CI."}], domain="python").lessons
    with pytest.raises(NotFoundError):
        project.delta("remove", [added[0].id, "ctx-missing"])
    kept = project.merge([each.id for each in added], "Use uv, and pip only in CI.")
    assert [(each.content, each.domain) for each in project.lessons()] == [(kept.content, "python")]


def test_clearing_one_project_leaves_another(opener, project):
    with opener(next(NAMES)) as other:
        for each in (project, other):
            each.add("Keep this rule.")
        project.clear()
        for empty in ("", ".", "..", "a/b"):
            with pytest.raises(InputError):
                other.retire(empty)
        assert (len(project.lessons()), len(other.lessons())) == (0, 1)
    with pytest.raises(InputError):
        opener("")


def test_a_report_counts_once_from_any_process(opener, project):
    rules = project.delta("add", ["Refund by the original card.", "Refund within thirty days."]).lessons
    assert [hit.id for hit in project.search("refund card", limit=1, domains="")] == [rules[0].id]
    found = project.recall("refund", session="ticket/1", explore=False)
    assert not found.offline
    assert rules[0].content in found.text
    with opener(project.name) as other:
        recorded = other.record(found.id, success=True, applied=[each.id for each in rules], output="Done.")
    assert (recorded.tiers[rules[0].id], recorded.repeated, recorded.queued) == ("warm", False, False)
    assert project.record(found.id, success=True).repeated
    assert [each.credit.reward for each in project.top()] == [0.7, 0.7]
    assert project.pinned("ticket/1").searches[0].id == found.id
    assert project.trace(found.id).output == "Done."
    project.sync()
    assert [each.id for each in project.neighbors(rules[0].id)] == [rules[1].id]
    with pytest.raises(NotFoundError):
        project.record(ids.uuid(), success=True)
    project.clear_cache()
    assert project.top(1)[0].credit.reward == 0.7


def test_traces_are_kept_listed_and_erased(project):
    learned = project.learn("Mail ada@example.com", success=False, steps=[{"key": SECRET}], user="ada", reflect=False)
    written = [{"task": f"Task {n}", "success": True, "agent_type": "bot"} for n in range(3)]
    assert project.learn_traces(written, reflect=False).waiting == 4
    detail = json.dumps(project.trace(learned.recorded[0].episode).to_dict())
    assert ("Mail [email]" in detail, SECRET in detail) == (True, False)
    page = project.traces(agent_type="bot", limit=2, start=datetime.now(UTC) - timedelta(hours=1))
    assert (len(page.traces), len(project.traces(agent_type="bot", cursor=page.next_cursor).traces)) == (2, 1)
    assert project.erase(user="ada").episodes == 1
    assert project.status().episodes == {"trace": 3}


def test_prompts_are_versioned_resolved_and_scored(project):
    project.create_prompt("reply", 'Greet {{name}} as {"a": {}}. Never refund.', locked=["Never refund."])
    got = project.resolve("reply", {"name": "ada@example.com"}, input="Hi", user=7, key=41)
    assert (got.text, got.version) == ('Greet ada@example.com as {"a": {}}. Never refund.', 1)
    assert project.feedback(key=41, success=True, metrics={"latency": 2}, model="m").episodes == [got.id]
    assert project.feedback(got.id, success=True).repeated
    assert {each.metric: each.count for each in project.prompt_scores("reply")} == {"latency": 1, "outcome": 1}
    assert project.why("41").model == "m"
    assert project.edit_prompt("reply", "Hello {{name}}. Never refund.").number == 2
    assert "+Hello" in project.diff_prompt("reply")
    assert project.promote_prompt("reply", 2).number == project.prompts()[0].live == 2
    assert project.rollback_prompt("reply") == project.prompt("reply") == project.prompt_history("reply")[0]
    with pytest.raises(InputError, match="name"):
        project.resolve("reply")
    with pytest.raises(NotFoundError):
        project.feedback(key="unknown", success=True)


def test_an_experiment_goes_through_its_states(project):
    project.add("Be brief.")
    assert project.declare_metric("stars", 1, 5) in project.metrics()
    assert project.plan_experiment(metric="stars", daily_users=100).days > 0
    started = project.start_experiment(candidate=project.draft(add=["Be kind."]), metric="stars", canary_weight=50)
    assert (started.status, started.plan.canary_weight) == ("running", 50)
    assert project.pause_experiment(started.id).status == "paused"
    assert project.resume_experiment(started.id).status == "running"
    with pytest.raises(InputError):
        project.approve_experiment(started.id)
    assert project.conclude_experiment(started.id) == project.experiment(started.id) == project.experiments()[0]
    with pytest.raises(InputError, match="no option"):
        project.start_experiment(candidate=2, nonsense=1)


def test_what_a_model_proposes_waits_for_review(project):
    wanted, unwanted = project.propose("Quote the order number."), project.propose("Refund everything.")
    assert {item.id for item in project.waiting()} == {wanted.id, unwanted.id}
    assert project.draft_pending([wanted.id]) == 3
    project.approve([wanted.id])
    project.reject([unwanted.id], reason="No.")
    assert ([each.id for each in project.lessons()], project.waiting(), project.anchors()) == ([wanted.id], [], [])


def test_a_coding_agents_correction_becomes_a_lesson(project):
    steps = (Step(kind="shell", command="npm install", ok=True),)
    task = Task(
        host="claude", session="s", key="2", prompt="No, always use pnpm, never npm.", at=ids.now(), follows=True
    )
    first = Task(
        host="claude", session="s", key="1", prompt="Add a package", at=ids.now(), steps=steps, reply=task.prompt
    )
    taken = project.take_in([first, task])
    assert (taken.new, "pnpm" in taken.lessons[0].content) == (2, True)
    assert project.take_in([first, task]).new == 0
    assert project.insights().without_hooks.tasks == 2


def test_training_publishes_its_versions_and_remembers_its_rows(project):
    rows = [(f"Charged twice for order {n}", "billing") for n in range(15)]
    rows += [(f"Parcel {n} has not come", "delivery") for n in range(15)]

    def copy_the_last_example(request):
        return next((m.content for m in reversed(request.messages) if m.role == "assistant"), "billing")

    model = ScriptedModel(copy_the_last_example, small=True)
    report = project.train(rows, model=model)
    assert (report.version, project.task) == (project.version, report.task)
    assert len(project.lessons()) == report.edits["examples"] > 0
    assert project.ask("Parcel 99 has not come", model=model).text == "delivery"
    assert project.evaluate(rows, model=model).scores.score.mean == 1
    assert project.predict([{"input": "Charged twice for order 77"}], model=model).rows[0]["prediction"] == "billing"
    assert project.adapt("Where is my parcel?", "delivery", model=model).episode
    assert project.status().episodes["online"] == 1
    assert project.usage().total.calls == len(model.requests)
    project.clear()
    assert project.train(rows, model=model).rows["test"] <= report.rows["test"]


def test_a_stopped_run_goes_on_without_paying_twice(project):
    rows = [(f"Question {n}", "yes" if n % 2 else "no") for n in range(30)]
    model = ScriptedModel(lambda request: "yes", small=True)
    assert not project.train(rows, model=model, max_calls=5, concurrency=1).finished
    report = project.train(rows, model=model, concurrency=1)
    assert (report.finished, report.usage.replayed_calls >= 5) == (True, True)
    assert project.usage().total.calls == len(model.requests)


def test_the_optimiser_promotes_a_proven_winner(project):
    text = "Help with the order, and reply in one word. Never issue refunds."
    project.create_prompt("reply", text)
    model = ScriptedModel(
        {
            "generator": lambda request: "yes" if "Confirm" in request.system else "no",
            "analyser": lambda request: {"weaknesses": ["It denies everything."]},
            "optimiser": lambda request: {"improved_prompt": text + " Confirm what has shipped."},
        }
    )
    report = project.optimize("reply", [(f"Has parcel {n} shipped?", "yes") for n in range(60)], model=model)
    assert (report.verdict, report.live, project.prompt("reply").source) == ("better", 2, "optimizer")
    assert project.attempts("reply") == list(report.attempts)


def test_files_are_imported_exported_and_bootstrapped(project, folder):
    (folder / "paper.txt").write_text("## OTHERS\n[misc-00001] helpful=3 harmful=1 :: Check the units.\n")
    imported = project.import_file(folder / "paper.txt")
    assert (imported.added, imported.version, project.lessons()[0].credit.helpful) == (1, 1, 3)
    assert project.import_text(project.export()).version is None
    project.export_to("agents", folder / "out" / "AGENTS.md")
    assert "Check the units." in (folder / "out" / "AGENTS.md").read_text()
    (repository := folder / "repository").mkdir()
    (repository / "CONTRIBUTING.md").write_text("# Rules\n\n- Always run `make lint` before you open a pull request.\n")
    [added] = project.bootstrap(repository, use_model=False).added
    project.erase(lesson=added.id)
    assert project.bootstrap(repository, use_model=False).added == []


def test_settings_and_quotas_are_shared(opener, project):
    project.delta("add", ["Refund by card.", "Refund in cash."])
    project.tune(top_k=1, max_calls=7, measure=False)
    account = Account("tool", "", 4e9)
    with opener(project.name) as other:
        assert (other.tuned(), len(other.search("refund"))) == ({"top_k": 1, "max_calls": 7, "measure": False}, 1)
        assert other.quotas.reserve(account, 2, 3) == (True, 2)
    assert not project.quotas.reserve(account, 2, 3)[0]
    project.quotas.refund(account, 2)
    assert project.quotas.reserve(account, 2, 3)[0]
    assert project.untune() == ["max_calls", "measure", "top_k"]
    assert project.impact().playbook.verdict == project.impact(retire=True).playbook.verdict == "unproven"


def test_mistakes_are_refused_alike(project):
    episode = project.recall("anything").id
    for mistake in (
        lambda: project.add(" "),
        lambda: project.search(""),
        lambda: project.search("x", limit=0),
        lambda: project.record(episode, score=2),
        lambda: project.record(episode, score=math.nan),
        lambda: project.record(episode, success=True, score=1),
        lambda: project.record(episode, applied="ctx-1"),
        lambda: project.feedback(success=True),
        lambda: project.learn("", success=True),
        lambda: project.rollback(99),
        lambda: project.usage("soon"),
        lambda: project.export("pdf"),
        lambda: project.tune(top_k="many"),
        lambda: project.erase(),
    ):
        with pytest.raises(InputError):
            mistake()
    with pytest.raises(TypeError):
        project.search("x", limt=1)


def test_any_text_arrives_as_it_would_locally(project):
    lesson = project.add(f"Use {SECRET} with \0 and \ud800 and 'ü' %s {{x}}")
    assert lesson.content == "Use [secret] with \ufffd and \ufffd and 'ü' %s {x}"
    episode = project.recall("anything").id
    project.record(episode, output={"total": 3}, steps=[{"at": datetime(2030, 1, 1, tzinfo=UTC), "n": math.inf}])
    assert project.trace(episode).output == '{"total": 3}'


def test_async_twins_do_the_same(project):
    async def work():
        lesson = await project.aadd("Refund by card.")
        found = await project.arecall("refund card")
        await project.alearn("refund card", success=True, episode=found.id, applied=[lesson.id], reflect=False)
        return await project.atop()

    assert asyncio.run(work())[0].credit.reward == 0.7


def test_a_pinned_rule_is_in_the_text_of_every_recall_once_and_takes_no_slot(project):
    always = project.add("Write British English.", pinned=True)
    billing = project.add("Quote prices with tax.", pinned=True, domain="billing")
    found = project.add("Refunds need a receipt.")

    recalled = project.recall("refunds", limit=1)

    assert ([hit.id for hit in recalled.lessons], [rule.id for rule in recalled.pinned]) == (
        [found.id],
        [always.id, billing.id],
    )
    assert recalled.text.index(always.content) < recalled.text.index(found.content)
    assert {lesson.id for lesson in project.why(recalled.id).lessons} == {always.id, billing.id, found.id}
    assert project.record(recalled.id, success=True).tiers == {found.id: "cold"}
    assert billing.content not in project.recall("refunds", blocked_domains=["billing"]).text
    assert project.recall("British English").text.count(always.content) == 1
