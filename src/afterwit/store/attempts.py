"""The optimiser's log, and its count of the tests that each live version has faced."""

from collections.abc import Sequence

from afterwit.core import ids
from afterwit.core.attempts import Attempt
from afterwit.store.schema import attempts, proofs
from afterwit.store.scope import Transaction
from afterwit.store.texts import TextReader, TextWriter

_PLAIN_FIELDS = ("iteration", "stage", "kept", "reason", "gain", "rows")


def save(tx: Transaction, slug: str, run: str, log: Sequence[Attempt], *, from_traffic: bool) -> None:
    """A run's log so far. A resumed run writes the same entries again, which changes nothing."""
    texts = TextWriter()
    rows = [
        {name: getattr(attempt, name) for name in _PLAIN_FIELDS}
        | {"text_id": texts.optional(attempt.text), "reasoning_id": texts.optional(attempt.reasoning)}
        | {"run": run, "number": number, "slug": slug, "from_traffic": from_traffic, "created_at": ids.now()}
        for number, attempt in enumerate(log)
    ]
    texts.save(tx)
    tx.insert(attempts, rows, replacing=(*_PLAIN_FIELDS, "text_id", "reasoning_id"))


def of_prompt(tx: Transaction, slug: str, *, before: str | None = None) -> list[Attempt]:
    """Oldest first."""
    query = tx.select(attempts).where(attempts.c.slug == slug).order_by(attempts.c.created_at, attempts.c.number)
    rows = tx.rows(query if before is None else query.where(attempts.c.created_at < before))
    texts = TextReader(tx, (key for row in rows for key in (row.text_id, row.reasoning_id)))
    return [
        Attempt(
            text=texts.text(row.text_id),
            reasoning=texts.text(row.reasoning_id),
            **{name: getattr(row, name) for name in _PLAIN_FIELDS},
        )
        for row in rows
    ]


def claim_proof(tx: Transaction, slug: str, baseline: int, key: str) -> int:
    """Which attempt to beat this version the test named `key` is, counting from 1."""
    query = tx.select(proofs, proofs.c.key, proofs.c.attempt).where(
        proofs.c.slug == slug, proofs.c.baseline == baseline
    )
    earlier: dict[str, int] = {row.key: row.attempt for row in tx.rows(query)}
    attempt = earlier.get(key, len(earlier) + 1)
    tx.insert(proofs, [{"slug": slug, "baseline": baseline, "key": key, "attempt": attempt}])
    return attempt


def forget_traffic(tx: Transaction) -> set[str]:
    """Blank what models wrote after reading recorded traffic. Returns the ids of those texts."""
    rows = tx.rows(tx.select(attempts, attempts.c.text_id, attempts.c.reasoning_id).where(attempts.c.from_traffic))
    tx.update(attempts, attempts.c.from_traffic, text_id=None, reasoning_id=None)
    return {key for row in rows for key in row if key}
