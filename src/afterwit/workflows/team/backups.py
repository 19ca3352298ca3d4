"""The whole store in one file, which either kind of database can be filled from."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from afterwit import files
from afterwit.core.errors import InputError, first_line
from afterwit.store import copying, turns
from afterwit.workflows.tenants import Tenants


def backup(tenants: Tenants, path: Path) -> None:
    """Only its owner may read the file: it holds users' text, and the secrets of webhooks."""
    if path.exists():
        raise InputError(f"{path} exists already. Name a new file.")
    with tenants.database.read() as connection:
        scopes = [scope for scope, _ in turns.roster(connection)]
    if not scopes:
        raise InputError(f"The store at {tenants.database.name} is empty. Check AFTERWIT_HOME and database_url.")
    for scope in scopes:
        if any((tenants.home / "projects" / scope.project_id / "spool").glob("*")):
            with tenants.workspace(scope).write_with_spool():
                pass
    with files.replacing(path, private=True) as file, gzip.GzipFile("", "wb", 3, file) as packed:
        packed.writelines(copying.dump_store(tenants.database))


def restore(tenants: Tenants, path: Path) -> Counter[str]:
    """Into an empty store, all or nothing. Returns the rows of each table."""
    with gzip.open(path) as packed:
        return copying.load_store(tenants.database, _lines(packed, path))


def _lines(packed: gzip.GzipFile, path: Path) -> Iterator[bytes]:
    try:
        yield from packed
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole backup: {first_line(error)}. Nothing was changed.") from error
