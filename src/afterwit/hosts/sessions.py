"""What hooks remember between calls.

A session's file holds ids and no text: its project, its current task, and the lessons in the agent's context.
A task's file holds its redacted events, until the background process has stored them and the user has replied.
"""

import os
import time
import zlib

from afterwit.hosts import logs
from afterwit.hosts.dialects import Event, Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def folder(home: str) -> str:
    return os.path.join(home, "hooks", "sessions")


def mark(content: str) -> int:
    """Tells a lesson that has been reworded from the one in context."""
    return zlib.crc32(content.encode(errors="replace"))


class Session:
    def __init__(self, home: str, host: Host, event: Event) -> None:
        self.home, self.host, self.id, self._agent = home, host, event.session[:150], event.agent
        name = "".join(letter for letter in self.id if letter.isascii() and letter.isalnum())
        self._path = os.path.join(folder(home), f"{host.name}-{name}-{mark(self.id):x}.jsonl")
        self.place: dict[str, str] = {}
        """The checkout's `root`, and its project's `id`, `folder` and SQLite `database`."""
        self.task = self._last = ""
        self.tainted = False
        self.shown: dict[str, int] = {}
        self._early = 0
        """Bytes that were injected before the first prompt, and are counted with it."""
        for line in logs.read(self._path):
            self._apply(line)

    def note(self, **line: "Any") -> None:
        logs.append(self._path, line)
        self._apply(line)

    def taint(self) -> None:
        """A stranger's text is in the agent's context from now on."""
        self.note(tainted=True)
        self.record(tainted=True)

    def note_shown(self, lessons: "list[tuple[str, str]]", text: str) -> None:
        self.note(shown={key: mark(content) for key, content in lessons}, agent=self._agent, size=len(text.encode()))
        self.record(shown=[key for key, _ in lessons], size=len(text.encode()))

    def has(self, key: str, content: str) -> bool:
        return self.shown.get(key) == mark(content)

    def begin(self, key: str, prompt: str) -> None:
        """Close the last task with `prompt` as the reply to it, and open the next."""
        now = time.time_ns()
        if self._last:
            logs.append(self._last, {"reply": prompt}, create=False)
        path = os.path.join(self.place["folder"], "tasks", f"{now}-{os.getpid()}.jsonl")
        first = {"host": self.host.name, "session": self.id, "key": key or str(now), "at": now / 1e9, "prompt": prompt}
        first |= {"follows": bool(self._last), "tainted": self.tainted, "shown": list(self.shown), "size": self._early}
        logs.append(path, first)
        self.note(task=path)

    def record(self, **line: "Any") -> None:
        if self.task:
            logs.append(self.task, line, create=False)

    def _apply(self, line: "dict[str, Any]") -> None:
        self.place = line.get("place", self.place)
        self.task = line.get("task", self.task)
        self._last = self.task or self._last
        self._early = 0 if self._last else self._early + line.get("size", 0)
        self.tainted |= "tainted" in line
        if "forget" in line:
            self.shown = {}
        if line.get("agent") == self._agent:  # a subagent has a context of its own
            self.shown |= line["shown"]
