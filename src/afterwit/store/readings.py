"""An experiment's evidence as it stood along the way."""

import math
from collections.abc import Mapping
from typing import Any

from afterwit.store.experiments import Stored
from afterwit.store.schema.charting import readings
from afterwit.store.scope import Transaction

GROWTH = 1.1
"""A reading is kept each time the scores have grown by this much, so a million scores leave about 130."""


def note(tx: Transaction, stored: Stored, now: str) -> None:
    if scores := _scores(stored):
        step = int(math.log(scores, GROWTH))
        tx.insert(
            readings, [{"experiment_id": stored.id, "step": step, "evidence": stored.evidence, "created_at": now}]
        )


def of_experiment(tx: Transaction, experiment: str) -> list[tuple[str, Mapping[str, Any]]]:
    """The time and the evidence of each, oldest first."""
    query = tx.select(readings, readings.c.created_at, readings.c.evidence).order_by(readings.c.step)
    return [(row[0], row[1]) for row in tx.rows(query.where(readings.c.experiment_id == experiment))]


def _scores(stored: Stored) -> int:
    if not stored.evidence:
        return 0
    if stored.plan["shadow"]:
        return int(stored.evidence["pairs"])
    return sum(stored.evidence["tests"][stored.plan["metric"]["name"]]["counts"])
