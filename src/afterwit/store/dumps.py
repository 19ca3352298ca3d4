"""Tables as lines of JSON, the same from SQLite and PostgreSQL: a heading, batches of rows, and a count."""

import json
import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import JSON, Column, Table

from afterwit.core.errors import InputError, first_line
from afterwit.core.state import FORMAT

BATCH_BYTES = 256_000
_ENCODER = json.JSONEncoder(default=lambda blob: b64encode(blob).decode())
Row = dict[str, Any]
Batch = tuple[Table, list[Row]]


def encoded(holds: str, tables: Iterable[tuple[Table, Iterable[Mapping[str, Any]]]]) -> Iterator[bytes]:
    """Each line ends with a newline, and passes `BATCH_BYTES` by one row at most."""
    yield _line({"afterwit": holds, "format": FORMAT})
    total = 0
    for table, rows in tables:
        for batch in _batches(rows):
            total += len(batch)
            yield f'{{"table": "{table.name}", "rows": [{", ".join(batch)}]}}\n'.encode()
    yield _line({"total": total})


def decoded(holds: str, lines: Iterable[bytes | str], tables: Iterable[Table]) -> Iterator[Batch]:
    """Raises at the end if lines are missing, so write the batches in one transaction."""
    known, total, rest = {table.name: table for table in tables}, 0, iter(lines)
    try:
        heading = json.loads(next(rest, "{}"))
        if heading.get("afterwit") != holds:
            raise ValueError("it has another heading")
        if heading["format"] > FORMAT:
            raise InputError(f"This {holds} was written by a newer Afterwit. Upgrade to read it.")
        for line in map(json.loads, rest):
            if "total" in line:
                if line["total"] != total or next(rest, None):
                    raise ValueError("its rows do not add up")
                return
            if (table := known.get(line["table"])) is None:
                raise ValueError(f"it cannot hold the table {line['table']}")
            total += len(line["rows"])
            yield table, list(_rows(table, line["rows"]))
        raise ValueError("it is cut short")
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"This is not a whole Afterwit {holds}: {first_line(error)}. Nothing was changed.") from error


def _line(value: object) -> bytes:
    return f"{json.dumps(value)}\n".encode()


def _batches(rows: Iterable[Mapping[str, Any]]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for row in rows:
        batch.append(text := _ENCODER.encode(dict(row)))
        if (size := size + len(text)) >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _rows(table: Table, given: Iterable[Row]) -> Iterator[Row]:
    """A column that an older format lacks is empty."""
    readers = {column.name: _reader(column) for column in table.c}
    for row in given:
        if unknown := row.keys() - readers.keys():
            raise ValueError(f"{table.name} has no column {min(unknown)}")
        yield {name: read(row.get(name)) for name, read in readers.items()}


def _reader(column: Column[Any]) -> Callable[[Any], Any]:
    """SQLite would store a value of any type or size."""
    nullable, longest = column.nullable, getattr(column.type, "length", None) or math.inf
    kind = None if isinstance(column.type, JSON) else column.type.python_type

    def read(value: Any) -> Any:
        if nullable if value is None else kind is None:
            return value
        if kind is bytes:
            return b64decode(value, validate=True)
        if type(value) is kind or (kind is float and type(value) is int):
            if kind is str:
                value.encode()
            if (kind is not int or abs(value) < 2**63) and (kind is not str or len(value) <= longest):
                return value
        raise ValueError(f"{column} holds a value that does not fit")

    return read
