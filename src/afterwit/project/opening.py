"""Opening and closing a project."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from afterwit.workflows.workspace import Workspace


class Opened:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        workspace.store  # noqa: B018 - a store that cannot be used should say so now

    @classmethod
    def open(cls, name: str | None = None, *, home: str | PathLike[str] | None = None, **settings: Any) -> Self:
        """Open a project, creating it if need be. With no name, it is that of this git repository or folder.

        `settings` beat the environment and the config file: `org`, `model`, `base_url`, `max_cost` and so on.
        """
        return cls(Workspace(None if home is None else Path(home).absolute(), {"project": name, **settings}))

    @property
    def name(self) -> str:
        return self._workspace.scope.project

    @property
    def org(self) -> str:
        return self._workspace.scope.org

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
