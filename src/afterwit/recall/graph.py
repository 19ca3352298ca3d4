"""Lessons that were applied together."""

from functools import cache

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


def edges(index: Index, least: int, most: int, touched: Codes | None = None) -> tuple[list[tuple[str, str, int]], bool]:
    """Up to `most` pairs of live lessons, each way round, with their weight; heaviest first. Also whether more exist.

    With `touched`, only the pairs that were used together in one of those episodes.
    """
    used = index.experience.entries[index.experience.entries["used"]]
    rows, live = index.rows_of(used["lesson"])
    rows, episodes = rows[live].astype(np.int64), used["episode"][live]
    pairs, within = [rows[:0]], [episodes[:0]]
    for gap in range(1, int(np.bincount(episodes).max(initial=0))):  # an episode's entries stand side by side
        same = np.flatnonzero(episodes[gap:] == episodes[:-gap])
        pairs.append(np.minimum(rows[same], rows[same + gap]) * len(index) + np.maximum(rows[same], rows[same + gap]))
        within.append(episodes[same])
    every = np.concatenate(pairs)
    distinct, weights = np.unique(every, return_counts=True)
    kept = weights >= least
    if touched is not None:
        kept &= np.isin(distinct, every[np.isin(index.experience.episodes, touched)[np.concatenate(within)]])
    order = np.flatnonzero(kept)[np.argsort(-weights[kept], kind="stable")]
    named, found = cache(lambda row: index.lessons[row].id), []
    for place in order[: most // 2]:
        one, other = map(named, divmod(int(distinct[place]), len(index)))
        found += [(one, other, int(weights[place])), (other, one, int(weights[place]))]
    return found, len(order) > most // 2
