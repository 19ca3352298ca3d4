"""What a real local model learns from public data, with default settings.

    python -m benchmarks.learning.quality DATA [banking77] [finer_mce] [renamed]

DATA holds banking77/{train,test}.csv and finer_mce/{train,test}.jsonl.
"""

import argparse
import os
import platform
import random
import sys
import time
from pathlib import Path

from benchmarks.learning.printing import interval, progress
from benchmarks.learning.scratch import scratch_project
from benchmarks.learning.tables import banking_rows, finer_rows

SMALL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
LARGER = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
SEED = 2024
TEAMS = ("Anvil", "Cedar", "Comet", "Falcon", "Harbor", "Lantern")
TRAIN_PER_TEAM = 12
TEST_PER_TEAM = 10


def banking77(data, model, seed):
    draw = random.Random(seed)
    rows, test = draw.sample(banking_rows(data, "train"), 500), draw.sample(banking_rows(data, "test"), 200)
    with scratch_project(model=model or SMALL) as project:
        train(project, rows, test)


def finer_mce(data, model, seed):
    with scratch_project(model=model or SMALL) as project:
        train(project, finer_rows(data, "train"), finer_rows(data, "test"))


def renamed(data, model, seed):
    """The names say nothing and no example is shown, so only rules can lift the score."""
    draw = random.Random(seed)
    labels = sorted({label for _, label in banking_rows(data, "train")})
    teams = dict(zip(draw.sample(labels, len(TEAMS)), TEAMS, strict=True))

    def sample(part, each):
        rows = banking_rows(data, part)
        texts = {team: [text for text, found in rows if found == label] for label, team in teams.items()}
        return [(text, team) for team in TEAMS for text in draw.sample(texts[team], each)]

    rows, test = sample("train", TRAIN_PER_TEAM), sample("test", TEST_PER_TEAM)
    with scratch_project(model=model or LARGER) as project:
        report = train(project, rows, test, learn="rules")
        learned = [lesson.content for lesson in project.lessons()]
        project.rollback(0)  # keeps the task, so all three scores have the same instructions and labels
        for label, team in teams.items():
            project.add(f"If the input is about {label.replace('_', ' ').rstrip('?').lower()}, answer {team}.")
        supplied = [lesson.content for lesson in project.lessons()]
        correct = project.evaluate(test, progress=progress).scores.score
    print_table(
        {
            "No rules": interval(report.test.before),
            "Six correct rules": interval(correct),
            "Learned rules": interval(report.test.after.score),
        }
    )
    print_list("Correct rules", supplied)
    print_list("Learned rules", learned)
    print_list("Refused edits", [f"{item.edit} ({item.reason})" for item in report.rejected])


def train(project, rows, test, **options):
    start = time.perf_counter()
    report = project.train(rows, test=test, progress=progress, **options)
    seconds = time.perf_counter() - start
    if not report.finished:
        sys.exit(f"Training is unfinished. {report.stopped}")
    after = report.test.after
    print_table(
        {
            "Rows": ", ".join(f"{count} {name}" for name, count in report.rows.items()),
            "Labels": len(report.task.labels),
            "before": interval(report.test.before),
            "after": interval(after.score),
            "model_alone": f"{after.model_alone:.1%}",
            "from_examples": after.from_examples,
            "nearest_example": f"{after.nearest_example:.1%}",
            "commonest_answer": f"{after.commonest_answer:.1%}",
            "errors": after.errors,
            "verdict": report.verdict,
            "Edits": ", ".join(f"{count} {kind}" for kind, count in report.edits.items() if count),
            "Calls": f"{report.usage.calls:,}",
            "Tokens": f"{report.usage.tokens:,}",
            "Seconds": f"{seconds:,.0f}",
        }
    )
    print_list("Notes", report.notes)
    return report


def print_table(figures):
    print("\n| Figure | Value |\n|---|---|", *(f"| {name} | {value} |" for name, value in figures.items()), sep="\n")


def print_list(title, lines):
    if lines:
        print(f"\n{title}:", *(f"- {line}" for line in lines), sep="\n")


TASKS = {task.__name__: task for task in (banking77, finer_mce, renamed)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="default: all three")
    parser.add_argument("--model", help="default: SmolLM2-360M-Instruct, and 1.7B for `renamed`")
    parser.add_argument("--seed", type=int, default=SEED, help="draws the Banking77 rows and labels")
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(TASKS):
        parser.error(f"there is no task {min(unknown)}; choose from {', '.join(TASKS)}")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in arguments.tasks or TASKS:
        print(f"\n## {name}")
        TASKS[name](arguments.data, arguments.model, arguments.seed)


if __name__ == "__main__":
    main()
