"""A CrewAI agent whose tools run under kernel policy.

    python examples/kernel_crewai.py                     # a scripted model: no key, no network
    python examples/kernel_crewai.py openai/gpt-4o-mini  # any model that CrewAI knows

Run it in an environment of its own: pip install 'crewai>=1.15.44' && pip install --no-deps .
"""

import os
import sys

os.environ.setdefault("CREWAI_DISABLE_TELEMETRY", "true")
os.environ.setdefault("CREWAI_DISABLE_TRACKING", "true")
os.environ.setdefault("CREWAI_DISABLE_VERSION_CHECK", "true")
os.environ.setdefault("CREWAI_TRACING_ENABLED", "false")

from crewai import Agent, BaseLLM, Crew, Task

from afterwit.kernel import ACTKernel
from afterwit.kernel.adapters.crewai import build_crewai_tools


class ScriptedModel(BaseLLM):
    """Asks for one tool call, then repeats what it was told."""

    def call(self, messages, *args, **kwargs):
        if messages[-1]["role"] == "user" and len(messages) <= 2:
            return 'Thought: I need a tool.\nAction: math_calculate\nAction Input: {"expression": "17 * 23"}'
        told = "\n".join(message["content"] for message in messages[2:])
        return f"Final Answer: {told.rpartition('Observation:')[2].split()[0]}"

    def supports_function_calling(self):
        return False


def show(call):
    envelope = yield
    print(f"kernel: {call.intent} {call.params} -> {envelope.status}")


def main(model):
    with ACTKernel(middleware=[show]) as kernel:
        kernel.register_module("afterwit.kernel.samples")
        agent = Agent(
            role="Calculator",
            goal="Answer with the tools",
            backstory="You never do sums in your head.",
            tools=build_crewai_tools(kernel, caller="calculator"),
            llm=model,
        )
        task = Task(description="What is 17 times 23?", expected_output="A number", agent=agent)
        print("answer:", Crew(agents=[agent], tasks=[task]).kickoff().raw)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else ScriptedModel(model="scripted"))
