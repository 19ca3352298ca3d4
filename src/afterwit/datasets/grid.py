"""Finding the table in rows of cells: its header, its columns and its data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from afterwit.core.errors import InputError
from afterwit.datasets import limits, names
from afterwit.datasets.cells import cell_text, is_empty
from afterwit.datasets.table import Table
from afterwit.datasets.wording import counted

TOP = 50  # the header is among this many rows


class Line(NamedTuple):
    place: str
    cells: Sequence[object]

    @property
    def filled(self) -> int:
        return sum(not is_empty(cell) for cell in self.cells)


def find_header(top: Sequence[Line], wanted: Sequence[str]) -> int:
    """The index of the header among the first lines that are not empty."""
    widths = Counter(line.filled for line in top)
    usual_width = max(widths, key=lambda width: (widths[width], width > 1))
    scores = [names.recognition(line.cells, wanted) for line in top]
    # Titles are narrower than the table. A header may be too, by the unnamed column of row numbers.
    first_wide = next(
        index
        for index, line in enumerate(top)
        if line.filled + (line.filled > 1 and is_empty(line.cells[0])) >= usual_width
    )
    if max(scores) > 1:
        return scores.index(max(scores))
    # One usual name proves little further down, where it may be a label such as "question".
    return next((index for index in range(first_wide, -1, -1) if scores[index]), first_wide)


def from_grid(lines: Iterable[Line], source: str, wanted: Sequence[str], separator: str | None = None) -> Table:
    filled = (line for line in lines if not all(map(is_empty, line.cells)))
    top = list(islice(filled, TOP))
    if not top:
        raise InputError(f"{source} is empty.")
    start = find_header(top, wanted)
    header = top[start]
    titles = [" ".join(cell_text(cell).lstrip("\ufeff").split()) for cell in header.cells]
    named = max((index + 1 for index, title in enumerate(titles) if title), default=0)
    used = {index for index, title in enumerate(titles) if title}
    body: list[Line] = []
    repeats: list[str] = []
    for line in chain(top[start + 1 :], filled):
        if separator and len(line.cells) > len(titles) and not all(map(is_empty, line.cells[named:])):
            raise InputError(
                f"{source}, {line.place} has {len(line.cells)} cells, but the header ({header.place}) has "
                f'{len(titles)}. Put "quotes" around text that contains {separator!r}, or name every column.'
            )
        if line.cells == header.cells:
            repeats.append(line.place)
            continue
        used.update(index for index, cell in enumerate(line.cells) if not is_empty(cell))
        body.append(line)
        limits.check_shape(source, rows=len(body), columns=len(used))
    if not body:
        raise InputError(f"{source} has a header ({header.place}) but no rows below it.")
    kept = sorted(used)
    columns = names.distinct("".join(titles[index : index + 1]) or f"column {index + 1}" for index in kept)
    missing = "" if separator else None
    rows = tuple(
        {name: cells[index] if index < len(cells) else missing for name, index in zip(columns, kept, strict=True)}
        for _, cells in body
    )
    skipped = (([line.place for line in top[:start]], "above the header"), (repeats, "repeating the header"))
    notes = tuple(f"Skipped {counted(places, 'row', why)}." for places, why in skipped if places)
    return Table(tuple(columns), rows, tuple(line.place for line in body), source, notes, separator)
