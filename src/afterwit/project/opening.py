"""Opening and closing a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self, cast

from afterwit.client.links import Copied, open_workspace
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Synced:
    sent: int = 0
    waiting: int = 0
    """Writes that are still queued on this machine."""
    refused: int = 0
    """Writes that the server would not take. `afterwit remote status` shows why."""
    problem: str | None = None
    """Why the server could not be reached."""


class Opened:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        workspace.store  # noqa: B018 - a store that cannot be used should say so now

    @classmethod
    def open(cls, name: str | None = None, *, home: str | PathLike[str] | None = None, **settings: Any) -> Self:
        """Open a project, creating it if need be. With no name, it is that of this git repository or folder.

        `settings` beat the environment and the config file: `org`, `model`, `base_url`, `max_cost` and so on.
        A project that is connected to a team server, or opened with `server_url` and `token`, works there.
        """
        return cls.on(open_workspace(None if home is None else Path(home).absolute(), {"project": name, **settings}))

    @classmethod
    def on(cls, workspace: Workspace) -> Self:
        """For a door that has called `open_workspace` itself."""
        if not isinstance(workspace, Copied):
            return cls(workspace)
        from afterwit.project.remote import RemoteProject

        return cast(Self, RemoteProject(workspace))

    @property
    def name(self) -> str:
        return self._workspace.scope.project

    @property
    def org(self) -> str:
        return self._workspace.scope.org

    @property
    def offline(self) -> bool:
        """Whether the project is on a team server that was out of reach when it was last tried."""
        return False

    def sync(self) -> Synced:
        """On a team server: send what waits, and renew this machine's copy. An outage is reported, not raised."""
        return Synced()

    @contextmanager
    def workbench(self) -> Iterator[Workspace]:
        """For a workflow that writes lessons. On a team server, what it writes is published when the block ends."""
        yield self._workspace

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Project({self.name!r}, org={self.org!r})"
