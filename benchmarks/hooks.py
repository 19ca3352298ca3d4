"""Whole-process time of each hook with 1,000 lessons, beside an empty Python and a cold chromadb search. Linux only.

    python -m benchmarks.hooks --chroma PYTHON

PYTHON is the interpreter of an environment with chromadb. No coding agent is run: this sends what one would.
"""

import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from afterwit import Project
from afterwit.hosts.dialects import HOSTS
from afterwit.hosts.entries import command
from benchmarks.memory import corpus
from benchmarks.memory.speed import CHROMA_SIDE, MODEL, interleaved, stock_chroma
from benchmarks.memory.timing import environment, process

LESSONS, PINNED, GUARDS, FIXES = 1_000, 10, 50, 200
PROMPT_ROUNDS, CALL_ROUNDS = 15, 60
TRACEBACK = '  File "/srv/shop/orders.py", line 41, in total\n    return sum(prices)\n' * 55


def fill(home, texts):
    def fields(number):
        if number < PINNED:
            return {"pinned": True}
        if number < PINNED + GUARDS:
            return {"guard": True, "triggers": {"paths": [f"gen/part{number}/"], "commands": [f"deploy env{number}"]}}
        if number < PINNED + GUARDS + FIXES:
            return {"triggers": {"errors": [f"ModuleNotFoundError: No module named 'part{number}'"]}}
        return {}

    with Project.open(home=home, embedder=MODEL) as project:
        for number, text in enumerate(texts):
            project.add(text, **fields(number))
        project.search("Build the index")


def timed(words, variables, payload=None, expected=""):
    start = time.perf_counter()
    ran = subprocess.run(words, input=json.dumps(payload), env=variables, capture_output=True, text=True, check=True)
    took = time.perf_counter() - start
    assert expected in ran.stdout, ran
    return took


def measure(folder, python):
    texts, home = corpus.lessons(LESSONS), folder / "home"
    fill(home, texts)
    stock_chroma(folder, texts)
    theirs, ours = environment(folder, HOME=str(folder)), environment(folder, AFTERWIT_HOOK_SECONDS="60")
    print(f"chromadb {process([python, CHROMA_SIDE, 'build', folder], theirs)[2].strip()}")
    words, sessions = shlex.split(command(HOSTS["claude-code"], home)), [0]

    def hook(event, expected="", **fields):
        common = {"session_id": str(sessions[0]), "cwd": str(Path.cwd()), "hook_event_name": event}
        return timed(words, ours, common | fields, expected)

    def prompt(query):
        sessions[0] += 1  # a new session, so that nothing is left out for being in context
        return hook("UserPromptSubmit", "Lessons from earlier work", prompt=query)

    def bash(event, line, expected="", **fields):
        return hook(event, expected, tool_name="Bash", tool_input={"command": line}, **fields)

    def failure(number):
        error = f"Exit code 1\n{TRACEBACK}DB_PASSWORD=x9Kq27LmPz04\nModuleNotFoundError: No module named 'part{number}'"
        return bash("PostToolUseFailure", "pytest -q", "Known in this project", error=error)

    searches = {
        "chromadb, a cold search": lambda query: timed([python, CHROMA_SIDE, "cold", folder, query], theirs),
        "Prompt hook": prompt,
    }
    report(interleaved(searches, PROMPT_ROUNDS, corpus.queries(1).__next__))
    calls = {
        "Empty Python": lambda _: timed([sys.executable, "-c", "pass"], ours),
        "Before a call, allowed": lambda _: bash("PreToolUse", "cd api && uv run pytest -q"),
        "Before a call, denied": lambda _: bash("PreToolUse", "deploy env20", "deny"),
        "After a success": lambda _: bash("PostToolUse", "pytest -q", tool_response={"stdout": "3 passed"}),
        "After a failure: 4 kB redacted, and its fix given": failure,
    }
    report(interleaved(calls, CALL_ROUNDS, iter(range(PINNED + GUARDS, LESSONS)).__next__))

    def after_edit(number):
        with Project.open(home=home, embedder=MODEL) as project:
            project.add(f"Never deploy to env{number}.", guard=True, triggers={"commands": [f"deploy env{number}"]})
        return bash("PreToolUse", f"deploy env{number}", "deny")

    def after_command(number):
        add = ["add", f"Never drop table t{number}.", "--guard", "--on-command", f"drop t{number}", "--json"]
        timed([sys.executable, "-m", "afterwit", *add], ours | {"AFTERWIT_HOME": str(home)})
        return bash("PreToolUse", f"drop t{number}", "deny")

    edits = {
        "Empty Python": calls["Empty Python"],
        "The first call after an edit by a command": after_command,
        "The first call after any other edit": after_edit,
    }
    report(interleaved(edits, PROMPT_ROUNDS, iter(range(LESSONS, 2 * LESSONS)).__next__))
    assert not (home / "hooks" / "troubles.jsonl").exists()


def report(times):
    """Each ratio is to the first row, round by round."""
    print("\n| Process | Median ms | Ratio |\n|---|---|---|")
    for name, rounds in times.items():
        ratio = median(took / base for took, base in zip(rounds, next(iter(times.values())), strict=True))
        print(f"| {name} | {1000 * median(rounds):.0f} | {ratio:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chroma", metavar="PYTHON", required=True)
    python = Path(parser.parse_args().chroma).absolute()
    for name in [name for name in os.environ if name.startswith(("AFTERWIT_", "CLAUDE"))]:
        del os.environ[name]
    with TemporaryDirectory() as folder:
        (repository := Path(folder) / "shop").mkdir()
        os.chdir(repository)
        measure(Path(folder), python)
    print(f"\nPython {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
