"""What a team server costs its client: a call there, from the copy and locally; a refresh; a queue's delivery.

python -m benchmarks.remote [--lessons 10000]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from afterwit import Project
from benchmarks.server.processes import afterwit

ROUNDS = 100
WORDS = {"embedder": "words"}


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def fill(project, lessons):
    project.delta("add", [f"Check part {n} of order {n % 97} before refund {n % 89}." for n in range(lessons)])
    project.create_prompt("reply", "Help {{name}}.")


def calls(sides):
    """Interleaved, so that a busy machine slows every side alike."""
    times = defaultdict(list)
    for number in range(ROUNDS):
        for side, project in sides.items():
            times[side, "recall"].append(seconds(project.recall, f"refund of order {number}")[0])
            took, resolved = seconds(project.resolve, "reply", {"name": "Ada"})
            times[side, "resolve"].append(took)
            times[side, "feedback"].append(seconds(project.feedback, resolved.id, success=True)[0])
    for (side, call), taken in times.items():
        print(f"{side:8} {call:9} {statistics.median(taken) * 1000:7.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=10_000)
    lessons = parser.parse_args().lessons
    with tempfile.TemporaryDirectory() as folder:
        server, here = Path(folder, "server"), Path(folder, "client")
        with Project.open("shop", org="team", home=server, **WORDS) as there:
            fill(there, lessons)
            there.search("refund")
        command = [sys.executable, "-m", "afterwit", "admin", "token", "--project", "shop", "--json"]
        token = json.loads(subprocess.check_output(command, env=os.environ | {"AFTERWIT_HOME": str(server)}))["token"]
        with afterwit(server, "--no-workers", **WORDS) as (_, port):
            remote = Project.open("shop", home=here, server_url=f"http://127.0.0.1:{port}", token=token, **WORDS)
            print(f"first sync, with the index {seconds(remote.sync)[0]:.2f} s")
            print(f"sync with no change {statistics.median(seconds(remote.sync)[0] for _ in range(9)) * 1000:.0f} ms")
            with Project.open("local", home=here, **WORDS) as local:
                fill(local, lessons)
                calls({"local": local, "server": remote})
        calls({"outage": remote})
        with afterwit(server, "--no-workers", "--port", port, **WORDS), remote:
            took, synced = seconds(remote.sync)
            print(f"delivered {synced.sent} writes in {took:.2f} s; {synced.waiting + synced.refused} are left")


if __name__ == "__main__":
    main()
