"""Runs one system on a file of rows, in that system's own interpreter. `peers` starts it.

Each function sets its system up, and returns two functions: one learns, and one counts the lessons kept.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path

MODEL = "gpt-4o-mini"  # LiteLLM picks the protocol by the name
KEY = "loopback"


def afterwit(url, rows):
    from afterwit import Project

    project = Project.open("benchmark", model=MODEL, base_url=url)

    def learn():
        report = project.train([tuple(row) for row in rows])
        if not (report.finished and report.held_out and report.test) or report.failures:
            sys.exit(f"Afterwit left out part of the work: {report}")

    return learn, lambda: sum(lesson.answer is None for lesson in project.lessons())


def ace_agents(url, rows):
    from ace_agents import AceFramework

    ace = AceFramework(provider="openrouter", api_key=KEY, model=MODEL)
    ace.llm_client.base_url = url
    samples = [{"query": text, "ground_truth": answer} for text, answer in rows]
    return lambda: ace.offline_adapt(samples, epochs=1), lambda: len(ace.playbook)


def ace_framework(url, rows, background=False):
    from ace import ACELiteLLM, Sample, SimpleEnvironment

    ace = ACELiteLLM(model=MODEL, base_url=url, api_key=KEY)
    samples = [Sample(question=text, ground_truth=answer) for text, answer in rows]

    def learn():
        ace.learn(samples, SimpleEnvironment(), epochs=1, async_learning=background)
        ace.wait_for_learning()

    def lessons():
        ace.stop_async_learning()  # the wait returns while the last lesson is still being curated
        return len(ace.skillbook.skills())

    return learn, lessons


SYSTEMS = {
    "Afterwit": afterwit,
    "ace-agents": ace_agents,
    "ace-framework": ace_framework,
    "ace-framework, async": partial(ace_framework, background=True),
}

if __name__ == "__main__":
    system, url = sys.argv[1:]
    learn, lessons = SYSTEMS[system](url, json.loads(Path("rows.json").read_text()))
    start = time.perf_counter()
    learn()
    Path("result.json").write_text(json.dumps({"seconds": time.perf_counter() - start, "lessons": lessons()}))
