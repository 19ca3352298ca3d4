"""The command line. Commands parse, call `Project`, and print; their modules load only when they are run."""

import sys


def main() -> None:
    from afterwit.cli.app import run

    sys.exit(run(sys.argv[1:]))
