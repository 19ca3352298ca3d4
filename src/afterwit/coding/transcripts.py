"""Reading a transcript as a stream of tasks. The formats are the hosts' own and may change, so little is assumed."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from afterwit.coding import tools
from afterwit.coding.tasks import MOST_STEPS, Step, Task
from afterwit.core import ids

MOST_LINE_BYTES = 8 * 2**20
Record = dict[str, Any]


@dataclass
class Lines:
    """A file's records. One that is broken, or too long to hold, is counted and skipped."""

    path: Path
    skipped: int = 0

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            while line := file.readline(MOST_LINE_BYTES):
                if len(line) == MOST_LINE_BYTES and not line.endswith(b"\n"):
                    while (line := file.readline(2**20)) and not line.endswith(b"\n"):
                        pass
                    self.skipped += 1
                elif (record := parsed(line)) is not None:
                    yield record
                else:
                    self.skipped += bool(line.strip())


@dataclass
class Session:
    """The task under way, which is given up when the next prompt comes."""

    host: str
    name: str
    at: str
    """The time of the latest record."""
    task: Task | None = None
    steps: dict[str, Step] = field(default_factory=dict)
    asides: deque[Task] = field(default_factory=lambda: deque(maxlen=MOST_STEPS))
    tainted: bool = False

    def tick(self, record: Record) -> None:
        self.at = moment(record.get("timestamp")) or self.at

    def begin(self, prompt: str, key: object) -> Iterator[Task]:
        yield from self.end()
        self.task = self._asked(prompt, key)

    def aside(self, prompt: str, key: object) -> None:
        """What the user said while the agent worked. The steps stay with the first prompt, as hooks have them."""
        self.asides.append(self._asked(prompt, key))

    def note(self, **fields: Any) -> None:
        self.task = self.task and replace(self.task, **fields)

    def answer(self, said: str) -> None:
        if said.strip():
            self.note(answer=tools.ends(said, tools.KEPT_LENGTH))

    def call(self, key: object, tool: object, given: object) -> None:
        step = Step.of(text(tool)[:200], given)
        if not tools.detached(given):
            self.steps[text(key) or f"{self.at} {len(self.steps)}"] = replace(step, paths=step.paths[:MOST_STEPS])
        self.tainted |= step.untrusted
        if len(self.steps) > MOST_STEPS:
            del self.steps[next(iter(self.steps))]

    def result(self, key: object, output: str, *, ok: bool | None) -> None:
        if step := self.steps.get(text(key)):
            kept = Step.of(step.tool, step.command, ok=ok, output=output).output
            self.steps[text(key)] = replace(step, ok=ok, output=kept)

    def end(self) -> Iterator[Task]:
        """A command whose result is unknown is left out, since it would read as a check that passed."""
        steps = (step for step in self.steps.values() if step.kind != "shell" or step.ok is not None or step.output)
        if self.task:
            yield replace(self.task, steps=tuple(steps), tainted=self.tainted)
        yield from self.asides
        self.task, self.steps = None, {}
        self.asides.clear()

    def _asked(self, prompt: str, key: object) -> Task:
        prompt = tools.ends(prompt, tools.MOST_TEXT_LENGTH)
        return Task(host=self.host, session=self.name, key=text(key)[:200] or self.at, prompt=prompt, at=self.at)


def opened(host: str, path: Path, name: object = None) -> Session:
    name = text(name) if text(name).strip() and text(name).isprintable() else ascii(path.stem)[1:-1]
    return Session(host, name[:200], ids.stamp(0))


def parsed(data: str | bytes) -> Record | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def fields(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def blocks(value: object) -> list[Record]:
    """A message's content, which is a text or a list of blocks."""
    return [fields(item) for item in value] if isinstance(value, list) else [{"type": "text", "text": value}]


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def words(content: object) -> str:
    return "\n".join(filter(None, (text(block.get("text")) for block in blocks(content))))


def moment(value: object) -> str | None:
    try:
        return ids.stamp(datetime.fromisoformat(text(value)))
    except (ValueError, OverflowError):
        return None
