"""Made-up transcripts, in the hosts' formats."""

import json
import os
import re
from itertools import count
from pathlib import Path

MISSING = "ModuleNotFoundError: No module named 'rich'"
_ticks = count()


def stamp():
    tick = next(_ticks)
    return f"2026-03-01T{tick // 3_600_000:02}:{tick // 60_000 % 60:02}:{tick // 1000 % 60:02}.{tick % 1000:03}Z"


def user(content, **more):
    at = stamp()
    return {"type": "user", "uuid": f"u-{at}", "timestamp": at, "message": {"role": "user", "content": content}, **more}


def call(tool, given, output="", *, failed=False, **more):
    key = f"toolu-{stamp()}"
    use = {"type": "tool_use", "id": key, "name": tool, "input": given}
    return [
        {"type": "assistant", "timestamp": stamp(), "message": {"content": [use]}, **more},
        user([{"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}], **more),
    ]


def bash(command, output="", *, failed=False):
    return call("Bash", {"command": command}, f"Exit code 1\n{output}" if failed else output, failed=failed)


def mended(prompt="Run the tests"):
    return [user(prompt), *bash("pytest", MISSING, failed=True), *bash("uv sync"), *bash("pytest", "3 passed")]


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        for record in records:
            file.write((record if isinstance(record, bytes) else json.dumps(record).encode()) + b"\n")
    return path


def claude(folder, session, records):
    path = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", re.sub(r"[^A-Za-z0-9]", "-", str(folder)))
    placed = (each if isinstance(each, bytes) else {"cwd": str(folder), **each} for each in records)
    return write(path / f"{session}.jsonl", placed)


def event(kind, **fields):
    return {"timestamp": stamp(), "type": "event_msg", "payload": {"type": kind, **fields}}


def item(kind, **fields):
    return {"timestamp": stamp(), "type": "response_item", "payload": {"type": kind, **fields}}


def codex(folder, session, records, **meta):
    head = {"timestamp": stamp(), "type": "session_meta", "payload": {"id": session, "cwd": str(folder), **meta}}
    return write(Path(os.environ["CODEX_HOME"], f"sessions/2026/03/01/rollout-{session}.jsonl"), [head, *records])
