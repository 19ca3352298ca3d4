"""Storing traces, and reflecting on them now or later."""

import asyncio
import json
import re

import pytest

from afterwit import InputError, Project, ScriptedModel
from afterwit.models import ConfigurationError, TransientError
from afterwit.store import jobs
from tests.memory.scenes import NOTHING, advice, briefing, counters, teacher, teaching


def failures(project):
    with project._workspace.store.read() as tx:
        return [job.error for job in jobs.of_kind(tx, "reflect", "failed")]


def traces(*tasks):
    return [{"task": task, "result": {"success": False}} for task in tasks]


def test_a_trace_becomes_a_lesson_with_its_source(project):
    model = teacher([{"rules": [{"when": "deploying", "then": "migrate first", "section": "apis_to_use"}]}])
    steps = [{"tool": "bash", "result": "no such column"}, "gave up", 7, None]
    learned = project.learn("Deploy", success=False, steps=steps, comment="It crashed.", domain="ops", model=model)

    (lesson,) = project.search("deploying")
    assert (lesson.content, lesson.section, lesson.domain) == ("If deploying, migrate first.", "apis_to_use", "ops")
    assert lesson.episodes == (learned.recorded[0].episode,)
    assert learned.to_dict()["created"] == [lesson.id]
    assert all(part in briefing(model.requests[0]) for part in ("no such column", "It crashed.", "Outcome: failure"))


def test_a_copy_of_the_replys_form_is_no_lesson(project):
    def copy(request):
        return request.system.rpartition("Reply with JSON: ")[2]

    assert project.learn("Deploy", success=False, model=ScriptedModel(copy)).reflected.traces == 1
    assert project.lessons(status=None) == []


def test_a_reflector_alone_is_enough(project):
    assert project.learn("Deploy", success=True, reflector_model=teaching("Migrate first.")).reflected.traces == 1


def test_without_a_model_a_trace_waits_through_a_restart_and_is_read_once(project):
    waiting = project.learn("Deploy", success=False).to_dict()
    assert (waiting["learning_queued"], waiting["analysis_performed"]) == (True, False)
    assert "No model" in waiting["problem"]
    model = teaching("Migrate first.")
    with Project.open("test", model=model) as restarted:
        assert [restarted.learn_pending().reflected.traces for _ in range(2)] == [1, 0]
        assert restarted.learn("Deploy", success=False).to_dict()["duplicate"]
    assert len(model.requests) == len(project.lessons()) == 1


def test_a_log_is_read_in_few_bounded_calls_and_only_once(project, tmp_path):
    lines = traces(*(f"Task {number}" for number in range(40)))
    lines[3] |= {"trajectory": [{"result": "word " * 1_000_000}, float("nan")], "unknown_key": 1}
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)) + "\n\n", encoding="utf-8-sig")
    model = teacher(lambda request: NOTHING)
    assert project.learn_traces(path, model=model).reflected.traces == 40
    assert project.learn_traces(path, model=model).to_dict()["duplicate"]
    assert len(model.requests) == 5
    assert max(len(briefing(request)) for request in model.requests) < 25_000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no trace"),
        ('{"task": "A"}\n{"task": ', "line 2, column 10"),
        ('{"task": "A"}\n{"output": "B"}', "Line 2 of .* task"),
        ('[{"task": "A"}, {"task": " "}]', "needs a task"),
        ('[{"task": "A"}, {"task": "B", "score": 7}]', "from 0 to 1"),
        ('{"task": "A", "steps": ' + "[" * 5_000 + "]" * 5_000 + "}", "nested"),
        ('{"task": "A", "steps": ' + "[" * 400 + "]" * 400 + "}", "nested"),
    ],
    ids=range(7),
)
def test_a_bad_log_stores_nothing(project, tmp_path, text, message):
    (path := tmp_path / "log.jsonl").write_text(text)
    with pytest.raises(InputError, match=message):
        project.learn_traces(path)
    assert project.learn_traces([]).waiting == 0


@pytest.mark.parametrize(
    "trouble", [{"error": TransientError("503")}, {"error": ConfigurationError("Bad key")}, {"max_calls": 0}]
)
def test_an_outage_or_a_spent_budget_loses_nothing(project, trouble):
    lesson = project.add("Retry uploads.")
    down = teacher(lambda request: trouble["error"])
    options = {"model": down, "attempts": 1, "max_calls": trouble.get("max_calls")}
    learned = project.learn("Upload", success=True, applied=[lesson.id], **options)
    for _ in range(3):
        learned = project.learn_pending(**options)
    assert (learned.waiting, learned.reflected.interrupted, failures(project)) == (1, True, [])
    assert counters(project, lesson) == {"n_warm_pos": 1}
    assert project.learn_pending(model=teaching("Migrate first.")).waiting == 0


@pytest.mark.parametrize(("reply", "reason"), [("not JSON", "JSON"), (RuntimeError("It choked."), "It choked.")])
def test_a_poison_trace_is_set_aside_with_its_reason_and_takes_no_other_with_it(project, reply, reason):
    model = teacher(lambda request: reply if "Poison" in briefing(request) else NOTHING)
    learned = project.learn_traces(traces("One", "Poison", "Three"), model=model)
    assert (learned.reflected.traces, learned.reflected.failed, learned.waiting) == (2, 1, 0)
    assert project.learn("Four", success=True, reflect=False).waiting == 1
    (error,) = failures(project)
    assert reason in error

    mended = teacher(lambda request: NOTHING)
    assert project.learn_pending(model=mended).reflected.traces == 2
    read = [task for request in mended.requests for task in re.findall("Task: (.*)", briefing(request))]
    assert sorted(read) == ["Four", "Poison"]


def test_a_trace_that_always_looks_like_an_outage_holds_up_no_other(project):
    model = teacher(lambda request: TransientError("500") if "Poison" in briefing(request) else NOTHING)
    project.learn_traces(traces("Poison", "Two"), model=model, attempts=1)
    assert project.learn("Three", success=True, model=model, attempts=1).reflected.traces == 1
    last = project.learn("Four", success=True, model=model, attempts=1)
    assert (last.reflected.traces, last.waiting, len(failures(project))) == (2, 0, 1)


def test_an_interrupt_leaves_the_trace_waiting(project):
    with pytest.raises(KeyboardInterrupt):
        project.learn("Deploy", success=True, model=teacher([KeyboardInterrupt()]))
    assert project.learn_traces([]).waiting == 1


def test_only_rules_that_were_shown_in_a_failure_can_be_blamed(project):
    shown = [project.add("Retry uploads at once."), project.add("Retry uploads for ever.")]
    unseen = project.add("Number invoices.")
    model = teacher(lambda request: advice(blames=["r1", "r2", "r3", "r9"]))
    project.learn("Upload", success=False, episode=project.recall("retry uploads").id, model=model)
    project.learn("Upload", success=True, episode=project.recall("retry uploads").id, model=model)
    assert [counters(project, lesson) for lesson in shown] == [{"n_hot_neg": 1, "n_cold_pos": 1}] * 2
    assert counters(project, unseen) == {}


def test_injected_lessons_are_never_learned_again(project):
    lesson = project.add("Always feed the wombat first.")

    def parrot(request):
        told = briefing(request).partition("Task:")[2]
        return advice("Wombats eat before all else.") if "wombat" in told else NOTHING

    log = []
    for number in range(30):
        recalled = project.recall("feed the wombat")
        block = [recalled.text, json.dumps(recalled.text), recalled.text[:-8], lesson.content][number % 4]
        steps = [{"role": "system", "content": block}, f"Hello {number}"]
        log.append({"task": f"Hi. {block}", "steps": steps, "output": block, "error": block, "success": True})
        log[-1]["retrieval_id"] = recalled.id
    assert project.learn_traces(log, model=teacher(parrot)).reflected.traces == 30
    assert [(each.id, each.credit.helpful) for each in project.lessons()] == [(lesson.id, 0)]


def test_a_mention_of_our_tag_costs_no_text(project):
    project.add("Always feed the wombat first.")
    model = teacher([NOTHING])
    output = f"The <afterwit-lessons> tag broke the parser. {project.recall('wombat').text} It is fixed."
    project.learn("Parse", success=True, output=output, model=model)
    assert "Output: The <afterwit-lessons> tag broke the parser.  It is fixed." in briefing(model.requests[0])


def test_a_trace_waits_when_the_time_runs_out(project):
    learned = project.learn("Deploy", success=False, model=ScriptedModel(lambda _: asyncio.sleep(60)), timeout=0.01)
    assert (learned.waiting, learned.reflected.interrupted, failures(project)) == (1, False, [])
    assert "time ran out" in learned.reflected.problem
    assert project.learn_pending(model=teaching("Migrate before you deploy."), timeout=60).waiting == 0
