"""Episodes waiting to enter the store, a file each, so that no writer waits for another."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from afterwit.core.episodes import Episode, Serving
from afterwit.files import write_atomically


def append(folder: Path, episode: Episode) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / f"{episode.id}.json", json.dumps(asdict(episode)).encode())


def waiting(folder: Path) -> dict[Path, Episode]:
    """Delete each file once its episode is committed. Storing one twice does no harm."""
    found = {}
    for path in folder.glob("*.json"):
        with suppress(FileNotFoundError):
            fields = json.loads(path.read_bytes())
            found[path] = Episode(**fields | {"served": tuple(Serving(**item) for item in fields["served"])})
    return found
