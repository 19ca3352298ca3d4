"""The text that a hook gives the agent: whole lessons, within the host's limit, and none that it has already."""

import os

from afterwit.hosts.dialects import MOST_BYTES
from afterwit.hosts.sessions import Session

# Hosts treat injected orders with suspicion, so each heading states a fact.
PINNED = "Standing rules of this project:"
RELEVANT = "Lessons from earlier work in this project:"
TRIGGERED = "Known in this project about that call or its error:"
FRAME_BYTES = 200
MOST_INSTRUCTION_LENGTH = 200_000

Lessons = list[tuple[str, str]]


class Context:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lessons: Lessons = []
        self._lines: list[str] = []
        self._instructions: str | None = None
        self.room = MOST_BYTES - FRAME_BYTES

    def add(self, heading: str, lessons: Lessons) -> Lessons:
        """Returns those that did not fit."""
        lines, left = [], []
        for key, content in lessons:
            line = "- " + content.replace("\n", "\n  ")
            if self._session.has(key, content) or (key, content) in self._lessons or self._instructed(content):
                continue
            if len(line.encode()) >= self.room:
                left.append((key, content))
                continue
            self.room -= len(line.encode()) + 1
            self._lessons.append((key, content))
            lines.append(line)
        self._lines += [heading, *lines] if lines else []
        return left

    def given(self) -> str:
        """The text, whose lessons now count as being in context."""
        if not self._lines:
            return ""
        from afterwit.core.injection import marked

        text = marked("\n".join(self._lines))
        self._session.note_shown(self._lessons, text)
        return text

    def _instructed(self, content: str) -> bool:
        """Whether the host loads it anyway, from an instruction file."""
        if self._instructions is None:
            root = self._session.place["root"]
            text = " ".join(_words(root, name) for name in self._session.host.instructions)
            self._instructions = text + (_words(root, "AGENTS.md") if "@AGENTS.md" in text else "")
        return " ".join(content.split()) in self._instructions


def _words(root: str, name: str) -> str:
    if not os.path.isfile(path := os.path.join(root, name)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return " ".join(file.read(MOST_INSTRUCTION_LENGTH).split())
