"""The kernel joined to a project: envelopes as steps, shared quotas, and training an agent that calls tools."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from afterwit import Answer, InputError, Project, ScriptedModel
from afterwit.kernel import ACTKernel, Quota, ToolUnavailableError, tool
from afterwit.models import Reply, ToolCall

ROWS = [(f"What does part {number} weigh in grams?", str(number * 1000)) for number in range(1, 41)]
RULE = {"when": "a weight is asked for in grams", "then": "pass unit g to the scale"}


def calling(name, **arguments):
    return Reply("", tool_calls=(ToolCall("call_1", name, json.dumps(arguments)),))


def weigher(request):
    """Asks the scale, which answers in kilograms unless the prompt's rules say to pass a unit."""
    last = request.messages[-1]
    if last.role == "tool":
        return f"Answer: {last.content if last.content.isdigit() else 0}"
    part = int(re.findall(r"part (\d+)", last.content)[-1])
    return calling("scale__weigh", part=part, **({"unit": "g"} if "pass unit g" in request.system else {}))


def model():
    return ScriptedModel({"generator": weigher, "reflector": lambda _: {"rules": [RULE]}})


def scale(calls, *, down=(), **policy):
    @tool(name="scale.weigh", retries=0, failure_threshold=1000, **policy)
    def weigh(part: int, unit: str = "kg") -> int:
        """Weigh a part."""
        calls.append((part, unit))
        if part in down:
            raise ToolUnavailableError("The scale is offline.")
        return part * 1000 if unit == "g" else part

    return [weigh]


def test_training_teaches_an_agent_to_call_its_tool_rightly(project):
    scripted = model()
    report = project.train(ROWS, model=scripted, tools=scale([], idempotent=True), learn="rules")

    assert (report.test.before.mean, report.test.after.score.mean) == (0, 1)
    reflection = next(request for request in scripted.requests if request.role == "reflector")
    assert "scale.weigh" in reflection.text or "scale__weigh" in reflection.text
    assert project.ask("What does part 77 weigh in grams?", model=model(), tools=scale([])).text == "77000"


def test_a_call_with_a_side_effect_is_made_once_for_a_row_however_often_the_row_is_answered(project):
    calls = []
    stopped = project.train(ROWS, model=model(), tools=scale(calls), epochs=2, max_calls=45)
    report = project.train(ROWS, model=model(), tools=scale(calls), epochs=2)

    assert not stopped.finished
    assert report.finished
    assert len(calls) == len(set(calls))


def test_a_row_that_meets_an_outage_is_an_error_and_teaches_nothing(project):
    project.add("Always pass unit g to the scale.")
    scripted = model()
    report = project.train(ROWS, model=scripted, tools=scale([], down={3}, idempotent=True), learn="rules")

    assert not [request for request in scripted.requests if request.role == "reflector"]
    assert report.test.after.score.mean == 1
    assert project.lessons()[0].credit.n_cold_neg == project.lessons()[0].credit.harmful == 0


def test_an_own_agent_that_returns_its_envelopes_is_not_blamed_for_an_outage(project):
    kernel = ACTKernel()
    kernel.register(*scale([], down={2}))

    def agent(text, playbook):
        with kernel.recording() as steps:
            envelope = kernel.dispatch("scale.weigh", {"part": int(re.findall(r"\d+", text)[0]), "unit": "g"})
        return Answer(str(envelope.payload), steps=steps)

    evaluation = project.evaluate(ROWS[:10], agent=agent)

    assert (evaluation.scores.score.mean, evaluation.scores.errors) == (1, 1)
    assert "tool.unavailable" in evaluation.results[1].error


@pytest.mark.parametrize(("down", "harmful"), [({1}, 0), ((), 1)])
def test_a_recorded_failure_counts_against_a_lesson_unless_a_tool_was_down(project, down, harmful):
    lesson = project.add("Weigh a part before quoting its weight.")
    kernel = ACTKernel()
    kernel.register(*scale([], down=down))
    recalled = project.recall("weigh a part")
    with kernel.recording() as steps:
        kernel.dispatch("scale.weigh", {"part": 1})

    project.record(recalled.id, success=False, steps=steps, applied=[lesson.id])

    assert project.lessons()[0].credit.harmful == harmful


def test_a_recording_holds_only_the_calls_of_its_own_thread():
    kernel = ACTKernel()
    kernel.register(*scale([]))

    def task(part):
        with kernel.recording() as steps:
            for _ in range(5):
                kernel.dispatch("scale.weigh", {"part": part})
        return [step["payload"] for step in steps]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(task, range(8))) == [[part] * 5 for part in range(8)]


def test_a_secret_that_a_tool_returns_reaches_neither_the_model_nor_the_store(project, home):
    secret = "ghp_" + "a1B2" * 9

    def login() -> str:
        return f"Signed in with {secret}"

    scripted = ScriptedModel(lambda request: "ok" if request.messages[-1].role == "tool" else calling("login"))
    project.adapt("Sign in", "ok", model=scripted, tools=[login])

    assert "[secret]" in scripted.requests[-1].text
    assert not any(secret.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_an_agent_that_never_stops_calling_tools_is_stopped(project):
    scripted = ScriptedModel(lambda _: calling("scale__weigh", part=1))

    assert "no answer" in project.ask("Weigh it", model=scripted, tools=scale([])).text
    assert len(scripted.requests) == 12


def test_tools_and_an_own_agent_exclude_each_other(project):
    with pytest.raises(InputError, match="own tools"):
        project.ask("Weigh it", agent=lambda text, playbook: "", tools=scale([]))


def test_kernels_that_open_the_same_project_share_a_quota():
    def worker(_):
        with Project.open("shared") as project:
            kernel = ACTKernel(30_000, quota=Quota(10, period=86_400 * 365), quota_store=project.quotas)
            kernel.register(*scale([]))
            return sum(kernel.dispatch("scale.weigh", {"part": 1}, caller="trial").ok for _ in range(6))

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(worker, range(4))) == 10


def test_a_trace_that_an_outage_spoiled_is_not_reflected_on(project):
    kernel = ACTKernel()
    kernel.register(*scale([], down={1}))
    with kernel.recording() as steps:
        kernel.dispatch("scale.weigh", {"part": 1})
    scripted = model()

    learned = project.learn("Weigh part 1", success=False, steps=steps, model=scripted)

    assert (scripted.requests, learned.waiting, project.lessons()) == ([], 0, [])


def test_a_run_waits_for_a_rate_limit_that_it_hits_itself(project):
    evaluation = project.evaluate(ROWS[:8], model=model(), tools=scale([], rate_limit=50, capacity=1))

    assert evaluation.scores.errors == 0
