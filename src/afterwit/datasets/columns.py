"""Which columns hold the input, and which the right answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from afterwit.core.errors import InputError
from afterwit.datasets import names
from afterwit.datasets.cells import is_empty
from afterwit.datasets.table import Table
from afterwit.datasets.wording import listed, quoted


@dataclass(frozen=True, slots=True)
class Columns:
    """Names as the table spells them. `expected` is None for a table without answers."""

    inputs: tuple[str, ...]
    expected: str | None


def find_columns(
    table: Table, *, inputs: Sequence[str] = (), expected: str | None = None, labelled: bool = True
) -> Columns:
    """Take the columns that are named, and find the others by their usual names.

    With `labelled=False`, no column of answers is looked for.
    """
    chosen = list(dict.fromkeys(_named(table, name) for name in ([inputs] if isinstance(inputs, str) else inputs)))
    answer = None if expected is None else _named(table, expected)
    if answer in chosen:
        raise _error(table, f"cannot have {quoted(str(answer))} as both the input and the answer")
    free = [name for name in table.columns if name not in chosen and name != answer]
    chosen = chosen or _usual_inputs(table, free)
    free = [name for name in free if name not in chosen]
    if labelled and answer is None:
        answer = _usual_answer(table, free)
    # In a table of two columns, one role implies the other.
    small = len(_filled(table, table.columns)) <= 2
    others = [name for name in _filled(table, free) if small and name != answer and not names.is_row_number(name)]
    if not chosen:
        chosen = [name for name in others if names.stem(name) not in names.ANSWERS]
        if len(chosen) != 1 or (labelled and answer is None):
            raise _error(table, "has no column with a usual name for the input")
    elif labelled and answer is None:
        if len(others) != 1 or names.stem(others[0]) in names.INPUTS | names.CONTEXTS:
            raise _error(table, "has no column with a usual name for the right answer")
        answer = others[0]
    return Columns(tuple(chosen), answer)


def _named(table: Table, name: str) -> str:
    if name in table.columns:
        return name
    matches = [column for column in table.columns if names.key(column) == names.key(name)]
    if len(matches) != 1:
        raise _error(table, f"has {'several columns like' if matches else 'no column'} {quoted(name)}")
    return matches[0]


def _usual_inputs(table: Table, free: Sequence[str]) -> list[str]:
    found = _among(table, free, names.INPUTS)
    instructed = sorted(map(names.key, found)) == ["input", "instruction"]  # a common pair in tuning data
    if len(found) > 1 and not instructed:
        raise _error(table, f"has several columns that could be the input ({listed(found)})")
    return _filled(table, _among(table, free, names.CONTEXTS) + found) or found[:1]


def _usual_answer(table: Table, free: Sequence[str]) -> str | None:
    found = _among(table, free, names.RIGHT_ANSWERS) or _among(table, free, names.ANSWERS)
    if len(found) > 1:
        raise _error(table, f"has several columns that could be the right answer ({listed(found)})")
    return found[0] if found else None


def _among(table: Table, free: Sequence[str], usual: Collection[str]) -> list[str]:
    found = [name for name in free if names.stem(name) in usual]
    return _filled(table, found) or found[:1]


def _filled(table: Table, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if not all(is_empty(row[name]) for row in table.rows)]


def _error(table: Table, problem: str) -> InputError:
    return InputError(
        f"{table.source} {problem}. Its columns are {listed(table.columns)}. "
        "Name the right ones with --input and --expected."
    )
