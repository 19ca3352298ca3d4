"""Reading the tasks that hooks have noted."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from afterwit.coding import transcripts_codex
from afterwit.coding.tasks import MOST_STEPS, Step, Task
from afterwit.coding.transcripts import Lines
from afterwit.core import ids
from afterwit.core.text import tokens_in
from afterwit.hosts import logs
from afterwit.hosts.launching import WAITING

OLD_SECONDS = 4 * 86_400
"""So long after its prompt, a task is taken to be over, and no reply to it is awaited."""


@dataclass(frozen=True, slots=True)
class Noted:
    path: Path
    task: Task | None
    """None if the store has all that there is to know so far."""
    events: int
    closed: bool
    old: bool

    def settle(self) -> None:
        """Call it once the task is stored. Storing it twice does no harm."""
        if self.closed:
            self.path.unlink(missing_ok=True)
            Path(f"{self.path}{WAITING}").unlink(missing_ok=True)
        elif self.task:
            logs.append(str(self.path), {"stored": self.events}, create=False)


def noted(folder: Path) -> list[Noted]:
    """Oldest first."""
    return [_read(path) for path in sorted((folder / "tasks").glob("*.jsonl"))]


def _read(path: Path) -> Noted:
    lines = logs.read(str(path))
    events = [line for line in lines if "stored" not in line]
    said = {name: value for line in lines for name, value in line.items()}
    old = time.time() - int(path.stem.split("-")[0]) / 1e9 > OLD_SECONDS
    closed = "reply" in said or "end" in said or old
    due = "prompt" in said and (closed or "stop" in said) and said.get("stored") != len(events)
    return Noted(path, _task(said, events) if due else None, len(events), closed, old)


def _searched(transcript: str | None) -> bool:
    """Codex's own web search shows in its transcript alone."""
    if not (transcript and Path(transcript).is_file()):
        return False
    return any(task.untrusted for task in transcripts_codex.tasks(Lines(Path(transcript))))


def _task(said: dict[str, Any], events: list[dict[str, Any]]) -> Task:
    steps = [Step(**line["step"] | {"paths": tuple(line["step"]["paths"])}) for line in events if "step" in line]
    return Task(
        **{name: said[name] for name in ("host", "session", "key", "prompt", "follows")},
        at=ids.stamp(said["at"]),
        steps=tuple(steps[-MOST_STEPS:]),
        answer=said.get("answer", ""),
        interrupted=not said.get("stop"),
        reply=said.get("reply"),
        tainted=any(line.get("tainted") for line in events) or _searched(said.get("transcript")),
        retrieval=said.get("retrieval"),
        shown=tuple(dict.fromkeys(key for line in events for key in line.get("shown", ()))),
        denied=tuple(key for line in events for key in line.get("denied", ())),
        tokens=tokens_in(sum(line.get("size", 0) for line in events)),
        hooked=True,
    )
