"""Episodes waiting to enter the store, a file each, so that no writer waits for another."""

import json
from dataclasses import asdict
from pathlib import Path

from afterwit.core.episodes import Episode
from afterwit.files import write_atomically


def append(folder: Path, episode: Episode) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    data = json.dumps(asdict(episode)).encode()
    try:
        write_atomically(folder / f"{episode.id}.json", data)
    except FileNotFoundError:  # an erase took the draft for a dead writer's
        write_atomically(folder / f"{episode.id}.json", data)


def waiting(folder: Path) -> dict[Path, Episode]:
    """Delete each file once its episode is committed. Storing one twice does no harm.

    A file that cannot be read is set aside as `.damaged`, so that it holds up no other.
    """
    found = {}
    for path in folder.glob("*.json"):
        try:
            found[path] = Episode.from_dict(json.loads(path.read_bytes()))
        except FileNotFoundError:
            continue
        except (ValueError, TypeError, KeyError, AttributeError):
            path.replace(path.with_suffix(".damaged"))
    return found


def delete_remains(folder: Path) -> None:
    """Damaged files, and the drafts of killed writers. Nobody can tell whose text they hold."""
    for path in (*folder.glob("*.damaged"), *folder.glob("*.tmp")):
        path.unlink(missing_ok=True)
