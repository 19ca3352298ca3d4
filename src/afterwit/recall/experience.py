"""What feedback has taught, as arrays: counters, and recent episodes with a reward for each lesson in them."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afterwit.core.credit import Credit
from afterwit.embeddings import Vectors
from afterwit.recall.codes import Codes, code, codes, places
from afterwit.recall.products import pairwise
from afterwit.recall.room import Room

MOST_EPISODES = 20_000
"""Older episodes still count in the counters, but no longer steer the ranking or the graph."""
ENTRY = np.dtype([("episode", "i4"), ("lesson", "u8"), ("reward", "f4"), ("used", "?")])

REWARDS = {"n_hot_pos": 1.0, "n_warm_pos": 0.7, "n_hot_neg": -1.0, "n_warm_neg": -0.2}
"""A failure says less than a success: the task may have been beyond any lesson."""
SHOWN_REWARDS = {"n_cold_pos": 0.1, "n_cold_neg": -0.25}
PASSED_OVER_REWARD = -0.04
BACKGROUND_SAMPLE = 64
SAME_QUERY_FROM = 0.98


@dataclass(frozen=True, slots=True)
class Observation:
    episode: str
    vector: Vectors
    earned: Mapping[str, str]
    """The counter that each lesson gained."""


@dataclass(frozen=True, eq=False)
class Experience:
    """Immutable. `entries` are in the order of their episodes, and `lessons` are sorted."""

    episodes: Codes = field(default_factory=lambda: np.zeros(0, np.uint64))
    vectors: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    entries: NDArray[Any] = field(default_factory=lambda: np.zeros(0, ENTRY))
    lessons: Codes = field(default_factory=lambda: np.zeros(0, np.uint64))
    counters: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, len(astuple(Credit())))))
    room: Room = field(default_factory=Room)

    @cached_property
    def background(self) -> float:
        """The usual cosine of two queries about different lessons. It is high when queries share a template."""
        rows = np.arange(len(self.episodes))[:: -(len(self.episodes) // BACKGROUND_SAMPLE + 1)]
        sample = self.entries[np.isin(self.entries["episode"], rows, kind="table")]
        sample = sample[np.argsort(-abs(sample["reward"]), kind="stable")]
        rows, strongest = np.unique(sample["episode"], return_index=True)
        about, cosines = sample["lesson"][strongest], pairwise(self.vectors[rows])
        unlike = cosines[(about[:, None] != about) & (cosines < SAME_QUERY_FROM)]
        return float(unlike.mean()) if len(unlike) else 0.0

    def credit(self, lesson: int) -> Credit:
        """By the code of the lesson's id."""
        (place,), (found,) = places(self.lessons, np.array([lesson], np.uint64))
        if not found:
            return Credit()
        *counts, helpful, harmful = self.counters[place].tolist()
        return Credit(*map(int, counts), helpful or 0, harmful or 0)  # type: ignore[call-arg]

    def with_credit(self, credit: Mapping[str, Credit]) -> "Experience":
        if not credit:
            return self
        fresh = np.array([[getattr(item, name) for name in Credit.__dataclass_fields__] for item in credit.values()])
        lessons, first = np.unique(np.concatenate([codes(credit), self.lessons]), return_index=True)
        return replace(self, lessons=lessons, counters=np.concatenate([fresh, self.counters])[first])

    def with_observations(self, new: Sequence[Observation]) -> "Experience":
        """Each takes the place of any earlier one of its episode, so revised feedback counts once."""
        if not new:
            return self
        kept = ~np.isin(self.episodes, codes(item.episode for item in new))
        new = [item for item in new if item.earned][-MOST_EPISODES:]
        kept &= np.cumsum(kept) > kept.sum() + len(new) - MOST_EPISODES
        old = self.entries.compress(kept[self.entries["episode"]])
        old["episode"] = (np.cumsum(kept) - 1)[old["episode"]]
        added = [entry for row, item in enumerate(new, int(kept.sum())) for entry in _entries(row, item.earned)]
        skip = len(kept) - int(kept.sum())
        vectors, skip = (self.vectors, skip) if kept[skip:].all() else (self.vectors[kept], 0)
        fresh = np.array([item.vector for item in new]) if new else vectors[:0]
        return replace(
            self,
            episodes=np.concatenate([self.episodes[kept], codes(item.episode for item in new)]),
            vectors=self.room.extended(vectors, fresh, skip=skip),
            entries=np.concatenate([old, np.array(added, ENTRY)]),
        )


def _entries(row: int, earned: Mapping[str, str]) -> list[tuple[int, int, float, bool]]:
    """When some lesson was used, the outcome is its doing, and the rest were merely passed over."""
    signs = {counter[-3:] for counter in earned.values() if counter in REWARDS}
    entries = []
    for lesson, counter in earned.items():
        if counter in REWARDS:
            entries.append((row, code(lesson), REWARDS[counter], True))
        elif signs != {"neg"}:
            entries.append((row, code(lesson), PASSED_OVER_REWARD if signs else SHOWN_REWARDS[counter], False))
    return entries
