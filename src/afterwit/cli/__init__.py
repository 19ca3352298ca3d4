"""The command line. Commands parse, call `Project`, and print; their modules load only when they are run."""

import os
import sys

YOUNG_OBJECTS = 50_000
"""Made between two collections. At Python's 700, imports and long listings are searched again and again, in vain."""


def main() -> None:
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from afterwit.hosts import hook

        hook.main(sys.argv[2:])  # click is slow to import, and its exit code for a wrong flag would block the host

    import gc

    gc.set_threshold(YOUNG_OBJECTS)
    from afterwit.cli.app import run

    if "--json" in sys.argv:
        # A child process of a user's tool or agent writes to descriptor 1, so the result gets one of its own.
        sys.stdout = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
    code = run(sys.argv[1:])
    gc.freeze()  # or the interpreter would search every module for garbage on its way out
    sys.exit(code)
