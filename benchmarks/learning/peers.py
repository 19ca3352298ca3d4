"""What learning costs beside ace-agents 0.1.1 and ace-framework 0.7.1, on a simulated model, in one run.

    python -m benchmarks.learning.peers DATA --ace-agents PYTHON --ace-framework PYTHON

DATA holds banking77/train.csv. Each PYTHON is the interpreter of an environment with that peer installed.
"""

import argparse
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.learning import contenders
from benchmarks.learning.simulation import SimulatedModel
from benchmarks.learning.tables import banking_rows
from tests.loopback import Loopback, chat_endpoint

REPLY_SECONDS = 0.1
LABELS = 8
TASKS = {
    "label": "{label}",
    "phrase": "case {number} for {label}",
    "sentence": "Open case {number} and pass it to the team for {label}.",
}
OFFLINE = {
    "ANONYMIZED_TELEMETRY": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OPIK_DISABLED": "true",
}


@dataclass(frozen=True)
class Measured:
    calls: Counter
    characters: int
    lessons: int
    seconds: float
    process_seconds: float
    load: float


def make_rows(data, task, samples):
    draw = random.Random(0)
    rows = sorted({" ".join(text.split()): label for text, label in banking_rows(data, "train")}.items())
    labels = draw.sample(sorted({label for _, label in rows}), LABELS)
    drawn = draw.sample([row for row in rows if row[1] in labels], samples)
    return [(text, TASKS[task].format(label=label, number=1000 + n)) for n, (text, label) in enumerate(drawn)]


def measure(system, python, rows):
    """The process gets none of the user's keys, proxies or settings, and a folder of its own."""
    model = SimulatedModel(rows)
    inherited = {name: os.environ[name] for name in ("PATH", "HOME", "HF_HOME") if name in os.environ}
    with TemporaryDirectory() as folder, Loopback(chat_endpoint(model, delay=REPLY_SECONDS)) as server:
        Path(folder, "rows.json").write_text(json.dumps(rows))
        command = [python, contenders.__file__, system, f"{server.url}/v1"]
        environment = inherited | OFFLINE | {"AFTERWIT_HOME": folder}
        start = time.perf_counter()
        process = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        process_seconds = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"{system} failed:\n{process.stderr}")
        result = json.loads(Path(folder, "result.json").read_text())
    if len(model.answered) != len(rows) or not (result["lessons"] and model.calls["reflector"]):
        sys.exit(f"{system} answered {len(model.answered)} of {len(rows)} rows, and kept {result['lessons']} rules.")
    return Measured(model.calls, model.characters, process_seconds=process_seconds, load=os.getloadavg()[0], **result)


def compare(peers, rows):
    """Afterwit's run is short, so the load moves it most. It runs before each peer, and the median counts."""
    ours, theirs = [], {}
    for system, python in peers.items():
        ours.append(measure("Afterwit", sys.executable, rows))
        theirs[system] = measure(system, python, rows)
    middle = sorted(ours, key=lambda run: run.seconds)[len(ours) // 2]
    print("| System | Calls a sample | Prompt characters a sample | Learning s | Process s | Rules kept |")
    print("|---" * 6 + "|")
    for system, run in ({"Afterwit": middle} | theirs).items():
        counts = f"{run.calls.total() / len(rows):.2f} | {run.characters / len(rows):,.0f}"
        print(f"| {system} | {counts} | {run.seconds:.2f} | {run.process_seconds:.1f} | {run.lessons} |")
    ratios = [
        getattr(middle, figure) / min(getattr(run, figure) for run in theirs.values())
        for figure in ("characters", "seconds", "process_seconds")
    ]
    print("| Afterwit / best peer | |", *(f"{ratio:.3f} |" for ratio in ratios), "|")
    print("\nAfterwit's calls:", ", ".join(f"{count} {role}" for role, count in middle.calls.items()))
    print("Afterwit's runs:", ", ".join(f"{run.seconds:.2f} s" for run in ours))
    print(f"Load: {statistics.mean(run.load for run in (*ours, *theirs.values())):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ace-agents", type=Path, required=True, metavar="PYTHON")
    parser.add_argument("--ace-framework", type=Path, required=True, metavar="PYTHON")
    parser.add_argument("--samples", type=int, nargs="+", default=[40, 200])
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    arguments = parser.parse_args()
    framework = arguments.ace_framework.absolute()
    peers = {
        "ace-agents": arguments.ace_agents.absolute(),
        "ace-framework": framework,
        "ace-framework, async": framework,
    }
    sys.stdout.reconfigure(line_buffering=True)
    print(f"A simulation. Python {platform.python_version()}, {os.cpu_count()} cores")
    for samples in arguments.samples:
        for task in arguments.tasks:
            print(f"\n## {task}, {samples} samples\n")
            compare(peers, make_rows(arguments.data, task, samples))


if __name__ == "__main__":
    main()
