"""Any payload as data that strict JSON can hold."""

import dataclasses
import datetime
import enum
import math
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

MAX_DEPTH = 64


def jsonable(value: Any, _within: tuple[int, ...] = ()) -> Any:
    """Never raises. What has no JSON form becomes text; an iterator is named, not consumed."""
    if value is None or type(value) in (bool, int):
        return value
    if id(value) in _within or len(_within) >= MAX_DEPTH:
        return "<nested too deeply>"
    try:
        return _convert(value, (*_within, id(value)))
    except Exception:
        return f"<{type(value).__name__}>"


def _convert(value: Any, within: tuple[int, ...]) -> Any:
    match value:
        case enum.Enum():
            return jsonable(value.value, within)
        case str():
            return value.encode(errors="replace").decode()  # No provider accepts a lone surrogate.
        case bytes() | bytearray():
            return value.decode(errors="replace")
        case float():
            return value if math.isfinite(value) else str(value)
        case Mapping():
            return {str(jsonable(key, within)): jsonable(item, within) for key, item in value.items()}
        case Sequence() | Set():
            return [jsonable(item, within) for item in value]
        case _:
            return jsonable(_plain(value), within)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if hasattr(value, "model_dump"):  # pydantic
        return value.model_dump()
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    return f"<{type(value).__name__}>" if isinstance(value, Iterator) else str(value)
