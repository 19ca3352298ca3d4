"""Starting the background process, so that it outlives the hook and holds none of the host's pipes."""

import os
import sys
import time

from afterwit.hosts import logs

WAITING = ".waiting"
"""Beside a task's file: lessons found for its prompt, on a host that takes context only with a tool's result."""
_VARIABLES = dict(os.environ)
"""As the host gave them, before the hook took itself offline."""


def folder(home: str) -> str:
    """Holds a ticket for each background process that has not finished."""
    return os.path.join(home, "hooks", "running")


def start(home: str, place: dict[str, str]) -> None:
    import subprocess

    ticket = os.path.join(folder(home), f"{time.time_ns()}-{os.getpid()}")
    logs.append(ticket, {})
    # -P keeps the repository off the import path: its files must not stand in for our modules.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "afterwit.hosts.background", ticket],
        cwd=place["root"],
        env=_VARIABLES | {"AFTERWIT_HOME": home},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
