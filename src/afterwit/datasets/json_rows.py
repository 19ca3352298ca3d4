"""JSON and JSON Lines, which people save under each other's suffix."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from afterwit.core.errors import InputError
from afterwit.core.json_size import check_json_size, has_more_rows
from afterwit.core.json_text import json_values
from afterwit.datasets import limits, names
from afterwit.datasets.grid import Line, from_grid
from afterwit.datasets.table import Table, from_records
from afterwit.datasets.wording import listed, quoted

_WRAPPERS = 4  # how deep the list of rows is looked for


def read_json(text: str, source: str, wanted: Sequence[str], sheet: str | None) -> Table:
    check_json_size(text, source)
    if has_more_rows(text, limits.ROWS):
        limits.check_shape(source, rows=limits.ROWS + 1, columns=1)
    values = json_values(text, source)
    first = list(islice(values, 2))
    if not first:
        raise InputError(f"{source} is empty.")
    place, document = first[0]
    if len(first) > 1:
        if sheet is not None:
            raise InputError(f"{source} holds one table, so leave out --sheet.")
        limits.check_shape(source, rows=text.count("\n{") + 1, columns=1)  # before a million are kept
        return _from_items(chain(first, values), source, wanted)
    items = _unwrap(document, source, wanted, sheet)
    if items is None:
        return _from_items(iter([(place, document)]), source, wanted)
    limits.check_shape(source, rows=len(items) - (not items or isinstance(items[0], list)), columns=1)
    return _from_items(((f"item {number}", item) for number, item in enumerate(items, 1)), source, wanted)


def _from_items(items: Iterator[tuple[str, Any]], source: str, wanted: Sequence[str]) -> Table:
    """Items are objects, or lists below a list of names, or bare texts, which are inputs."""
    present = (item for item in items if item[1] is not None)
    first = list(islice(present, 1))
    rows = chain(first, present)
    if first and isinstance(first[0][1], list):
        return from_grid((_line(source, place, item) for place, item in rows), source, wanted)
    if first and isinstance(first[0][1], str):
        return from_records(((place, {"input": item}) for place, item in rows), source)
    return from_records(rows, source)


def _line(source: str, place: str, item: object) -> Line:
    if not isinstance(item, list):
        raise InputError(f"{source}, {place}: this row is not a list, although the first is.")
    for cell in item:
        limits.check_cell(source, place, cell)
    return Line(place, item)


def _unwrap(document: object, source: str, wanted: Sequence[str], sheet: str | None) -> list[Any] | None:
    """The rows of a document, or None if it is one row itself."""
    found = dict(_tables(document, "", wanted, _WRAPPERS))
    if sheet is not None:
        if sheet not in found:
            others = f"It has {listed(list(found))}." if any(found) else "Leave out --sheet."
            raise InputError(f"{source} has no list of rows named {quoted(sheet)}. {others}")
        return found[sheet]
    scores = {path: _recognition(rows, wanted) for path, rows in found.items()}
    top = max(scores.values(), default=0)
    if isinstance(document, dict) and "" not in found and names.recognition(document, wanted) > max(top, 1):
        return None
    best = [path for path, score in scores.items() if score == top]
    if len(best) > 1:
        raise InputError(f"{source} has several lists of rows: {listed(best)}. Choose one with --sheet.")
    return found[best[0]] if best else None


def _recognition(rows: list[Any], wanted: Sequence[str]) -> int:
    return names.recognition(rows[0], wanted) if rows and isinstance(rows[0], dict | list) else 0


def _tables(value: object, path: str, wanted: Sequence[str], depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list):
        if not path or (value and isinstance(value[0], dict | list)):
            yield path, value
    elif isinstance(value, dict) and value and depth:
        if (rows := _rows_of_object(value, wanted)) is not None:
            yield path, rows
            return
        for name, inner in value.items():
            yield from _tables(inner, f"{path}.{name}" if path else name, wanted, depth - 1)


def _rows_of_object(fields: dict[str, Any], wanted: Sequence[str]) -> list[Any] | None:
    """The layouts in which data-frame libraries save a table as one object."""
    values = list(fields.values())
    header, data = fields.get("columns"), fields.get("data", fields.get("rows"))
    if isinstance(header, list) and isinstance(data, list) and data and isinstance(data[0], list):
        return [header, *data]
    named = names.recognition(fields, wanted)
    if named and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        if values[0] and not all(isinstance(value[0], dict) for value in values):
            return [dict(zip(fields, cells, strict=True)) for cells in zip(*values, strict=True)]
    elif all(isinstance(value, dict) for value in values):
        if named and all(value.keys() == values[0].keys() for value in values):
            return [{name: column[index] for name, column in fields.items()} for index in values[0]]
        if not named and all(names.recognition(value, wanted) for value in values[:2]):
            return values
    return None
