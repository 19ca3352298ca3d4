"""Rows under named columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from afterwit.core.errors import InputError
from afterwit.datasets import limits, names
from afterwit.datasets.cells import is_empty


@dataclass(frozen=True, slots=True)
class Table:
    """Every row has every column, with its value as the file had it. `places` says where each row stood."""

    columns: tuple[str, ...]
    rows: tuple[Mapping[str, object], ...]
    places: tuple[str, ...]
    source: str
    notes: tuple[str, ...] = ()  # what the reader passed over
    separator: str | None = None  # semicolons suggest that numbers have a decimal comma

    @classmethod
    def of(cls, records: Iterable[Mapping[str, object]], *, source: str = "the data") -> "Table":
        """A table of Python mappings. A key that a record lacks has the value None."""
        return from_records(((f"row {number}", record) for number, record in enumerate(records, 1)), source)


def from_records(records: Iterable[tuple[str, object]], source: str) -> Table:
    """Keys that differ only in case or spacing are one column, unless a single record has both."""
    column_of: dict[object, str] = {}
    first_spelling: dict[str, str] = {}
    columns: dict[str, None] = {}
    rows: list[dict[str, object]] = []
    places: list[str] = []
    for place, record in records:
        if not isinstance(record, Mapping):
            raise InputError(
                f'{source}, {place}: a row must have named fields, such as {{"input": ..., "expected": ...}}.'
            )
        limits.check_shape(source, rows=len(rows) + 1, columns=max(len(columns), len(record)))
        row: dict[str, object] = {}
        for field, value in record.items():
            limits.check_cell(source, place, value)
            if field not in column_of:
                name = str(field).strip()
                column_of[field] = first_spelling.setdefault(names.key(name), name)
            if column_of[field] in row:
                column_of[field] = names.distinct([*row, str(field).strip()])[-1]
            row[column_of[field]] = value
            columns[column_of[field]] = None
        if not all(map(is_empty, row.values())):
            rows.append(row)
            places.append(place)
    if not rows:
        raise InputError(f"{source} has no rows.")
    limits.check_shape(source, rows=len(rows), columns=len(columns))
    for index, row in enumerate(rows):
        rows[index] = {name: row.get(name) for name in columns}
    return Table(tuple(columns), tuple(rows), tuple(places), source)
