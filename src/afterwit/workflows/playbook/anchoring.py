"""Tying lessons to the files that they name, where the project's checkout is at hand."""

from dataclasses import replace
from pathlib import Path

from afterwit import identity
from afterwit.core import anchors
from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.core.scope import Scope
from afterwit.store import lessons
from afterwit.workflows.workspace import Workspace


def checkout(scope: Scope) -> Path | None:
    """The work tree that this process is in, if it is this project's. In another, every file would seem gone."""
    try:
        bound = identity.binding(here := Path.cwd())
        own = bound.get("project") or identity.default_project(here)
    except (OSError, InputError):  # a server's working folder may be anything, or gone
        return None
    return identity.checkout_root(here) if (bound.get("org", scope.org), own) == (scope.org, scope.project) else None


def root_of(workspace: Workspace) -> Path | None:
    """None on a server, or a tenant could learn which of its files exist by naming a project after its folder."""
    return None if workspace.shared else checkout(workspace.scope)


def anchored(lesson: Lesson, root: Path | None) -> Lesson:
    if root is None or lesson.kind != "rule" or "files" in lesson.details:
        return lesson
    files = anchors.named(lesson.content, root)
    return replace(lesson, details={**lesson.details, "files": files}) if files else lesson


def listed(workspace: Workspace) -> list[str]:
    with workspace.store.read() as tx:
        live = [lesson for lesson in lessons.marked(tx, "files") if lesson.status == "live"]
    return sorted({name for lesson in live for name in anchors.of(lesson.details)})


def gone(workspace: Workspace) -> list[str]:
    """Found at each look and never stored, since a file that one branch lacks is back on the next."""
    root = root_of(workspace)
    return anchors.gone(listed(workspace), root) if root else []
