"""Text is stored once, under its hash. Other tables point at it, so erasing it reaches every version."""

import json
from collections.abc import Iterable
from typing import Any

from afterwit.core.text import digest
from afterwit.store.schema import texts
from afterwit.store.scope import Transaction


class TextWriter:
    """Hands out ids while rows are built, then stores all the texts in one statement."""

    def __init__(self) -> None:
        self._bodies: dict[str, str] = {}

    def id(self, body: str) -> str:
        key = digest(body)
        self._bodies[key] = body
        return key

    def optional(self, body: str | None) -> str | None:
        return self.id(body) if body else None

    def json(self, value: Any) -> str | None:
        return self.id(json.dumps(value, ensure_ascii=False)) if value else None

    def save(self, tx: Transaction) -> None:
        tx.insert(texts, ({"id": key, "body": body} for key, body in self._bodies.items()))


class TextReader:
    """Fetches the texts that some rows point at, all at once."""

    def __init__(self, tx: Transaction, keys: Iterable[str | None]) -> None:
        query = tx.select(texts, texts.c.id, texts.c.body)
        self._bodies: dict[str | None, str] = {
            row[0]: row[1] for row in tx.rows_among(query, texts.c.id, filter(None, keys))
        }

    def text(self, key: str | None) -> str:
        return self._bodies.get(key, "")

    def json(self, key: str | None, empty: Any) -> Any:
        return json.loads(self._bodies[key]) if key in self._bodies else empty
