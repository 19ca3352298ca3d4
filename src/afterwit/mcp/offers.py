"""What a tool of this server is, and what it works on."""

import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from afterwit.mcp.pages import Pages

if TYPE_CHECKING:
    from afterwit.project import Project
    from afterwit.workflows.memory.outcomes import Recorded
    from afterwit.workflows.prompts.serving import Heard

Power = Literal["edit", "spend"]
Reply = dict[str, Any]


class Access:
    """One client's way to the project, with the powers that the user granted.

    The project opens on first use, so that the handshake does not wait for it. If it cannot open, each call says
    why and the next tries again: a server that exits leaves the user nothing but "failed to connect".
    """

    def __init__(self, opener: Callable[[], "Project"], powers: Collection[Power] = ()) -> None:
        self.powers = frozenset(powers)
        self.pages = Pages()
        self._opener = opener
        self._project: Project | None = None
        self._lock = threading.Lock()

    @property
    def project(self) -> "Project":
        with self._lock:
            if self._project is None:
                self._project = self._opener()
            return self._project

    def budget(self) -> AbstractContextManager[None]:
        if "spend" not in self.powers:
            return nullcontext()
        from afterwit.workflows.runs import within_daily_budget

        return within_daily_budget()

    def close(self) -> None:
        with self._lock:
            if self._project is not None:
                self._project.close()


@dataclass(frozen=True, slots=True)
class Offer:
    """The function takes the `Access`, then the tool's arguments. Its name and docstring are the tool's."""

    function: Callable[..., Any]
    title: str
    effect: Literal["reads", "adds", "repeats", "changes"]
    """A tool that `adds` writes anew at each call. One that `repeats` writes the same thing only once."""
    needs: Power | None = None
    spends: bool = False
    """Whether it calls a model, given the power to."""


def flags(**given: bool) -> Reply:
    """Only those that are set."""
    return {name: True for name, value in given.items() if value}


def acknowledged(episode: str, heard: "Heard | Recorded") -> Reply:
    return {"episode_id": episode, "duplicate": heard.repeated} | flags(queued=heard.queued)
