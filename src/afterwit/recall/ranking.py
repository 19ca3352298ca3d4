"""The one ranking: relevance decides what may be shown, and feedback reorders it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from afterwit.core.errors import InputError
from afterwit.recall import bandit, graph
from afterwit.recall.index import Index, Match, best
from afterwit.recall.lexicon import Floats, Rows

Intent = Literal["refactor", "routine", "explore", "spec_strict"]

LEARNED_WEIGHT = 1.2
MOST_PROMOTION = 0.15
"""How far below the threshold a lesson may be, and still be shown because it has helped with such queries."""
SHORTLIST = 50
COMPANY_OF = 3


@dataclass(frozen=True, slots=True)
class Stance:
    """What an intent changes. Each weight is in units of relevance."""

    doubt: float = 0.05
    """The bonus for a standard error: the U in UCB."""
    exploration: float = 1.0
    """Multiplies the exploration rate."""
    record: float = 0.0
    """For a lesson's reward over all queries."""
    company: float = 0.0
    """For having been applied together with the best hits."""
    words: float = 0.0
    """For holding the query's exact words."""
    at_risk: bool = True
    """Whether a lesson is shown whose reward is negative, and not merely from being shown."""


STANCES: Mapping[Intent | None, Stance] = {
    None: Stance(),
    "routine": Stance(doubt=0, exploration=0, record=0.1),
    "refactor": Stance(company=0.15),
    "explore": Stance(doubt=0.5, exploration=3),
    "spec_strict": Stance(doubt=0, exploration=0, words=0.25, at_risk=False),
}


@dataclass(frozen=True, slots=True)
class Ranking:
    """Scores by row of the index. `score` is the sum of the four parts."""

    match: Match
    learned: Floats
    bonus: Floats
    intent: Floats
    score: Floats
    order: Rows
    """The best rows that may be shown, best first."""


def stance_for(intent: str | None) -> Stance:
    for name, stance in STANCES.items():
        if name == intent:
            return stance
    raise InputError(f"The task intent must be one of {', '.join(get_args(Intent))}, not {intent!r}.")


def learned(index: Index, match: Match) -> tuple[Floats, Floats]:
    """For each lesson: what feedback on like queries adds to its relevance, and how unsure that is."""
    estimates = bandit.estimate(index.experience, match.vector)
    rows, live = index.rows_of(estimates.lessons)
    correction, doubt = np.zeros(len(index), np.float32), np.ones(len(index), np.float32)
    correction[rows[live]] = LEARNED_WEIGHT * estimates.reward[live]
    doubt[rows[live]] = estimates.doubt[live]
    return correction, doubt


def rank(index: Index, match: Match, rows: Rows, stance: Stance, *, threshold: float, count: int) -> Ranking:
    correction, doubt = learned(index, match)
    relevance = match.relevance
    if threshold:
        rows = rows[(relevance + np.clip(correction, 0, MOST_PROMOTION))[rows] >= threshold]
    bonus = stance.doubt * doubt if len(index.experience.episodes) else np.zeros_like(doubt)
    score = relevance + correction + bonus
    rows = best(score, rows, count + SHORTLIST)
    intent = np.zeros_like(score)
    intent[rows] = stance.words * match.coverage[rows]
    if stance.record or not stance.at_risk:
        credits = [index.credit(row) for row in rows]
        intent[rows] += stance.record * np.tanh(np.array([credit.reward for credit in credits]) / 3)
        if not stance.at_risk:
            rows = rows[np.array([not (credit.at_risk and credit.harmful) for credit in credits], bool)]
    if stance.company:
        for leader in rows[:COMPANY_OF]:
            others, weights = graph.companions(index, np.array([leader]))
            intent[others] = np.maximum(intent[others], stance.company * np.tanh(weights / 2))
    score += intent
    return Ranking(match, correction, bonus, intent, score, best(score, np.sort(rows), len(rows)))
