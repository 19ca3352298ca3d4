"""The command line. Commands parse, call `Project`, and print; their modules load only when they are run."""

import os
import sys


def main() -> None:
    from afterwit.cli.app import run

    if "--json" in sys.argv:
        # A child process of a user's tool or agent writes to descriptor 1, so the result gets one of its own.
        sys.stdout = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
    sys.exit(run(sys.argv[1:]))
