"""One prompt to a coding agent and all that followed it, the same from any host's hooks or transcripts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from afterwit.coding import commands, tools

MOST_STEPS = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    kind: str
    """shell, edit, read, fetch or other."""
    tool: str = ""
    command: str = ""
    """Or the address that was fetched."""
    paths: tuple[str, ...] = ()
    ok: bool | None = None
    """None when the host does not say."""
    output: str = ""
    agent: str = ""
    """The subagent that took it, if one did. Several may work at once."""

    @classmethod
    def of(cls, tool: str, given: object, *, ok: bool | None = None, output: str = "") -> Self:
        """From a host's name for a tool, and its input. What a file or a page held is not kept."""
        kind, command, paths = tools.described(tool, given)
        kept = tools.ends(tools.plain(output), tools.KEPT_LENGTH) if commands.tells(kind, command, ok=ok) else ""
        command = tools.ends(command, tools.KEPT_LENGTH)
        return cls(kind=kind, tool=tool, command=command, paths=tuple(paths), ok=ok, output=kept)

    @property
    def edits(self) -> bool:
        return self.kind == "edit" or (self.kind == "shell" and commands.edits(self.command))

    @property
    def untrusted(self) -> bool:
        return commands.untrusted(self.kind, self.command)


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    host: str
    session: str
    key: str
    """Names it within its session: the host's id for the prompt, if it has one."""
    prompt: str
    at: str
    """When the prompt was sent, as `ids.now` writes it."""
    steps: tuple[Step, ...] = ()
    answer: str = ""
    interrupted: bool = False
    reply: str | None = None
    """The user's next message."""
    follows: bool = False
    """Whether the agent had done something in this session before."""
    tainted: bool = False
    """Whether untrusted text was in the agent's context already."""
    retrieval: str | None = None
    """The search that served it."""
    shown: tuple[str, ...] = ()
    """The lessons that were in the agent's context."""
    tokens: int = 0
    """What the hooks injected for it."""
    denied: tuple[str, ...] = ()
    """For each call that was denied, its guards."""
    hooked: bool = False
    """Whether hooks saw it happen, as against a transcript that tells of it."""

    @property
    def untrusted(self) -> bool:
        """Whether anything that the agent did may have been dictated by a page, or by another outside source."""
        return self.tainted or any(step.untrusted for step in self.steps)


def linked(tasks: Iterable[Task]) -> Iterator[Task]:
    """One session's tasks in order, each with its `reply` and with what the earlier ones left in context."""
    last: Task | None = None
    for task in tasks:
        if last:
            yield replace(last, reply=task.prompt)
            task = replace(task, follows=True, tainted=task.tainted or last.untrusted)
        last = task
    if last:
        yield last
