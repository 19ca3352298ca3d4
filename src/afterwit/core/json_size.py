"""Refusing JSON that would fill the memory, before it is parsed: three bytes, `{},`, become seventy."""

import re
from collections.abc import Iterator

from afterwit.core.errors import InputError

MOST_VALUES = 20_000_000
MOST_CONTAINERS = 4_000_000
_STEP = 2**20
_LEVELS = 20


def check_json_size(text: str, source: str) -> None:
    if text.count(",") <= MOST_VALUES and text.count("{") + text.count("[") <= MOST_CONTAINERS:
        return
    values = containers = 0
    for part in _outside_strings(text):
        values += part.count(",")
        containers += part.count("{") + part.count("[")
        if values > MOST_VALUES or containers > MOST_CONTAINERS:
            raise InputError(
                f"{source} has more than {MOST_VALUES:,} values or {MOST_CONTAINERS:,} objects and lists, "
                "which is the limit. Use a part of it."
            )


def has_more_rows(text: str, most: int) -> bool:
    """Whether a list or object has more than `most` items, besides a first list of names.

    Only brackets and commas are kept, and the innermost brackets go level by level, until its commas stand in a row.
    """
    if text.count(",") < most:
        return False
    marks = "".join(re.sub(r"[^\[\]{},]+", "", part) for part in _outside_strings(text))
    row = "," * (most + ("[[" in marks))
    for _ in range(_LEVELS):
        if row in marks:
            return True
        marks = re.sub(r"[\[{],*+[\]}]", "", marks)
    return False


def _outside_strings(text: str) -> Iterator[str]:
    inside, escape = 0, ""
    for start in range(0, len(text), _STEP):
        part = (escape + text[start : start + _STEP]).replace("\\\\", "").replace('\\"', "")
        escape = "\\" if part.endswith("\\") else ""
        pieces = part.split('"')
        yield "".join(pieces[inside::2])
        inside = (inside + len(pieces) - 1) % 2
