"""Timing calls and whole processes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.memory import corpus

# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = """import json, resource, subprocess, sys, time
start = time.perf_counter()
out = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, check=True, text=True).stdout
print(json.dumps([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, out]))"""


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def environment(folder, **variables):
    """None of the user's settings, no telemetry, and bytecode cached as it is after an installation."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("AFTERWIT_", "PYTHON"))}
    quiet = {"ANONYMIZED_TELEMETRY": "false", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    return kept | quiet | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")} | variables


def process(command, variables, stdin=None):
    """Its seconds, its peak MiB, and what it printed."""
    measure = [sys.executable, "-c", _MEASURE, *map(str, command)]
    return json.loads(subprocess.run(measure, input=stdin, env=variables, stdout=subprocess.PIPE, check=True).stdout)


def afterwit(home, embedder, *arguments):
    command = [Path(sys.executable).with_name("afterwit"), *arguments, "--json", "--project", corpus.NAME]
    took, memory, out = process(command, environment(home, AFTERWIT_HOME=str(home), AFTERWIT_EMBEDDER=embedder))
    return took, memory, json.loads(out)
