"""From a path to a table."""

import os
from collections.abc import Sequence
from pathlib import Path

from afterwit.core.errors import InputError
from afterwit.core.json_text import without_fence
from afterwit.datasets import limits
from afterwit.datasets.delimited import read_delimited
from afterwit.datasets.json_rows import read_json
from afterwit.datasets.table import Table
from afterwit.files import decoded, read_bytes

SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (*SEPARATORS, ".json", ".jsonl", ".ndjson", ".xlsx")


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path} is not named as a table. Use one of these formats: {', '.join(SUFFIXES)}.")
    return path.suffix.lower()


def read_table(path: str | os.PathLike[str], *, columns: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Read a CSV, TSV, JSON, JSON Lines or xlsx file.

    `columns` are names that the caller expects, which help to find the header. `sheet` chooses a sheet of
    a workbook, or one of several lists in a JSON object.
    """
    file, source = Path(path), os.fspath(path)
    if file.is_dir():
        raise InputError(f"{source} is a folder. Name a file in it.")
    suffix = suffix_of(file)
    data = read_bytes(file, limits.FILE_BYTES)
    if suffix == ".xlsx":
        from afterwit.datasets.workbook import read_workbook

        return read_workbook(data, source, columns, sheet)
    text = without_fence(decoded(data, source))
    del data
    if suffix not in SEPARATORS:
        return read_json(text, source, columns, sheet)
    if sheet is not None:
        raise InputError(f"{source} holds one table, so leave out --sheet.")
    return read_delimited(text, source, columns, SEPARATORS[suffix])
