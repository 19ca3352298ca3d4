"""Optimise an email subject line that lives in your own store. A scripted model stands in for a real one.

These tools report the same three scores for every version, so the candidate comes back unproven, and the original
is put back. For a real model, pass LLMConfig(provider="groq", model="openai/gpt-oss-120b", api_key="...").
"""

import asyncio
import json

from afterwit import ScriptedModel
from afterwit.research import AutoResearcherAgent, LLMConfig, ToolSpec

subjects = {"welcome": {"body": "Welcome to our service", "version": 1}}
metrics = [{"quality": 5.2}, {"quality": 4.8}, {"quality": 6.0}]


def get_prompt(slug: str) -> str:
    return json.dumps({"slug": slug, **subjects.get(slug, {})})


def get_metrics(prompt_id: str, version_id: str, metric_name: str = "quality") -> str:
    values = [row.get(metric_name, 0) for row in metrics]
    return json.dumps({"count": len(values), "mean": sum(values) / len(values)})


def get_sample_interactions(prompt_id: str, limit: str = "3") -> str:
    return '[{"feedback": "too generic"}, {"feedback": "boring"}]'


def create_version(slug: str, content: str) -> str:
    subjects[slug] = {"body": content, "version": subjects[slug]["version"] + 1}
    return json.dumps({"version": subjects[slug]["version"]})


def create_experiment(prompt_id: str, baseline_version_id: str, new_version_id: str, weight: str = "10") -> str:
    return '{"experiment_id": "exp-1", "status": "running"}'


def conclude_experiment(experiment_id: str) -> str:
    return '{"status": "concluded"}'


functions = (get_prompt, get_metrics, get_sample_interactions, create_version, create_experiment, conclude_experiment)
tools = [ToolSpec(name=function.__name__, description="", callable=function) for function in functions]
model = ScriptedModel(
    {
        "analyser": lambda request: {"weaknesses": ["It promises nothing."], "priority_area": "specificity"},
        "optimiser": lambda request: {"improved_prompt": "Welcome to our service: your first step", "risk": "low"},
    }
)


async def main():
    return await AutoResearcherAgent().run(
        input="Optimize 'welcome' subject line. Quality is 5.3/10, target 7.0+.",
        llm_config=LLMConfig(model=model),
        tools=tools,
    )


result = asyncio.run(main())
print(result.content)
