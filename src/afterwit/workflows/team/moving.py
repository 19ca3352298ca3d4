"""Moving one project, whole, from one store to another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from afterwit import settings
from afterwit.core.errors import InputError
from afterwit.store import copying
from afterwit.workflows.workspace import Workspace


def dump(workspace: Workspace) -> Iterator[bytes]:
    """Lines of JSON, each with its newline, in constant memory."""
    with workspace.write_with_spool():
        pass
    return copying.dump_project(workspace.store)


def load(workspace: Workspace, lines: Iterable[bytes | str]) -> Counter[str]:
    """Into an empty project, all or nothing. Returns the rows of each table.

    The project is locked meanwhile, so pass a file, not a network stream.
    """
    with workspace.store.write() as tx:
        return copying.load_project(tx, lines, _travelling)


def _travelling(kept: Any) -> dict[str, Any]:
    """Models, addresses and budgets are for the project's new host to choose."""
    if not isinstance(kept, dict):
        raise InputError("The dump's settings are not a JSON object. Nothing was changed.")
    return settings.checked({name: value for name, value in kept.items() if name in settings.SHARED})
