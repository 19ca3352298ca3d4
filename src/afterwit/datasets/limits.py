"""How large a table may be. docs/tables.md states the same figures."""

from afterwit.core.errors import InputError

FILE_BYTES = 200_000_000
UNPACKED_BYTES = 500_000_000
ROWS = 1_000_000
COLUMNS = 1_000
SHEET_COLUMNS = 16_384
"""A spreadsheet may pad a row with empty cells, up to its own width."""
CELLS = 20_000_000
CELL_CHARACTERS = 1_000_000
NESTING = 100


def check_shape(source: str, *, rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has more than {limit:,} {what}, which is the limit. Use a part of it.")


def check_cell(source: str, place: str, value: object) -> None:
    """Refuse a value that is too long or too deep, counting all the text that is nested in it."""
    level, size = [value], 0
    for _ in range(NESTING + 1):
        inner: list[object] = []
        for item in level:
            size += len(item) if isinstance(item, str) else 1
            if isinstance(item, dict):
                inner += [*item, *item.values()]
            elif isinstance(item, list | tuple):
                inner += item
        if size > CELL_CHARACTERS:
            raise cell_too_long(source, place)
        if not inner:
            return
        level = inner
    raise too_deep(source, place)


def cell_too_long(source: str, place: str) -> InputError:
    return InputError(
        f"{source}, {place}: a cell has more than {CELL_CHARACTERS:,} characters, which is the limit. "
        "Shorten it, or look for a quote that is never closed."
    )


def too_deep(source: str, place: str) -> InputError:
    return InputError(f"{source}, {place}: a value is nested more than {NESTING} levels deep, which is the limit.")
