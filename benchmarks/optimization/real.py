"""`optimize` on real rows of Banking77, with a real model.

python -m benchmarks.optimization.real DATA [--model SPEC]
"""

import argparse
import random
import time
from pathlib import Path

from afterwit.models.specs import LOCAL_MODEL
from benchmarks.learning.scratch import scratch_project
from benchmarks.learning.tables import banking_rows

LABELS = ("card_arrival", "exchange_rate", "lost_or_stolen_card", "terminate_account")
LOCKED = f"The labels are: {', '.join(LABELS)}."
PROMPT = f"You sort the messages that a bank's customers send. {LOCKED} Reply with the one label that fits."
ROWS = 100


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds banking77/train.csv")
    parser.add_argument("--model", default=LOCAL_MODEL)
    given = parser.parse_args()
    rows = random.Random(0).sample([row for row in banking_rows(given.data, "train") if row[1] in LABELS], ROWS)
    began = time.monotonic()
    with scratch_project(model=given.model, embedder="words") as project:
        project.create_prompt("sort", PROMPT, locked=[LOCKED])
        report = project.optimize("sort", rows, max_iterations=1, max_calls=200)
    for attempt in report.attempts:
        print(f"{attempt.iteration} {attempt.stage}: {attempt.reason}\n    {attempt.text!r}")
    print(report.reason, *report.notes, sep="\n")
    print(f"Version {report.live} is live. Calls: {report.usage.calls_by_role}, {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
