"""Peak memory and time of `afterwit backfill` on made-up transcripts of two sizes, each run twice.

python benchmarks/backfill.py [MEGABYTES]
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

START = datetime(2026, 1, 1, tzinfo=UTC)
TOOLS = [("uv", "pip"), ("pnpm", "npm"), ("ruff", "black"), ("rg", "grep")]


def task(number, draw):
    def message(role, content):
        at = (START + timedelta(minutes=number)).isoformat()
        return {"type": role, "uuid": f"{number}-{draw.random()}", "timestamp": at, "message": {"content": content}}

    def call(tool, given, output, failed=False):
        key = f"toolu-{draw.random()}"
        yield message("assistant", [{"type": "tool_use", "id": key, "name": tool, "input": given}])
        yield message("user", [{"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}])

    corrects = number % 10 == 9
    yield message("user", "No, use {}, not {}.".format(*draw.choice(TOOLS)) if corrects else f"Mend part {number}.")
    for _ in range(6):
        yield from call("Read", {"file_path": f"src/part{draw.randrange(500)}.py"}, "value = 1\n" * 500)
    if number % 3 == 0:
        module = f"module_{draw.randrange(40)}"
        yield from call("Bash", {"command": "pytest"}, f"ModuleNotFoundError: No module named '{module}'", True)
        yield from call("Bash", {"command": f"uv add {module}"}, "Installed 1 package")
    yield from call("Bash", {"command": "pytest"}, "." * 70 + "\n70 passed")
    yield {"type": f"unknown-{number % 7}", "data": "x" * 2_000}


def write(path, folder, size):
    """A fifth of it is one line, and every twentieth task ends in a broken one."""
    draw = random.Random(0)
    with path.open("w") as file:
        for number in count():
            file.writelines(json.dumps({"cwd": str(folder), **record}) + "\n" for record in task(number, draw))
            file.write('{"type": "user", "messa\n' if number % 20 == 0 else "")
            if number == 5:
                file.writelines(["x" * 10**5] * (size // 5 // 10**5) + ["\n"])
            if file.tell() >= size:
                return


def run(folder, variables, *flags):
    started = time.perf_counter()
    command = [sys.executable, "-m", "afterwit", "backfill", "--json", *flags]
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE) as process:
        done = json.load(process.stdout)
        used = os.wait4(process.pid, 0)[2]
    seconds, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
    counts = f"{done['tasks']:,} | {len(done['lessons'])} | {done['skipped_lines']}"
    return f"{counts} | {seconds:.1f} | {cpu:.1f} | {used.ru_maxrss / 1024:.0f}"


def main():
    largest = int(sys.argv[1]) if sys.argv[1:] else 100
    print("| MB | Run | New tasks | Lessons | Lines skipped | Seconds | CPU seconds | Peak MiB |\n" + "|---" * 8 + "|")
    for megabytes in (largest // 10, largest):
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch).resolve()
            (folder := home / "repository").mkdir()
            (logs := home / "claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder))).mkdir(parents=True)
            write(logs / "session.jsonl", folder, megabytes * 10**6)
            places = {"HOME": "", "CLAUDE_CONFIG_DIR": "claude", "CODEX_HOME": "codex", "AFTERWIT_HOME": "afterwit"}
            variables = {name: str(home / place) for name, place in places.items()} | {"AFTERWIT_EMBEDDER": "words"}
            for name, flags in (("first", ()), ("second", ()), ("`--again`", ("--again",))):
                print(f"| {megabytes} | {name} | {run(folder, variables, *flags)} |", flush=True)


if __name__ == "__main__":
    main()
