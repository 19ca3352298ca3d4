"""Vectors, kept so that a text is embedded once. They can always be made again."""

from collections.abc import Iterable, Mapping

from afterwit.core.text import digest
from afterwit.store.schema import texts, vectors
from afterwit.store.scope import Transaction


def load(tx: Transaction, embedder: str, bodies: Iterable[str]) -> dict[str, bytes]:
    by_id = {digest(body): body for body in bodies}
    query = tx.select(vectors, vectors.c.text_id, vectors.c.vector)
    rows = tx.rows_among(query.where(vectors.c.embedder == digest(embedder)), vectors.c.text_id, by_id)
    return {by_id[row[0]]: row[1] for row in rows}


def save(tx: Transaction, embedder: str, made: Mapping[str, bytes]) -> None:
    """Only for texts that the store holds, so that a vector never outlives an erased text."""
    by_id = {digest(body): vector for body, vector in made.items()}
    held = tx.rows_among(tx.select(texts, texts.c.id), texts.c.id, by_id)
    name = digest(embedder)
    tx.insert(vectors, ({"embedder": name, "text_id": row[0], "vector": by_id[row[0]]} for row in held))
