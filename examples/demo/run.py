"""Teach a small local model to route help-desk tickets, then ask it about a new one. Needs no key."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
INSTRUCTIONS = "Route the help-desk ticket to the team that handles it."
TICKET = "The radiator next to my desk is stone cold."


def afterwit(home: str, *arguments: str) -> None:
    print(f"\n$ afterwit {shlex.join(arguments)}\n", flush=True)
    # The user's own settings could point the demo at their database, or at a paid model.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AFTERWIT_")}
    environment |= {"AFTERWIT_HOME": home, "AFTERWIT_PROJECT": "demo"}
    command = [sys.executable, "-m", "afterwit", *arguments]
    if code := subprocess.run(command, cwd=Path(__file__).parent, env=environment).returncode:
        sys.exit(code)


def main() -> None:
    with TemporaryDirectory() as home:
        columns = ("--input", "ticket", "--expected", "team")
        task = ("--instructions", INSTRUCTIONS, "--model", MODEL)
        afterwit(home, "train", "train.csv", "--test", "test.csv", *columns, *task)
        afterwit(home, "ask", TICKET)


if __name__ == "__main__":
    main()
