"""Lessons by row. One that was read from a snapshot stays as bytes until it is wanted."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from afterwit.core.lessons import Lesson
from afterwit.core.patterns import fields_of

MOST_DECODED = 2_000


@dataclass(frozen=True, slots=True)
class Packed:
    """Lesson `i` is the JSON in `data[ends[i]:ends[i + 1]]`."""

    data: NDArray[np.uint8]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, row: int) -> bytes:
        return self.data[self.ends[row] : self.ends[row + 1]].tobytes()


@dataclass(frozen=True, slots=True)
class Shelf:
    items: Sequence[Lesson | bytes] | Packed = ()
    _decoded: dict[int, Lesson] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Without it, each row of a run would hold its own copy of every rule that it was shown."""

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, row: SupportsIndex) -> Lesson:
        item = self._decoded.get(row := int(row)) or self.items[row]
        if isinstance(item, Lesson):
            return item
        fields = dict(zip(Lesson.__dataclass_fields__, json.loads(item), strict=True))
        fields["episodes"] = tuple(fields["episodes"])
        if len(self._decoded) >= MOST_DECODED:
            self._decoded.clear()
        return self._decoded.setdefault(row, Lesson(**fields))

    def __iter__(self) -> Iterator[Lesson]:
        return (self[row] for row in range(len(self)))

    def rearranged(self, kept: NDArray[Any], added: Sequence[Lesson], order: NDArray[Any]) -> "Shelf":
        everyone = [*(self.items[row] for row in kept.tolist()), *added]
        return Shelf([everyone[row] for row in order.tolist()])

    def packed(self) -> Packed:
        if isinstance(self.items, Packed):
            return self.items
        parts = [
            item if isinstance(item, bytes) else json.dumps(list(fields_of(item).values())).encode()
            for item in self.items
        ]
        return Packed(np.frombuffer(b"".join(parts), np.uint8), np.cumsum([0, *map(len, parts)], dtype=np.int64))
