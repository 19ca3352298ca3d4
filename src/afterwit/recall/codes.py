"""Names as numbers, so that filters and joins are array operations."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint64]


def code(name: str | None) -> int:
    return int.from_bytes(blake2b((name or "").encode(errors="replace"), digest_size=8).digest())


def codes(names: Iterable[str | None]) -> Codes:
    return np.fromiter(map(code, names), np.uint64)


def places(ordered: Codes, wanted: Codes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted code stands among sorted ones, and whether it is really there."""
    if not len(ordered):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    found = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return found, ordered[found] == wanted
