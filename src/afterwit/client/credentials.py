"""What `afterwit login` keeps, by server, in a file that only its owner can read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from afterwit.core import ids
from afterwit.core.errors import InputError, first_line
from afterwit.files import write_atomically


@dataclass(frozen=True, slots=True, kw_only=True)
class Login:
    token: str = field(repr=False)
    refresh_token: str | None = field(default=None, repr=False)
    org: str | None = None
    """Where `remote connect` and `projects` work, unless they are told otherwise."""
    allow_http: bool = False


@dataclass(slots=True)
class Credentials:
    device_id: str = field(default_factory=ids.uuid)
    current: str | None = None
    """The server of the last login."""
    servers: dict[str, Login] = field(default_factory=dict)


def path(home: Path) -> Path:
    return home / "credentials.json"


def read(home: Path) -> Credentials:
    try:
        kept = json.loads(path(home).read_bytes())
        return Credentials(**kept | {"servers": {url: Login(**login) for url, login in kept["servers"].items()}})
    except FileNotFoundError:
        return Credentials()
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path(home)} cannot be read: {first_line(error)}. Delete it and log in again.") from error


@contextmanager
def changing(home: Path) -> Iterator[Credentials]:
    """One process at a time: a refresh token that is used twice signs its machine out."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{path(home)}.lock"):
        kept = read(home)
        yield kept
        if not path(home).exists():  # the new file takes its mode from this one, before it holds anything
            path(home).touch(0o600)
            path(home).write_text('{"servers": {}}')
        path(home).chmod(0o600)
        write_atomically(path(home), json.dumps(asdict(kept), indent=2).encode())
