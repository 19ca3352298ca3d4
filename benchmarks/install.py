"""The size of an install and the time to start, beside ace-framework 0.7.1.

    python -m benchmarks.install

It installs the committed tree twice outside the checkout, from a wheel and from a git URL, with no extra.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.learning.peers import OFFLINE
from benchmarks.memory.speed import interleaved
from benchmarks.memory.timing import environment, process

ROOT = Path(__file__).parents[1]
PEER = "ace-framework==0.7.1"
ROUNDS = 7
NOWHERE = "http://127.0.0.1:9"


def uv(*arguments):
    subprocess.run([Path(sys.executable).with_name("uv"), "--quiet", *arguments], check=True)


def install(folder, requirement):
    """Returns the MiB of its files, which hold no bytecode yet."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder / "bin" / "python", requirement)
    return sum(path.stat().st_size for path in (folder / "lib").rglob("*") if path.is_file()) / 2**20


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        uv("build", "--wheel", "--out-dir", folder, folder / "clone")
        sources = {"wheel": next(folder.glob("*.whl")), "git": f"git+{(folder / 'clone').as_uri()}", "peer": PEER}
        sizes = {side: install(folder / side, source) for side, source in sources.items()}
        commands = {side: [folder / side / "bin" / "afterwit", "--help"] for side in ("wheel", "git")}
        commands["peer"] = [folder / "peer" / "bin" / "python", "-c", "import ace, os; os._exit(0)"]
        variables = environment(folder, **OFFLINE, HTTP_PROXY=NOWHERE, HTTPS_PROXY=NOWHERE)
        sides = {side: lambda _, command=command: process(command, variables)[0] for side, command in commands.items()}
        times = {side: statistics.median(taken) for side, taken in interleaved(sides, ROUNDS, int).items()}
    print("| Install | MiB | Share | Seconds to start | Share |\n|---|---|---|---|---|")
    for side in sources:
        size, took = sizes[side], times[side]
        print(f"| {side} | {size:.0f} | {size / sizes['peer']:.2f} | {took:.3f} | {took / times['peer']:.3f} |")


if __name__ == "__main__":
    main()
