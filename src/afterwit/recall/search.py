"""From a query to hits that explain their rank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from afterwit.core.errors import InputError
from afterwit.core.lessons import Lesson
from afterwit.core.patterns import Credited, fields_of
from afterwit.recall.codes import code, codes
from afterwit.recall.context import fitting
from afterwit.recall.index import Index
from afterwit.recall.lexicon import Rows
from afterwit.recall.ranking import Ranking, rank, stance_for

MOST_QUERY_LENGTH = 200_000
EXPLORED_AMONG = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    text: str
    limit: int
    threshold: float
    tokens: int
    section: str | None = None
    domains: Sequence[str] = ()
    blocked_domains: Sequence[str] = ()
    rules_only: bool = False
    intent: str | None = None
    exploration_rate: float | None = None
    """None switches exploring off altogether: no bonus for doubt, and no random slot."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"A query is text, not {type(self.text).__name__}.")
        if not self.text.strip():
            raise InputError("The query is empty.")
        if len(self.text) > MOST_QUERY_LENGTH:
            raise InputError(f"A query may have {MOST_QUERY_LENGTH:,} characters, not {len(self.text):,}.")
        if self.domains and self.blocked_domains:
            raise InputError("Give the domains to allow or the domains to block, not both.")
        stance_for(self.intent)


@dataclass(frozen=True, slots=True)
class Factors:
    """`score` is `relevance + learned + exploration_bonus + intent_boost`."""

    score: float
    relevance: float
    semantic_score: float
    lexical_score: float
    learned: float
    exploration_bonus: float
    intent_boost: float
    explored: bool
    """Whether it was drawn at random, and not shown for its score."""
    probability: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Credited):
    factors: Factors

    @property
    def why(self) -> str:
        factors = self.factors
        parts = [f"meaning {factors.semantic_score:.2f}", f"words {factors.lexical_score:.2f}"]
        shifts = {"feedback": factors.learned, "untried": factors.exploration_bonus, "intent": factors.intent_boost}
        parts += [f"{name} {shift:+.2f}" for name, shift in shifts.items() if abs(shift) >= 0.005]
        return ", ".join([*parts, "drawn to explore"] if factors.explored else parts)

    def to_dict(self) -> dict[str, Any]:
        factors = {name: getattr(self.factors, name) for name in Factors.__dataclass_fields__}
        return Credited.to_dict(self) | {"match_factors": factors | {"ucb_score": self.factors.score, "why": self.why}}


def search(index: Index, query: Query, random: Random) -> list[Hit]:
    if not len(index):
        return []
    stance = stance_for(query.intent)
    if query.exploration_rate is None:
        stance = replace(stance, doubt=0)
    rows = _filtered(index, query)
    ranking = rank(index, index.match(query.text), rows, stance, threshold=query.threshold, count=query.limit)
    shown: list[int] = []
    spare, tokens = [], query.tokens
    for row in ranking.order.tolist():
        size = int(index.traits["tokens"][row])
        if len(shown) < query.limit and size <= tokens:
            shown.append(row)
            tokens -= size
        elif len(shown) == query.limit and size <= tokens + index.traits["tokens"][shown[-1]]:
            spare.append(row)
    hits = [_hit(index, ranking, row, 1.0) for row in shown]

    # The last slot sometimes goes to a runner-up: new lessons get their chance, and the log gets known odds.
    rate, spare = min(1.0, (query.exploration_rate or 0) * stance.exploration), spare[:EXPLORED_AMONG]
    if rate and spare and len(shown) > 1 and not hits[-1].pinned:
        if random.random() < rate:
            hits[-1] = _hit(index, ranking, random.choice(spare), rate / len(spare), explored=True)
        else:
            hits[-1] = _hit(index, ranking, shown[-1], 1 - rate)
    return hits


def pinned_beside(index: Index, query: Query, hits: Sequence[Hit], tokens: int) -> list[Lesson]:
    """The pinned rules that pass the query's filters and are not among `hits`: the oldest, as far as `tokens` go."""
    if not len(rows := index.rules[index.traits["pinned"][index.rules]]):
        return []
    rows, found = np.intersect1d(rows, _filtered(index, query)), {hit.id for hit in hits}
    kept = fitting(index, -np.arange(len(index), dtype=np.float32), rows, tokens)
    return [lesson for lesson in (index.lessons[row] for row in kept) if lesson.id not in found]


def _filtered(index: Index, query: Query) -> Rows:
    allowed = np.ones(len(index), bool)
    if query.rules_only:
        allowed[index.examples] = False
    if query.section:
        allowed &= index.traits["section"] == code(query.section.casefold())
    if named := query.domains or query.blocked_domains:
        allowed &= np.isin(index.traits["domain"], codes(name.casefold() for name in named), invert=not query.domains)
    return np.flatnonzero(allowed)


def _hit(index: Index, ranking: Ranking, row: int, probability: float, *, explored: bool = False) -> Hit:
    match = ranking.match
    parts = (
        ranking.score,
        match.relevance,
        match.meaning,
        match.coverage,
        ranking.learned,
        ranking.bonus,
        ranking.intent,
    )
    score, relevance, meaning, words, learned, bonus, intent = (round(float(part[row]), 4) for part in parts)
    factors = Factors(score, relevance, meaning, words, learned, bonus, intent, explored, probability)
    return Hit(**fields_of(index.lessons[row]), credit=index.credit(row), factors=factors)
