"""Choosing worked examples for an input, and what they say its answer is."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from afterwit.recall.index import Index, best
from afterwit.recall.lexicon import Floats, Rows

VOTERS = 32
SHARPNESS = 2.0
RIDGE = 0.1
MOST_ANSWERS = 4
CONTENDER_SHARE = 0.4


def vote(index: Index, relevance: Floats, rows: Rows) -> dict[str, float]:
    """Each answer's support among the nearest examples, strongest first.

    This is kernel ridge regression fitted on the neighbours alone. Unlike a plain count, it discounts
    examples that repeat each other.
    """
    near = best(relevance, rows, VOTERS)
    kernel = np.exp(SHARPNESS * (index.among(near) - 1)) + RIDGE * np.eye(len(near))
    weights = np.linalg.solve(kernel, np.exp(SHARPNESS * (relevance[near] - 1)))
    support: defaultdict[str, float] = defaultdict(float)
    for row, weight in zip(near, weights, strict=True):
        support[str(index.lessons[row].answer)] += float(weight)
    return dict(sorted(support.items(), key=lambda item: -item[1]))


def contenders(support: Mapping[str, float]) -> list[str]:
    """The leader, and any other answer that comes close."""
    leader, *others = list(support)[:MOST_ANSWERS]
    return [leader, *(answer for answer in others if support[answer] > CONTENDER_SHARE * support[leader])]


def for_answers(index: Index, relevance: Floats, rows: Rows, answers: list[str], count: int) -> list[int]:
    """The nearest example of each answer, and of the first as many as three; the most telling first."""
    by_answer = defaultdict(list)
    for row in best(relevance, rows, VOTERS):
        by_answer[index.lessons[row].answer].append(int(row))
    leader = by_answer[answers[0]][: max(1, min(3, count - len(answers) + 1))]
    return (leader + [by_answer[answer][0] for answer in answers[1:]])[:count]
