"""From rows to a file in which text stays text."""

import csv
import io
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from afterwit.core.errors import InputError, RunError
from afterwit.core.numbers import parse_number
from afterwit.datasets.cells import spelled
from afterwit.datasets.reading import SEPARATORS, suffix_of
from afterwit.files import write_atomically

_XLSX_CELL_CHARACTERS = 32_767
_FORMULA_START = r"[\s\0]*[-=+@\uff0d\uff1d\uff0b\uff20]"


def check_writable(path: str | os.PathLike[str], rows: Iterable[Mapping[str, object]] = ()) -> None:
    """Fail now if `write_table` would fail on this path, or on `rows` that are already known."""
    file = Path(path)
    suffix = suffix_of(file)
    folder = file.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {file}: the folder {folder} does not exist.")
    if file.is_dir():
        raise InputError(f"Cannot write {file}: it is a folder.")
    if not os.access(folder, os.W_OK | os.X_OK) or (file.exists() and not os.access(file, os.W_OK)):
        raise InputError(f"Cannot write {file}: permission denied.")
    if suffix == ".xlsx":
        from afterwit.datasets.workbook import stored_text

        for number, row in enumerate(rows, 1):
            if any(len(stored_text(value)) > _XLSX_CELL_CHARACTERS for value in row.values()):
                raise InputError(
                    f"Cannot write {file}: row {number} has a text longer than the {_XLSX_CELL_CHARACTERS:,} "
                    "characters that an xlsx cell holds. Write .csv or .jsonl."
                )


def write_table(path: str | os.PathLike[str], columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write the rows' values under `columns`, atomically, in the format that the suffix names."""
    if len(set(columns)) < len(columns):
        raise InputError(f"Cannot write {os.fspath(path)}: two columns have the same name.")
    file = Path(path)
    records = [{name: row.get(name) for name in columns} for row in rows]
    check_writable(file, records)
    try:
        write_atomically(file, _encoded(suffix_of(file), columns, records))
    except OSError as error:
        raise RunError(f"Cannot write {file}: {error.strerror}.") from None


def _encoded(suffix: str, columns: Sequence[str], records: Sequence[Mapping[str, object]]) -> bytes:
    lines: list[Sequence[object]] = [columns, *(list(record.values()) for record in records)]
    if suffix == ".xlsx":
        from afterwit.datasets.workbook import workbook_bytes

        return workbook_bytes(lines)
    if suffix in SEPARATORS:
        text = _delimited(lines, SEPARATORS[suffix])
    else:
        objects = [json.dumps(_finite(record), ensure_ascii=False, default=spelled) for record in records]
        text = "[\n" + ",\n".join(objects) + "\n]\n" if suffix == ".json" else "".join(f"{o}\n" for o in objects)
    return text.encode(errors="backslashreplace")  # half a surrogate pair becomes the JSON escape it came from


def _finite(value: object) -> object:
    """JSON has no NaN or infinity."""
    if isinstance(value, Mapping):
        return {name: _finite(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    return spelled(value) or None if isinstance(value, float) and not math.isfinite(value) else value


def _delimited(lines: Sequence[Sequence[object]], separator: str) -> str:
    cells = [[_inert(spelled(value)) for value in line] for line in lines]
    # A spreadsheet may also split at the separators that we do not use, but not inside quotes.
    risky = any(re.search(r"[,;\t] *[-=+@]", cell) for line in cells for cell in line)
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerows(cells)
    return buffer.getvalue()


def _inert(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula. Numbers need none."""
    if not re.match(_FORMULA_START, text) or text.strip() == "-":
        return text
    return text if parse_number(text.replace(",", "").replace(".", "")) is not None else f"'{text}"
