"""From a table to cases, with an account of every row that was set aside."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from afterwit.core.cases import Case
from afterwit.core.errors import InputError
from afterwit.core.numbers import parse_number
from afterwit.core.text import fold
from afterwit.datasets.answers import read_answers
from afterwit.datasets.cells import cell_text
from afterwit.datasets.columns import Columns, find_columns
from afterwit.datasets.table import Table
from afterwit.datasets.wording import counted

_TOTALS = "of totals"
_NO_INPUT = "with no input"
_NO_ANSWER = "with no answer"
_REPEAT = "repeating an earlier one"
_OUTVOTED = "whose input has another answer in most of its rows"
_CONFLICT = "with the same input but conflicting answers"


@dataclass(frozen=True, slots=True)
class Cases:
    """Cases in the table's order, each input once, and a sentence for each kind of thing set aside."""

    cases: tuple[Case, ...]
    notes: tuple[str, ...]


def input_text(row: Mapping[str, object], columns: Columns) -> str:
    """One column's value, or a "name: value" line for each of several that has a value."""
    if len(columns.inputs) == 1:
        return cell_text(row.get(columns.inputs[0]))
    return "\n".join(f"{name}: {text}" for name in columns.inputs if (text := cell_text(row.get(name))))


def read_cases(table: Table, columns: Columns, *, verbatim: bool = False) -> Cases:
    """The table's usable cases. It is an error if there are none.

    `verbatim` keeps each answer as it is written, for tasks in which the spelling is the point.
    """
    # Columns may be remembered from another table, which spelled them differently.
    columns = find_columns(table, inputs=columns.inputs, expected=columns.expected, labelled=False)
    inputs = [input_text(row, columns) for row in table.rows]
    answers: Sequence[str | None] = [None] * len(inputs)
    notes: list[str] = []
    if columns.expected is not None:
        answers, notes = read_answers(table, columns.expected, inputs, verbatim=verbatim)
    aside = {len(inputs) - 1: _TOTALS} if _ends_with_totals(table) else {}
    alike: dict[str, list[int]] = {}
    for index, (text, answer) in enumerate(zip(inputs, answers, strict=True)):
        if not text or answer == "":
            aside.setdefault(index, _NO_ANSWER if text else _NO_INPUT)
        elif index not in aside:
            alike.setdefault(fold(text), []).append(index)
    for indexes in alike.values():
        if len(indexes) > 1:
            aside |= _duplicates(indexes, answers)
    for why in (_TOTALS, _NO_INPUT, _NO_ANSWER, _REPEAT, _OUTVOTED, _CONFLICT):
        if places := [table.places[index] for index in sorted(aside) if aside[index] == why]:
            notes.append(f"Left out {counted(places, 'row', why)}.")
    cases = tuple(Case(text, answers[index]) for index, text in enumerate(inputs) if index not in aside)
    if not cases:
        raise InputError(" ".join([f"{table.source} has no usable rows.", *table.notes, *notes]))
    return Cases(cases, (*table.notes, *notes))


def _duplicates(indexes: Sequence[int], answers: Sequence[str | None]) -> dict[int, str]:
    """Of rows with one input, all go but the first with the answer that more than half of them give."""
    answer, votes = Counter(answers[index] for index in indexes).most_common(1)[0]
    if votes * 2 <= len(indexes):
        return dict.fromkeys(indexes, _CONFLICT)
    kept = next(index for index in indexes if answers[index] == answer)
    return {index: _REPEAT if answers[index] == answer else _OUTVOTED for index in indexes if index != kept}


def _ends_with_totals(table: Table) -> bool:
    """True if the last row is the word "Total" and numbers."""
    cells = [text for value in table.rows[-1].values() if (text := cell_text(value))]
    if len(cells) < 2 or not re.fullmatch(r"(?:grand )?totals?:?", fold(cells[0])):
        return False
    return all(parse_number(cell.replace(",", "").replace(".", "")) is not None for cell in cells[1:])
