"""Sending a local project to a server, whole."""

import hashlib
import tempfile
from collections.abc import Mapping

from afterwit.core.errors import InputError
from afterwit.project.remote.line import Line
from afterwit.workflows.team import moving
from afterwit.workflows.team.pushing import MOST_PARTS
from afterwit.workflows.workspace import Workspace

PART_CHARACTERS = 2 * 2**20
"""A dump is ASCII, and at most doubles inside a JSON text."""


def push(local: Workspace, line: Line) -> Mapping[str, int]:
    """Returns the rows of each table, and none if the server has had this very dump. The local project stays."""
    with tempfile.TemporaryFile(dir=line.link.folder) as file:
        file.writelines(moving.dump(local))
        if file.tell() > MOST_PARTS * PART_CHARACTERS:
            raise InputError(f"A push may hold {MOST_PARTS * PART_CHARACTERS >> 20:,} MiB. Use `afterwit prune` first.")
        file.seek(0)
        dump = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        if line.call("has_push", {"dump": dump}):
            return {}
        file.seek(0)
        parts = 0
        while text := file.read(PART_CHARACTERS).decode():
            line.call("stage_push", {"dump": dump, "number": parts, "text": text})
            parts += 1
    rows: Mapping[str, int] = line.call("finish_push", {"dump": dump, "parts": parts})
    return rows
