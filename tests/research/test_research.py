import asyncio
import json
import runpy
import shutil
from pathlib import Path
from random import Random

import pytest

from afterwit import InputError, RunError, ScriptedModel
from afterwit.research import (
    AutoResearcherAgent,
    AutoResearcherConfig,
    Clock,
    ExperimentManagerAgent,
    LLMConfig,
    Metric,
    PromptAnalyzerAgent,
    PromptOptimizerAgent,
    RestoreError,
)
from tests.loopback import Loopback, chat_endpoint

OLD = "Welcome to our service"
TASK = "Let's optimize 'welcome'."


class Store:
    """A backend whose newest version is live. Each look at a running experiment finds 200 new scores."""

    def __init__(self, gain, refuses_repeats=False):
        self.texts, self.scores, self.running, self.weights = [OLD], [[5.0] * 10], False, []
        self.gain, self.refuses_repeats, self.draw = gain, refuses_repeats, Random(0)
        names = "get_prompt get_metrics get_sample_interactions create_version create_experiment conclude_experiment"
        self.tools = [getattr(self, name) for name in names.split()]

    def get_prompt(self, slug):
        return json.dumps({"id": "p", "body": self.texts[-1], "version": len(self.texts) - 1})

    def get_metrics(self, prompt_id, version_id, metric_name="quality"):
        scores = self.scores[int(version_id)]
        if self.running:
            mean = 4 + self.gain * self.texts[int(version_id)].count("!")
            scores += [mean + self.draw.uniform(-1, 1) for _ in range(200)]
        return {"count": len(scores), "mean": sum(scores) / len(scores) if scores else None}

    async def get_sample_interactions(self, prompt_id):
        return [{"feedback": "Boring, says ada@example.com"}]

    def create_version(self, slug, content):
        if self.refuses_repeats and content in self.texts:
            raise ValueError("409 duplicate")
        self.texts.append(content)
        self.scores.append([])
        return {"version": len(self.texts) - 1}

    def create_experiment(self, prompt_id, baseline_version_id, new_version_id, weight):
        self.running = True
        self.weights.append(weight)
        return {"experiment_id": "e"}

    def conclude_experiment(self, experiment_id):
        self.running = False


def model():
    def optimiser(request):
        shown = json.loads(request.messages[0].content)
        return {
            "improved_prompt": f"{shown['prompt']} {shown['attempt']}!",
            "expected_improvement": 0.1,
            "risk": "Low.",
        }

    return ScriptedModel({"analyser": lambda request: {"priority_area": "zest"}, "optimiser": optimiser})


def run(store, llm=None, clock=None, **config):
    return AutoResearcherAgent(AutoResearcherConfig(**config), clock=clock).run_sync(TASK, llm or model(), store.tools)


def test_tools_that_cannot_tell_versions_apart_give_an_unproven_candidate_and_the_original_is_restored(capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "research_subject_lines.py"))
    found = example["result"].output
    assert (found.verdict, found.live, example["subjects"]["welcome"]["body"]) == ("unproven", OLD, OLD)
    assert found.candidate.endswith("first step")
    assert "Too little evidence" in capsys.readouterr().out


def test_winners_stay_and_the_loop_repeats_with_all_three_agents():
    store, llm = Store(2), model()
    result = run(store, llm, max_iterations=2, cooldown_minutes=0, canary_weight=12.5)
    assert [decision.verdict for decision in result.output.decisions] == ["better", "better"]
    assert (result.output.live, store.weights, store.running) == (f"{OLD} 1.1! 2.1!", ["12.5"] * 2, False)
    assert result.success
    assert result.tool_calls_made > 6
    assert all("zest" in request.text for request in llm.requests if request.role == "optimiser")
    assert "Boring, says [email]" in llm.requests[0].text


@pytest.mark.parametrize("rollback", [True, False])
def test_a_loser_is_taken_back_or_reported_as_live(rollback):
    result = run(store := Store(-3), rollback_on_regression=rollback)
    assert (result.output.verdict, result.success, store.texts[-1] == OLD) == ("worse", rollback, rollback)
    assert result.output.live == store.texts[-1]


def test_a_backend_that_refuses_the_original_fails_loudly():
    with pytest.raises(RestoreError, match="The candidate is live") as raised:
        run(store := Store(-3, refuses_repeats=True))
    assert (raised.value.live, raised.value.original) == (store.texts[-1], OLD)


def test_a_failing_tool_is_not_retried_and_the_original_comes_back():
    def create_experiment(prompt_id, baseline_version_id, new_version_id):
        store.weights.append(None)
        raise ConnectionError("down")

    store = Store(2)
    store.tools[4] = create_experiment
    with pytest.raises(RunError, match="create_experiment failed"):
        run(store)
    assert (store.texts[-1], len(store.texts), store.weights) == (OLD, 3, [None])


@pytest.mark.anyio
async def test_a_cancelled_run_restores_the_original():
    async def cancel(seconds):
        task.cancel()
        await asyncio.sleep(0)

    store = Store(0)
    task = asyncio.create_task(AutoResearcherAgent(clock=Clock(sleep=cancel)).run(TASK, model(), store.tools))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert (store.texts[-1], len(store.texts), store.running) == (OLD, 3, False)


def ticking():
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    return slept, Clock(lambda: sum(slept), sleep)


def test_the_cooldown_is_waited_out_or_ends_the_run():
    slept, clock = ticking()
    assert len(run(Store(2), clock=clock, max_iterations=2, wait_minutes=60).output.decisions) == 2
    assert 1800 in slept
    assert "next change in 30 minutes" in run(Store(2), max_iterations=2).content


@pytest.mark.parametrize(
    ("config", "verdict"),
    [
        ({}, "better"),
        ({"min_sample_size": 5000}, "unproven"),
        ({"improvement_threshold": 0.3}, "unproven"),
        ({"metric": Metric("quality", 0, 10, "minimize")}, "worse"),
    ],
)
def test_the_settings_decide_the_verdict(config, verdict):
    assert run(Store(2), clock=ticking()[1], wait_minutes=5, **config).output.verdict == verdict


def test_nothing_that_breaks_a_rail_reaches_the_backend():
    result = run(store := Store(2), max_edit_distance=0.01, max_iterations=4)
    assert (store.texts, result.output.candidate, len(result.output.attempts)) == ([OLD], None, 12)
    assert not AutoResearcherAgent().check_safety_rails(OLD, OLD)["safe"]


def test_each_agent_runs_alone_with_typed_output():
    store = Store(2)
    assert PromptAnalyzerAgent().run_sync(TASK, model(), store.tools).output.priority_area == "zest"
    proposals = PromptOptimizerAgent().run_sync(TASK, model(), store.tools[:1]).output
    context = {"slug": "welcome", "candidate": proposals[0].improved_prompt}
    assert ExperimentManagerAgent().run_sync("Try it.", tools=store.tools, context=context).output.verdict == "better"
    with pytest.raises(InputError, match="missing: conclude_experiment"):
        AutoResearcherAgent().run_sync(TASK, model(), store.tools[:5])


def test_the_model_comes_from_the_environment(monkeypatch):
    with Loopback(chat_endpoint(lambda body: json.dumps({"priority_area": body["model"]}))) as server:
        for name, value in {"PROVIDER": "openai", "MODEL": "a/b", "API_KEY": "sesame", "API_BASE": server.url}.items():
            monkeypatch.setenv(f"PM_LLM_{name}", value)
        result = PromptAnalyzerAgent().run_sync(TASK, LLMConfig(temperature=0.3), Store(0).tools)
    assert result.output.priority_area == "a/b"
    assert (server.requests[0].headers["authorization"], server.requests[0].body["temperature"]) == (
        "Bearer sesame",
        0.3,
    )


def test_the_next_run_takes_back_what_a_killed_one_left_live(home, tmp_path):
    async def freeze(seconds):
        """What a kill now would leave. A run that starts meanwhile must leave this one's experiment alone."""
        left.texts, left.scores, left.running = list(store.texts), [[5.0], []], True
        shutil.copytree(home, tmp_path / "left")
        await refused(store)
        assert (store.running, store.texts[-1]) == (True, f"{OLD} 1.1!")
        raise KeyError

    async def refused(backend):
        with pytest.raises(InputError, match="not deployed"):
            await ExperimentManagerAgent().run(TASK, tools=backend.tools, context={"candidate": "x"})

    store, left, other = Store(0), Store(0), Store(0)
    with pytest.raises(KeyError):
        run(store, clock=Clock(sleep=freeze), wait_minutes=5, min_sample_size=10_000)
    assert list(home.rglob("*.json")) == []
    shutil.copytree(tmp_path / "left", home, dirs_exist_ok=True)
    other.texts, other.running = ["Another backend's welcome"], True
    for backend in (other, left, left):
        asyncio.run(refused(backend))
    assert (left.texts, left.running, other.running) == ([OLD, f"{OLD} 1.1!", OLD], False, True)
