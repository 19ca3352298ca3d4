"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from afterwit.core.errors import InputError
from afterwit.datasets import limits, names
from afterwit.datasets.grid import TOP, Line, find_header, from_grid
from afterwit.datasets.table import Table

_SEPARATORS = ",;\t|"
_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_STEP = 2**18


def read_delimited(text: str, source: str, wanted: Sequence[str], usual_separator: str) -> Table:
    # The module's limit is shared by the process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    if declared := re.match(r'"?sep=([^\w"\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        text, choices = text[declared.end() :], declared[1]
    else:
        choices = usual_separator + _SEPARATORS.replace(usual_separator, "")
    sample = text[: 2 * limits.CELL_CHARACTERS]
    separator = max(choices, key=lambda choice: _fit(sample, choice, wanted))
    _check_size(text, source, separator)
    try:
        table = from_grid(_lines(text, source, separator), source, wanted, separator)
        _check_for_swallowed_rows(table, separator)
    except _QuoteError:
        # Many programs write TSV with no quoting at all, so that a quote there is only a character.
        plain = list(_lines(text, source, separator, quoted=False)) if separator == "\t" else []
        widths = {len(line.cells) for line in plain if line.filled}
        if len(widths) != 1:
            raise
        return from_grid(plain, source, wanted, separator)
    return table


class _QuoteError(InputError):
    def __init__(self, source: str, place: str) -> None:
        super().__init__(
            f"{source}, {place}: a quote opens a cell and does not close it at the cell's end. "
            'Put quotes around the whole cell, and double the ones inside it ("").'
        )


def _fit(sample: str, separator: str, wanted: Sequence[str]) -> tuple[int, bool, float]:
    """How well a separator explains the first rows: by known names in the header, then by even widths."""
    top: list[Line] = []
    with suppress(csv.Error):  # reading in earnest reports it, with its line
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        top.extend(
            islice((line for cells in rows if cells and (line := Line("", cells[: limits.COLUMNS + 1])).filled), TOP)
        )
    if not top:
        return 0, False, 0.0
    header = top[find_header(top, wanted)].cells
    even = Counter(len(line.cells) for line in top)[len(header)] / len(top)
    return names.recognition(header, wanted), len(header) > 1, even


def _check_size(text: str, source: str, separator: str) -> None:
    """Count a file that may be too large before any row is kept. Faults in its quoting are reported later."""
    if max(text.count("\n"), text.count("\r")) <= limits.ROWS and text.count(separator) <= limits.CELLS // 2:
        return
    rows = cells = 0
    with suppress(csv.Error):
        for row in filter(any, csv.reader(_text_lines(text, source, separator), delimiter=separator)):
            rows, cells = rows + 1, cells + len(row) - row.count("")
            if rows > limits.ROWS + 1 or cells > limits.CELLS + limits.COLUMNS:
                limits.check_shape(source, rows=rows, columns=-(-cells // rows))


def _text_lines(text: str, source: str, separator: str) -> Iterator[str]:
    """A part at a time, since a StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        ending = _LINE_END.search(text, start + _STEP)
        end = ending.end() if ending else len(text)
        if end - start <= 2 * _STEP:
            yield from io.StringIO(text[start:end], newline="")
        elif text.count(separator, start, end) > limits.CELL_CHARACTERS + 2 * _STEP:
            raise InputError(
                f"{source} has a row with more than {limits.COLUMNS:,} columns, or cells of over "
                f"{limits.CELL_CHARACTERS:,} characters, which is the limit. Use a part of it."
            )
        else:
            yield from (line[0] for line in _LINE.finditer(text, start, end))
        start = end


def _lines(text: str, source: str, separator: str, *, quoted: bool = True) -> Iterator[Line]:
    reader = csv.reader(
        _text_lines(text, source, separator),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=f'{separator} "' in text,  # or that quote would not open a cell
        strict=True,
    )
    place = "line 1"
    try:
        for cells in reader:
            if len(cells) > limits.SHEET_COLUMNS:
                limits.check_shape(source, rows=1, columns=len(cells))
            if cells:
                if max(map(len, cells)) > limits.CELL_CHARACTERS:
                    raise limits.cell_too_long(source, place)
                yield Line(place, cells)
            place = f"line {reader.line_num + 1}"
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.cell_too_long(source, place) from None
        raise _QuoteError(source, place) from None


def _check_for_swallowed_rows(table: Table, separator: str) -> None:
    """Two stray quotes make valid CSV of the rows between them. Such a cell's lines end as rows do."""
    last = table.columns[-1]
    endings = {str(row[last]).strip() for row in table.rows} - {""}
    for place, row in zip(table.places, table.rows, strict=True):
        for index, value in enumerate(row.values()):
            if not isinstance(value, str) or "\n" not in value or separator not in value:
                continue
            lines = [line.split(separator) for line in value.split("\n")[:-1] if line.strip()]
            if len(lines) and len(lines[0]) == len(table.columns) - index > 1:
                whole = all(len(cells) == len(table.columns) for cells in lines[1:])
                if whole and any(cells[-1].strip() in endings for cells in lines):
                    raise _QuoteError(table.source, place)
