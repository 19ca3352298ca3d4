"""Which project the working folder belongs to, and tying it to one by name."""

import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from afterwit import identity
from afterwit.core.errors import InputError
from afterwit.core.scope import Scope
from afterwit.files import write_atomically
from afterwit.store import census
from afterwit.workflows.setup.tuning import HIDDEN, in_force
from afterwit.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class Whereabouts:
    org: str
    project: str
    org_id: str
    project_id: str
    source: str
    """What named the project: default, file, binding, variable or argument."""
    bound: bool
    root: str
    binding: str | None
    home: str
    store: str


@dataclass(frozen=True, slots=True)
class Left:
    """The project that a folder belonged to before, which keeps all that it has."""

    org: str
    project: str
    lessons: int


@dataclass(frozen=True, slots=True)
class Bound:
    scope: Scope
    path: Path
    left: Left | None
    overridden: bool
    """Whether a variable still names another org or project."""


def whereabouts(home: Path | None, arguments: Mapping[str, Any]) -> Whereabouts:
    """It does not open the store."""
    with closing(Workspace(home, arguments)) as workspace:
        scope, bound = workspace.scope, bool(identity.binding(Path.cwd()))
        return Whereabouts(
            org=scope.org,
            project=scope.project,
            org_id=scope.org_id,
            project_id=scope.project_id,
            source=in_force(workspace, arguments, {})["project"].source,
            bound=bound,
            root=str(identity.project_root(Path.cwd())),
            binding=str(identity.binding_path(Path.cwd())) if bound else None,
            home=str(workspace.home),
            store=HIDDEN if isinstance(workspace.database, str) else str(workspace.database),
        )


def bind(home: Path | None, arguments: Mapping[str, Any]) -> Bound:
    """With no name in `arguments` the folder keeps its project. Nothing is ever moved between projects."""
    path = identity.binding_path(Path.cwd())
    if path.is_symlink():  # it came with the repository, and may point at any file of the user's
        raise InputError(f"{path} is a symbolic link, so it was not written. Delete it first.")
    with closing(Workspace(home, {})) as former, closing(Workspace(home, arguments)) as wanted:
        scope, left = wanted.scope, None
        if former.scope != scope:
            with former.store.read() as tx:
                lessons = sum(item.status == "live" for item in census.outlines(tx))
            left = Left(former.scope.org, former.scope.project, lessons)
    write_atomically(path, json.dumps({"org": scope.org, "project": scope.project}, indent=2).encode() + b"\n")
    with closing(Workspace(home, {})) as now:
        return Bound(scope, path, left, overridden=now.scope != scope)
