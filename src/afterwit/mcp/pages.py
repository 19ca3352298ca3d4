"""Replies in pages, each of which is whole JSON and small enough for any host."""

import json
import secrets
import threading
from collections.abc import Iterator
from typing import Any

from afterwit.core.errors import NotFoundError
from afterwit.kernel.jsonable import jsonable

MOST_BYTES = 7_500
"""Of a page as it is sent. Replies over about 8 KB have broken Cursor."""
KEPT_REPLIES = 16
_CURSOR_BYTES = 60
_LEAST_ROOM = 500


class Pages:
    """The later pages are kept, so reading on repeats no side effect and sees no later change."""

    def __init__(self) -> None:
        self._kept: dict[str, list[str]] = {}
        self._lock = threading.Lock()

    def first(self, reply: dict[str, Any]) -> str:
        parts = list(_split(jsonable(reply), MOST_BYTES - _CURSOR_BYTES))
        name = secrets.token_hex(4)
        texts = [_text(part | {"next_cursor": f"{name}-{number}"}) for number, part in enumerate(parts[:-1], 1)]
        texts.append(_text(parts[-1]))
        if len(texts) > 1:
            with self._lock:
                self._kept[name] = texts
                if len(self._kept) > KEPT_REPLIES:
                    del self._kept[next(iter(self._kept))]
        return texts[0]

    def at(self, cursor: str) -> str:
        name, _, number = cursor.partition("-")
        try:
            return self._kept[name][int(number)]
        except (LookupError, ValueError):
            raise NotFoundError("This cursor is unknown, or too old. Call the tool that gave it again.") from None


def fits(text: str) -> bool:
    return _sent(text) <= MOST_BYTES


def _split(reply: dict[str, Any], room: int) -> Iterator[dict[str, Any]]:
    """The largest field is spread over the pages, and each page repeats the others."""
    sizes = {name: _size({name: value}) for name, value in reply.items()}
    if sum(sizes.values()) <= room:
        yield reply
        return
    name = max(sizes, key=sizes.__getitem__)
    value, left = reply[name], room - _size(reply | {name: [], "continued": True})
    if isinstance(value, str) and (left >= _LEAST_ROOM or list(reply) == ["json"]):
        *earlier, last = _slices(value, left)
        yield from (reply | {name: text, "continued": True} for text in earlier)
        yield reply | {name: last}
    elif left >= _LEAST_ROOM and isinstance(value, list) and all(isinstance(item, dict) for item in value):
        yield from (reply | {name: items} for items in _batches(value, left))
    else:
        yield from _split({"json": _text(reply)}, room)


def _batches(items: list[dict[str, Any]], room: int) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    used = 0
    for item in items:
        for part in [item] if _size(item) <= room else _split(item, room):
            size = _size(part)
            if batch and used + size > room:
                yield batch
                batch, used = [], 0
            batch.append(part)
            used += size
    yield batch


def _slices(text: str, room: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        part = text[start : start + room]
        while (size := _size(part)) > room:
            part = part[: len(part) * room // size]
        yield part
        start += len(part)


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _sent(text: str) -> int:
    return len(_text(text).encode())


def _size(value: object) -> int:
    """A page is JSON inside a JSON string, so its quotes are escaped twice."""
    return _sent(_text(value))
