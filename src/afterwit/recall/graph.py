"""Lessons that were applied together."""

import numpy as np

from afterwit.recall.codes import Codes
from afterwit.recall.index import Index
from afterwit.recall.lexicon import Rows

MOST_NEIGHBOURS = 50


def companions(index: Index, rows: Rows) -> tuple[Rows, Rows]:
    """The other live lessons that were used in an episode with any of `rows`, and how often; commonest first."""
    used = index.experience.entries[index.experience.entries["used"]]
    ours = np.isin(used["lesson"], index.traits["id"][rows])
    others: Codes = used["lesson"][np.isin(used["episode"], used["episode"][ours]) & ~ours]
    lessons, weights = np.unique(others, return_counts=True)
    found, live = index.rows_of(lessons)
    order = np.lexsort((found[live], -weights[live]))
    return found[live][order], weights[live][order]


def within_two_hops(index: Index, rows: Rows) -> list[int]:
    """Nearer ones first, and none of `rows`."""
    first = companions(index, rows)[0]
    second = companions(index, np.concatenate([rows, first]))[0]
    return [int(row) for row in np.concatenate([first, second])[:MOST_NEIGHBOURS]]
