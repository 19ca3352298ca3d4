"""An index on disk, as arrays that are mapped and not parsed. Deleting it loses nothing.

Lessons and experience are separate files, because feedback changes far more often than the playbook.
"""

import json
import mmap
from collections.abc import Mapping
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afterwit.core.state import State
from afterwit.embeddings import Embedder
from afterwit.files import replacing
from afterwit.recall.experience import ENTRY, Experience
from afterwit.recall.index import TRAITS, Index
from afterwit.recall.lexicon import Lexicon
from afterwit.recall.shelf import Packed, Shelf

LAYOUT = 3
"""Raise it when the arrays, a lesson's fields or the making of terms change."""
ALIGNMENT = 64
_RECORDS = {"traits": TRAITS, "entries": ENTRY}

Arrays = Mapping[str, Any]


def load_lessons(folder: Path, embedder: Embedder, part: str = "lessons") -> tuple[State, Index] | None:
    if not (found := _read(folder / f"{part}.snapshot", embedder)):
        return None
    state, arrays = found
    shelf = Shelf(Packed(arrays["data"], arrays["ends"]))
    lexicon = Lexicon(arrays["codes"], arrays["rows"], arrays["norms"])
    return state, Index(embedder, shelf, arrays["vectors"], arrays["traits"], lexicon)


def load_experience(folder: Path, embedder: Embedder) -> tuple[State, Experience] | None:
    found = _read(folder / "experience.snapshot", embedder)
    return (found[0], Experience(**found[1])) if found else None


def save(folder: Path, part: str, state: State, index: Index) -> None:
    if part == "experience":
        arrays = _arrays(index.experience)
    else:
        arrays = _arrays(index.lessons.packed()) | _arrays(index.lexicon)
        arrays |= {"vectors": index.vectors, "traits": index.traits}
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header = {"layout": LAYOUT, "embedder": index.embedder.name, "state": astuple(state), "arrays": shapes}
    folder.mkdir(parents=True, exist_ok=True)
    blocks = [np.frombuffer(json.dumps(header).encode() + b"\n", np.uint8)]
    blocks += [np.ascontiguousarray(array).reshape(-1).view(np.uint8) for array in arrays.values()]
    with replacing(folder / f"{part}.snapshot") as file:
        for block in blocks:
            file.write(block.data)
            file.write(bytes(-len(block) % ALIGNMENT))
        file.write(_checksum(*blocks))


def is_current(folder: Path, state: State) -> bool:
    """Whether both parts say that they were made at the clocks of `state`. Their contents are not checked."""
    for part, clock in (("lessons", "playbook_clock"), ("experience", "feedback_clock")):
        try:
            with (folder / f"{part}.snapshot").open("rb") as file:
                if getattr(State(*json.loads(file.readline())["state"]), clock) != getattr(state, clock):
                    return False
        except (OSError, ValueError, TypeError, KeyError):
            return False
    return True


def delete(folder: Path) -> None:
    """Also what a killed writer left half written."""
    for path in folder.glob("*.snapshot*"):
        path.unlink(missing_ok=True)


def _arrays(record: Any) -> dict[str, NDArray[Any]]:
    return {item.name: value for item in fields(record) if isinstance(value := getattr(record, item.name), np.ndarray)}


def _checksum(*blocks: NDArray[np.uint8]) -> bytes:
    """A sum of 8-byte words, each block padded with zeros. A CRC would take longer than the search."""
    total = 0
    for block in blocks:
        whole = len(block) // 8 * 8
        total += int(block[:whole].view("<u8").sum()) + int.from_bytes(block[whole:].tobytes(), "little")
    return (total % 2**64).to_bytes(8, "little")


def _read(path: Path, embedder: Embedder) -> tuple[State, Arrays] | None:
    """None for a file that is missing, damaged, or made in another way."""
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline())
            if (header["layout"], header["embedder"]) != (LAYOUT, embedder.name):
                return None
            offset, data = file.tell(), mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if _checksum(np.frombuffer(data, np.uint8)[:-8]) != data[-8:]:
            return None
        arrays = {}
        for name, (kind, shape) in header["arrays"].items():
            offset += -offset % ALIGNMENT
            arrays[name] = np.ndarray(shape, _RECORDS.get(name, kind), data, offset)
            offset += arrays[name].nbytes
        return State(*header["state"]), arrays
    except (OSError, ValueError, TypeError, KeyError):
        return None
