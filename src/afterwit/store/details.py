"""Walking the outputs whose details have a given key, without reading their steps."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from afterwit.store.schema import episodes, outputs, texts
from afterwit.store.scope import Transaction

PAGE = 500


class Noted(NamedTuple):
    started_at: str
    session: str | None
    value: Any


def under(tx: Transaction, key: str) -> Iterator[Noted]:
    """For each episode, what its latest output with that key has there."""
    query = (
        tx.select(outputs, outputs.c.episode_id, episodes.c.created_at, episodes.c.session, texts.c.body)
        .join(episodes, tx.on(episodes, episodes.c.id == outputs.c.episode_id))
        .join(texts, tx.on(texts, texts.c.id == outputs.c.details_id))
        .where(texts.c.body.contains(f'"{key}": ', autoescape=True))
        .order_by(outputs.c.episode_id, outputs.c.number.desc())
    )
    last = ""
    while rows := tx.rows(query.where(outputs.c.episode_id > last).limit(PAGE)):
        for row in rows:
            if row.episode_id != last and key in (details := json.loads(row.body)):
                yield Noted(row.created_at, row.session, details[key])
            last = row.episode_id
