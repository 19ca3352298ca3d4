"""A note of each experiment that is under way on a caller's backend, so that a later run can end it after a kill."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from afterwit.core import ids
from afterwit.core.errors import RunError, first_line
from afterwit.core.text import digest
from afterwit.files import replacing
from afterwit.settings import default_home


class Note:
    """Its process holds its lock, so a note that can be locked has been abandoned."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lock = FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)

    def read(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self._path.read_bytes())
        return fields

    def write(self, fields: Mapping[str, Any]) -> None:
        """Prompts are kept as they are, since they must be restored exactly."""
        with replacing(self._path, private=True) as file:
            file.write(json.dumps(fields).encode())

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
        self.lock.release()
        with suppress(OSError):
            Path(self.lock.lock_file).unlink()


@contextmanager
def noting(slug: str, fields: Mapping[str, Any]) -> Iterator[Note]:
    """The note outlives the block only if the process is killed. Any other end has been reported to the caller."""
    note = Note(_folder(slug) / f"{ids.uuid()}.json")
    try:
        default_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        _folder(slug).mkdir(parents=True, exist_ok=True)
        note.lock.acquire()
        note.write(fields)
    except OSError as error:
        raise RunError(
            f"Nothing was deployed, as it cannot be noted: {first_line(error)}. Set AFTERWIT_HOME."
        ) from error
    try:
        yield note
    finally:
        note.remove()


def abandoned(slug: str) -> Iterator[Note]:
    """Each is locked until the next is asked for."""
    for path in sorted(_folder(slug).glob("*.json")):
        with suppress(Timeout), (note := Note(path)).lock:
            if path.exists():
                yield note


def _folder(slug: str) -> Path:
    return default_home() / "research" / digest(slug)
