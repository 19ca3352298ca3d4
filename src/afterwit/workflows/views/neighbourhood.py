"""One lesson and its neighbours: those that were used with it, and those that say something like it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from afterwit.core.errors import NotFoundError
from afterwit.core.patterns import Credited, fields_of
from afterwit.recall import Index, graph
from afterwit.recall.codes import codes
from afterwit.recall.index import best
from afterwit.recall.products import pairwise, to_each
from afterwit.workflows.workspace import Workspace

MOST_NEIGHBOURS = 10
MOST_COMPANIONS = 6
ALIKE_FROM = 0.2
TIED_FROM = 0.6
"""Between two neighbours. Weaker ties would fill the picture."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    lesson: Credited
    together: int
    """Recent episodes in which both were used."""
    likeness: float


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    centre: Credited
    neighbours: list[Neighbour]
    ties: list[tuple[int, int]]
    """The places of neighbours that are like each other."""


def around(workspace: Workspace, lesson: str) -> Neighbourhood:
    index = workspace.playbook(workspace.settings())[1]
    rows, there = index.rows_of(codes([lesson]))
    if not there[0]:
        raise NotFoundError(f"The graph holds live lessons, and '{lesson}' is not one.")
    centre = int(rows[0])
    together = dict(zip(*(part.tolist() for part in graph.companions(index, rows)), strict=True))
    likeness = to_each(index.vectors, index.vectors[centre])
    alike = best(likeness, np.flatnonzero(likeness >= ALIKE_FROM), MOST_NEIGHBOURS + 1).tolist()
    chosen = [row for row in dict.fromkeys([*list(together)[:MOST_COMPANIONS], *alike, *together]) if row != centre]
    chosen = chosen[:MOST_NEIGHBOURS]
    among = pairwise(index.vectors[chosen])
    return Neighbourhood(
        _credited(index, centre),
        [Neighbour(_credited(index, row), together.get(row, 0), float(likeness[row])) for row in chosen],
        [pair for pair in combinations(range(len(chosen)), 2) if among[pair] >= TIED_FROM],
    )


def _credited(index: Index, row: int) -> Credited:
    return Credited(**fields_of(index.lessons[row]), credit=index.credit(row))
