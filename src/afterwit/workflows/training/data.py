"""A file or Python rows, as cases with their secrets taken out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.task import Task
from afterwit.datasets import Columns, Table, find_columns, read_cases, read_table
from afterwit.redaction import Redactor

Data = str | PathLike[str] | Iterable[Mapping[str, Any] | tuple[Any, Any] | Case]
"""A table's path, mappings from column to value, or pairs of input and answer."""
_PAIRS = Columns(("input",), "expected")


@dataclass(frozen=True, slots=True)
class Wanted:
    """How the caller asked for the table to be read."""

    inputs: str | Sequence[str] = ()
    expected: str | None = None
    sheet: str | None = None
    verbatim: bool = False
    """Keep answers as they are spelled, where dates and numbers would be brought to one form."""

    @property
    def input_names(self) -> tuple[str, ...]:
        return (self.inputs,) if isinstance(self.inputs, str) else tuple(self.inputs)


@dataclass(frozen=True, slots=True)
class Rows:
    cases: tuple[Case, ...]
    columns: Columns | None
    """None for pairs, which have no column names."""
    notes: tuple[str, ...]


def open_table(data: Data, wanted: Wanted, task: Task | None, *, labelled: bool) -> tuple[Table, Columns]:
    """Columns that are not named are the task's, if the table has them, or else found by their usual names."""
    if isinstance(data, str | PathLike):
        hints = wanted.input_names + ((wanted.expected,) if wanted.expected else ())
        table = read_table(Path(data), columns=hints or (task.inputs if task else ()), sheet=wanted.sheet)
    else:
        rows = list(data)
        if rows and all(isinstance(row, Case | tuple) for row in rows):
            return Table.of(_pair(row) for row in rows), _PAIRS
        table = Table.of(rows)  # type: ignore[arg-type]
    inputs, expected = wanted.input_names, wanted.expected
    if task and task.inputs:
        if not inputs and _has(table, task.inputs):
            inputs = task.inputs
        if not expected and task.expected and _has(table, (task.expected,)):
            expected = task.expected
    return table, find_columns(table, inputs=inputs, expected=expected, labelled=labelled)


def load_rows(data: Data, wanted: Wanted, task: Task | None, redact: Redactor, *, own_metric: bool) -> Rows:
    """With a metric of the user's own, a table needs no answers."""
    try:
        data = data if isinstance(data, str | PathLike) else list(data)
        table, columns = open_table(data, wanted, task, labelled=True)
    except InputError:
        if not own_metric or wanted.expected:
            raise
        table, columns = open_table(data, wanted, task, labelled=False)
    named = columns is not _PAIRS
    if own_metric and not named and all(row["expected"] is None for row in table.rows):
        columns = Columns(_PAIRS.inputs, None)
    read = read_cases(table, columns, verbatim=wanted.verbatim)
    cases = [Case(redact(case.input), case.expected and redact(case.expected)) for case in read.cases]
    notes = read.notes
    if changed := sum(old != new for old, new in zip(read.cases, cases, strict=True)):
        notes += (f"Secrets were taken out of {changed:,} of the rows of {table.source}.",)
    return Rows(tuple({case.id: case for case in cases}.values()), columns if named else None, notes)


def _pair(row: Any) -> dict[str, Any]:
    pair = (row.input, row.expected) if isinstance(row, Case) else row
    if len(pair) != 2:
        raise InputError(f"A row given as a tuple is (input, answer), and one has {len(pair)} items.")
    return {"input": pair[0], "expected": pair[1]}


def _has(table: Table, names: Sequence[str]) -> bool:
    try:
        find_columns(table, inputs=names, labelled=False)
    except InputError:
        return False
    return True
