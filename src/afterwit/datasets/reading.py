"""From a path to a table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from afterwit.core.errors import InputError
from afterwit.datasets import limits
from afterwit.datasets.delimited import read_delimited
from afterwit.datasets.json_rows import read_json
from afterwit.datasets.table import Table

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
    data = _bytes(file)
    if suffix == ".xlsx":
        from afterwit.datasets.workbook import read_workbook

        return read_workbook(data, source, columns, sheet)
    text = _without_fence(_decoded(data, source))
    if suffix not in SEPARATORS:
        return read_json(text, source, columns, sheet)
    if sheet is not None:
        raise InputError(f"{source} holds one table, so leave out --sheet.")
    return read_delimited(text, source, columns, SEPARATORS[suffix])


def _bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= limits.FILE_BYTES:
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)  # a pipe has no size to check beforehand
            if len(data) <= limits.FILE_BYTES:
                return data
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    raise InputError(f"{path} is larger than {limits.FILE_BYTES // 10**6} MB, which is the limit. Use a part of it.")


def _decoded(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{source}, line {line}: this is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None


def _without_fence(text: str) -> str:
    """Drop the Markdown fence around a table that was copied from a chat, keeping the line numbers."""
    if (opening := re.match(r"```\w*(?=[\r\n])", text)) and text.rstrip().endswith("```"):
        return text.rstrip()[opening.end() : -3]
    return text
