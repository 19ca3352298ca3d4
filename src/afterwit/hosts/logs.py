"""Files of JSON lines that hooks append to. They run side by side, so each line is one write."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def append(path: str, line: "dict[str, Any]", *, create: bool = True) -> None:
    """Without `create`, a file that has been deleted stays so."""
    if create:
        make_folder(os.path.dirname(path))
    try:
        file = os.open(path, os.O_WRONLY | os.O_APPEND | (os.O_CREAT if create else 0), 0o600)
    except FileNotFoundError:
        return
    try:
        os.write(file, b"\n" + json.dumps(line).encode())  # a line that a full disk cut short spoils no other
    finally:
        os.close(file)


def read(path: str) -> "list[dict[str, Any]]":
    try:
        with open(path, "rb") as file:
            lines = file.read().split(b"\n")
    except FileNotFoundError:
        return []
    found = []
    for line in filter(None, lines):
        try:
            found.append(json.loads(line))
        except ValueError:
            continue
    return found


def make_folder(path: str) -> None:
    """Private at every level, which `os.makedirs` does not see to."""
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def take(path: str) -> "list[dict[str, Any]]":
    """The lines of a file, for the first caller alone."""
    lines = read(path)
    try:
        os.unlink(path)
    except FileNotFoundError:
        return []
    return lines
