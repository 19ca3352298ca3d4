"""Training runs, while they go on and afterwards. Whether one has ended, and how, is its job's to say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func

from afterwit.core import ids
from afterwit.core.errors import NotFoundError
from afterwit.store.schema import jobs
from afterwit.store.schema.charting import trainings
from afterwit.store.scope import Query, Record, Transaction
from afterwit.store.texts import TextReader, TextWriter


@dataclass(frozen=True, slots=True)
class Kept:
    id: str
    status: str
    error: str | None
    created_at: str
    updated_at: str
    figures: Mapping[str, Any]
    words: Mapping[str, Any]
    """All that quotes a user or a model. It is empty in a list, and after an erasure."""


def save(tx: Transaction, job: str, figures: Mapping[str, Any], words: Mapping[str, Any]) -> None:
    """A resumed run comes here again. Only a finished one should give `words`, since earlier ones are not freed."""
    texts, now = TextWriter(), ids.now()
    row = {"job_id": job, "figures": figures, "words_id": texts.json(words), "created_at": now, "updated_at": now}
    texts.save(tx)
    tx.insert(trainings, [row], replacing=("figures", "words_id", "updated_at"))


def listed(tx: Transaction, limit: int, offset: int = 0) -> list[Kept]:
    """Newest first."""
    query = _query(tx).order_by(trainings.c.created_at.desc()).limit(limit).offset(offset)
    return [_kept(row, {}) for row in tx.rows(query)]


def unrecorded(tx: Transaction) -> int:
    """Runs that ended in a store of format 1, which kept only their jobs."""
    kept = tx.select(trainings, trainings.c.job_id).where(trainings.c.job_id == jobs.c.id)
    query = tx.select(jobs, func.count()).where(jobs.c.kind == "train", jobs.c.status != "running", ~kept.exists())
    return int(tx.scalar(query))


def get(tx: Transaction, job: str) -> Kept:
    for row in tx.rows(_query(tx).where(trainings.c.job_id == job)):
        return _kept(row, TextReader(tx, [row.words_id]).json(row.words_id, {}))
    raise NotFoundError(f"This project has no training run '{job}'.")


def forget_words(tx: Transaction) -> set[str]:
    """Test rows are no episodes, so nothing says whose they were. Returns the ids of the texts that were let go."""
    freed = {row[0] for row in tx.rows(tx.select(trainings, trainings.c.words_id)) if row[0]}
    tx.update(trainings, trainings.c.words_id.is_not(None), words_id=None)
    return freed


def _query(tx: Transaction) -> Query:
    def of_job(name: str) -> Any:
        return tx.select(jobs, jobs.c[name]).where(jobs.c.id == trainings.c.job_id).scalar_subquery().label(name)

    return tx.select(trainings, *trainings.c, of_job("status"), of_job("error"))


def _kept(row: Record, words: Mapping[str, Any]) -> Kept:
    return Kept(row.job_id, row.status or "done", row.error, row.created_at, row.updated_at, row.figures, words)
