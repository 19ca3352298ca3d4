"""The adapter against the real CrewAI. It needs an environment of its own, so pytest runs it only by name."""

import asyncio
import os
import runpy
import tempfile
from pathlib import Path

import pytest

os.environ.update(
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_DISABLE_TRACKING="true",
    CREWAI_DISABLE_VERSION_CHECK="true",
    CREWAI_TRACING_ENABLED="false",
    OTEL_SDK_DISABLED="true",
    ANONYMIZED_TELEMETRY="False",
    ORT_DISABLE_TELEMETRY="1",
    CREWAI_PLUS_URL="http://127.0.0.1:9",
)
STORAGE = tempfile.TemporaryDirectory()
os.environ.update(CREWAI_STORAGE_DIR=STORAGE.name, XDG_DATA_HOME=STORAGE.name, HOME=STORAGE.name)

from crewai import Agent, BaseLLM, Crew, Task  # noqa: E402
from crewai.tools import BaseTool  # noqa: E402
from crewai.utilities.agent_utils import convert_tools_to_openai_schema  # noqa: E402

from afterwit.kernel import current_call, samples  # noqa: E402
from afterwit.kernel.adapters.crewai import build_crewai_tools  # noqa: E402


def test_the_adapter_gives_real_tools_with_the_kernels_schema(kernel):
    kernel.register(samples.days_between)
    [tool] = build_crewai_tools(kernel)
    [definition], _, _ = convert_tools_to_openai_schema([tool])
    assert isinstance(tool, BaseTool)
    assert list(definition["function"]["parameters"]["properties"]) == ["start", "end"]
    arguments = {"start": "2024-02-28", "end": "2024-03-01"}
    assert tool.run(**arguments) == asyncio.run(tool.arun(**arguments)) == "2"
    assert tool.to_structured_tool().invoke(arguments) == "2"
    assert tool.run(start="soon").code == "validation.invalid_params"


def test_calls_carry_the_caller_and_null_means_the_default(kernel):
    def greet(greeting: str = "Hello"):
        return f"{greeting}, {current_call().caller}"

    kernel.register(greet, permissions=["greet"])
    assert build_crewai_tools(kernel, caller="ann", permissions=["greet"])[0].run(greeting=None) == "Hello, ann"
    assert build_crewai_tools(kernel)[0].run().code == "permission.denied"


@pytest.mark.parametrize("native", [False, True])
def test_a_crew_does_not_repeat_a_side_effect_that_timed_out(kernel, gate, native):
    runs, told = [], []

    def charge(cents: int):
        runs.append(cents)
        gate.wait()

    class Scripted(BaseLLM):
        def call(self, messages, *args, **kwargs):
            told.append(str(messages))
            if len(told) > 1:
                return "Final Answer: unsure"
            if native:
                function = {"name": "card_charge", "arguments": '{"cents": 5}'}
                return [{"id": "c1", "type": "function", "function": function}]
            return 'Thought: pay\nAction: card_charge\nAction Input: {"cents": 5}'

        def supports_function_calling(self):
            return native

    kernel.register(charge, "card.charge", timeout_ms=200)
    tools = build_crewai_tools(kernel)
    agent = Agent(role="Payer", goal="Pay", backstory="Pays.", tools=tools, llm=Scripted(model="scripted"))
    Crew(agents=[agent], tasks=[Task(description="Pay.", expected_output="A word", agent=agent)]).kickoff()
    assert runs == [5]
    assert "execution.timeout" in told[-1]


def test_the_example_runs(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["kernel_crewai.py"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "kernel_crewai.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "math__calculate {'expression': '17 * 23'} -> ok" in printed
    assert "answer: 391" in printed
