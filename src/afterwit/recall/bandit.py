"""LinUCB: each lesson is an arm, with a ridge regression from the query to the reward that it earns.

Three choices keep it from doing harm. It predicts a correction to the lesson's relevance, so an untried lesson and
a tried one start level. Its features are fourth-order products of the query's vector (a polynomial kernel, solved
in dual form), so what is learned for one kind of query fades quickly for others. And it is fitted when asked, on
the episodes nearest to the query, so there is no state to go stale when feedback is revised or erased.
"""

from dataclasses import dataclass

import numpy as np

from afterwit.embeddings import Vectors
from afterwit.recall.codes import Codes
from afterwit.recall.experience import Experience
from afterwit.recall.lexicon import Floats
from afterwit.recall.products import pairwise, to_each

NEIGHBOURS = 32
DEGREE = 4
RIDGE = 0.5
MOST_ARMS = 256
USUAL_BACKGROUND = 0.22
MOST_DISCOUNT = 0.85
CAUTIOUS_EPISODES = 50
"""While there are fewer, feedback on queries from one template reaches only those that are very alike."""


@dataclass(frozen=True, slots=True)
class Estimates:
    """For the lessons that were seen near the query. Any other has a reward of 0 and a doubt of 1."""

    lessons: Codes
    reward: Floats
    doubt: Floats
    """The standard error of `reward`."""


def estimate(experience: Experience, query: Vectors) -> Estimates:
    if not len(experience.episodes):
        return Estimates(np.zeros(0, np.uint64), np.zeros(0), np.zeros(0))
    # Among equally near episodes the latest win, so that a change of mind shows.
    nearness = to_each(experience.vectors, query) + np.linspace(0, 1e-3, len(experience.episodes))
    near = np.sort(np.argpartition(-nearness, min(NEIGHBOURS, len(nearness)) - 1)[:NEIGHBOURS])
    entries = experience.entries[np.isin(experience.entries["episode"], near, kind="table")]
    if len(crowd := np.unique(entries["lesson"])) > MOST_ARMS:
        crowd = entries["lesson"][np.argsort(-abs(entries["reward"]), kind="stable")[:MOST_ARMS]]
        entries = entries[np.isin(entries["lesson"], crowd)]
    lessons, arms = np.unique(entries["lesson"], return_inverse=True)
    seen, rewards = np.zeros((2, len(lessons), len(near)), np.float32)
    columns = np.searchsorted(near, entries["episode"])
    seen[arms, columns], rewards[arms, columns] = 1, entries["reward"]

    vectors = experience.vectors[near]
    to_query = seen * _kernel(to_each(vectors, query), experience)
    gram = _kernel(pairwise(vectors), experience) * seen[:, :, None] * seen[:, None, :]
    weights = np.linalg.solve(gram + RIDGE * np.eye(len(near), dtype=np.float32), to_query[..., None])[..., 0]
    doubt = np.sqrt(np.maximum(1 - (weights * to_query).sum(axis=1), 0))
    return Estimates(lessons, (weights * rewards).sum(axis=1), doubt)


def _kernel(cosines: Floats, experience: Experience) -> Floats:
    """What all queries have in common is discounted. If not, one episode would move its lessons for every query."""
    common = min(max((experience.background - USUAL_BACKGROUND) / (1 - USUAL_BACKGROUND), 0), MOST_DISCOUNT)
    degree = DEGREE * (1 + common * CAUTIOUS_EPISODES / len(experience.episodes))
    return np.maximum((cosines - common) / (1 - common), 0) ** degree
