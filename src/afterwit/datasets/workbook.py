"""Reading and writing xlsx. Only this module imports openpyxl, and it is itself imported on use."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import ReadOnlyCell

from afterwit.core.errors import InputError
from afterwit.datasets import limits, names
from afterwit.datasets.archive import check_archive
from afterwit.datasets.cells import is_empty, spelled
from afterwit.datasets.grid import TOP, Line, from_grid
from afterwit.datasets.table import Table
from afterwit.datasets.wording import counted, listed, quoted

_SHEET_ROWS = 1_048_576
_EXACT_INTEGERS = 10**15  # spreadsheets keep 15 digits
# The format spells a character that XML cannot carry as _xHHHH_, which openpyxl leaves to its caller.
_ESCAPED = r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_"
_TO_ESCAPE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"


def read_workbook(data: bytes, source: str, wanted: Sequence[str], sheet: str | None) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_archive(archive, source)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            return _read(data, source, wanted, sheet)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{source} is not a readable xlsx workbook: it may be damaged, locked with a password or in "
            "another format. Save it again as xlsx or as CSV UTF-8."
        ) from error


def _read(data: bytes, source: str, wanted: Sequence[str], sheet: str | None) -> Table:
    blanks: set[tuple[int, int]] = set()
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        chosen = _named(book, source, sheet) if sheet is not None else _likeliest(book, source, wanted)
        table = from_grid(_lines(chosen, source, blanks), source, wanted)
        notes = [f"Read the sheet {quoted(chosen.title)}."] if sheet is None and len(book.worksheets) > 1 else []
    if blanks and (cells := _formulas(data, chosen.title, blanks)):
        notes.append(
            f"Read {counted(cells, 'formula', 'with no saved result')} as empty: "
            "open the workbook in a spreadsheet and save it again."
        )
    return replace(table, notes=(*notes, *table.notes))


def _named(book: Any, source: str, name: str) -> Any:
    titles = [sheet.title for sheet in book.worksheets]
    for title in [name, *titles]:
        if title in titles and names.key(title) == names.key(name):
            return book[title]
    raise InputError(f"{source} has no sheet {quoted(name)}. Its sheets are {listed(titles)}.")


def _likeliest(book: Any, source: str, wanted: Sequence[str]) -> Any:
    scores: dict[str, tuple[int, bool]] = {}
    for sheet in book.worksheets:
        top = list(islice((line for line in _lines(sheet, source, set()) if line.filled), TOP))
        if top and sheet.sheet_state == "visible":
            known = max(names.recognition(line.cells, wanted) for line in top)
            scores[sheet.title] = known, len(top) > 1
    if not scores:
        raise InputError(f"{source} is empty.")
    top_score = max(scores.values())
    best = [title for title, score in scores.items() if score == top_score]
    if len(best) > 1:
        raise InputError(f"{source} has a table on several sheets: {listed(best)}. Choose one with --sheet.")
    return book[best[0]]


def _lines(sheet: Any, source: str, blanks: set[tuple[int, int]]) -> Iterator[Line]:
    """The sheet's rows. `blanks` gains the cells that exist without a value, as uncalculated formulas do."""
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    seen = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        seen += len(cells)
        if number > _SHEET_ROWS or seen > limits.CELLS:
            raise InputError(
                f"{source} spans more than {_SHEET_ROWS:,} rows or {limits.CELLS:,} cells, which is the "
                "limit. Copy the table alone to a new workbook."
            )
        values = [cell.value for cell in cells]
        for index, value in enumerate(values):
            if isinstance(value, str):
                limits.check_cell(source, f"row {number}", value)
                values[index] = re.sub(_ESCAPED, lambda match: chr(int(match[1], 16)), value)
            elif isinstance(value, float):
                values[index] = float(f"{value:.15g}")  # as the spreadsheet shows 0.1 + 0.2
            elif value is None and isinstance(cells[index], ReadOnlyCell) and cells[index].data_type == "n":
                blanks.add((number, index + 1))
        yield Line(f"row {number}", values)


def _formulas(data: bytes, title: str, among: set[tuple[int, int]]) -> list[str]:
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True)) as book:
        sheet: Any = book[title]
        sheet.reset_dimensions()
        cells = (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f")
        return [cell.coordinate for cell in cells if (cell.row, cell.column) in among]


def workbook_bytes(lines: Sequence[Sequence[object]]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    for line in lines:
        sheet.append([_cell(sheet, value) for value in line])
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def stored_text(value: object) -> str:
    text = spelled(value).encode(errors="backslashreplace").decode()
    return re.sub(_TO_ESCAPE, lambda match: f"_x{ord(match[0]):04X}_", text)


def _cell(sheet: Any, value: object) -> object:
    if not isinstance(value, str) and is_empty(value):
        return None
    if _is_native(value):
        return value
    cell = WriteOnlyCell(sheet, stored_text(value))
    if cell.data_type != "s":  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
        cell.data_type = "s"
        cell.quotePrefix = True  # it stays text when someone edits the cell
    return cell


def _is_native(value: object) -> bool:
    if isinstance(value, datetime | time):
        return value.tzinfo is None
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, date | timedelta) or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS)
