"""Model calls to reach the same true score, beside gepa, on the simulated task.

    PYTHONPATH=FOLDER_WITH_GEPA python -m benchmarks.optimization.peer [--seeds N] [--first-seed N]

Afterwit's count is for its whole run, proof included, and its score is that of the prompt that it left live. gepa
is stopped the moment that the prompt which it would return is as good, which no real user could know to do.
"""

import argparse
import json
import math
import re
from statistics import mean, median

from afterwit import ScriptedModel
from benchmarks.learning.scratch import scratch_project
from benchmarks.optimization.task import START, Task

ROWS = 600
GEPA_BUDGET, GEPA_STEPS = 8_000, 1_000
GEPA_SETTINGS = [(val, batch) for val in (15, 30, 60, 150) for batch in (3, 8, 16)]
_FAILED = re.compile(r"## Inputs\n(.*)\n\n## Generated Outputs\n.*\n\n## Feedback\nThe generated response is incorrect")


def scripted(task):
    def optimiser(request):
        shown = json.loads(request.messages[0].content)
        tickets = [failure["input"] for failure in shown["failures"]]
        return {"improved_prompt": task.rewrite(shown["prompt"], tickets, request.text)}

    return ScriptedModel(
        {
            "generator": lambda request: task.answer(request.system, request.messages[0].content),
            "analyser": lambda request: {"priority_area": "routing"},  # paid for, and of no use to this model
            "optimiser": optimiser,
        }
    )


def ours(task, iterations):
    model = scripted(task)
    with scratch_project(embedder="words") as project:
        project.create_prompt("route", START)
        project.optimize("route", task.rows(ROWS), model=model, max_iterations=iterations)
        return len(model.requests), task.quality(project.prompt("route").text)


def theirs(task, val, batch, enough):
    """After each step: the calls so far, and the true score of gepa's best prompt. A repeated request is free."""
    import gepa

    asked, curve = set(), []

    def answer(messages):
        asked.add((messages[0]["content"], messages[1]["content"]))
        return task.answer(messages[0]["content"], messages[1]["content"])

    def reflect(request):
        asked.add(request)
        return f"```\n{task.rewrite(request.split('```')[1], _FAILED.findall(request), request)}\n```"

    def stop(state):
        scores = state.program_full_scores_val_set
        curve.append((len(asked), task.quality(state.program_candidates[scores.index(max(scores))]["prompt"])))
        return curve[-1][1] >= enough or len(asked) >= GEPA_BUDGET or len(curve) >= GEPA_STEPS

    class Quiet:
        def log(self, message):
            pass

    rows = [{"input": text, "answer": desk, "additional_context": {}} for text, desk in task.rows(ROWS)]
    gepa.optimize(
        {"prompt": START},
        trainset=rows[val:],
        valset=rows[:val],
        task_lm=answer,
        reflection_lm=reflect,
        reflection_minibatch_size=batch,
        cache_evaluation=True,
        stop_callbacks=stop,
        logger=Quiet(),
        track_best_outputs=False,
        seed=task.seed,
    )
    return curve


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100, help="seeds below 100 were used in development")
    parser.add_argument("--iterations", type=int, nargs="+", default=[10, 3])
    given = parser.parse_args()
    tasks = [Task(seed) for seed in range(given.first_seed, given.first_seed + given.seeds)]
    runs = {count: [ours(task, count) for task in tasks] for count in given.iterations}
    print(f"The first prompt's true score is {tasks[0].quality(START):.2f}.")
    for count, results in runs.items():
        calls, scores = zip(*results, strict=True)
        print(f"Afterwit, {count} iterations: median {median(calls):.0f} calls, mean true score {mean(scores):.3f}")
    for val, batch in GEPA_SETTINGS:
        curves = [theirs(task, val, batch, max(run[n][1] for run in runs.values())) for n, task in enumerate(tasks)]
        for count, results in runs.items():
            needed = [
                next((calls for calls, score in curve if score >= target - 1e-9), math.inf)
                for curve, (_, target) in zip(curves, results, strict=True)
            ]
            ratio = median(calls / theirs for (calls, _), theirs in zip(results, needed, strict=True))
            print(
                f"gepa, {val} validation rows, minibatch {batch}, to match {count} iterations: median"
                f" {median(needed):.0f} calls, {needed.count(math.inf)} never, median ratio {ratio:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
