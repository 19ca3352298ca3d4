"""The live lessons of one playbook version, arranged for search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import digest, estimate_tokens
from afterwit.embeddings import Embedder, Vectors
from afterwit.recall.lexicon import Floats, Lexicon, Rows

WORD_WEIGHT = 0.2
LINE_TOKENS = 2
TRAITS = np.dtype([("id", "u8"), ("rule", "?"), ("pinned", "?"), ("tokens", "i4"), ("section", "u8"), ("domain", "u8")])


def code(name: str | None) -> int:
    """A name as a number, so that filters are array comparisons."""
    return int(digest(name)[:16], 16)


@dataclass(frozen=True, slots=True)
class Match:
    """How near each lesson is to one query."""

    vector: Vectors
    meaning: Floats
    words: Floats
    coverage: Floats
    """The share of the query's words, weighted by rarity, that the lesson has."""

    @property
    def relevance(self) -> Floats:
        return _blend(self.meaning, self.words)


@dataclass(frozen=True, eq=False)
class Index:
    """Immutable. Row `i` of every array belongs to `lessons[i]`."""

    embedder: Embedder
    lessons: Sequence[Lesson] = ()
    vectors: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    traits: NDArray[Any] = field(default_factory=lambda: np.zeros(0, TRAITS))
    lexicon: Lexicon = field(default_factory=Lexicon.empty)

    def __len__(self) -> int:
        return len(self.traits)

    @cached_property
    def rules(self) -> Rows:
        return np.flatnonzero(self.traits["rule"])

    @cached_property
    def examples(self) -> Rows:
        return np.flatnonzero(~self.traits["rule"])

    def get(self, lesson_id: str) -> Lesson | None:
        rows = np.flatnonzero(self.traits["id"] == code(lesson_id))
        return self.lessons[rows[0]] if len(rows) else None

    def row_with_key(self, key: str) -> int | None:
        return self._rows_by_key.get(key)

    def match(self, query: str, vector: Vectors | None = None) -> Match:
        """Pass the query's `vector` if it is at hand."""
        vector = self.embedder.embed([query])[0] if vector is None else vector
        meaning = self.vectors @ vector if len(self) else np.zeros(0)
        return Match(vector, meaning, *self.lexicon.match(query))

    def among(self, rows: Rows) -> Floats:
        """The relevance of a few lessons to each other."""
        vectors = self.vectors[rows]
        return _blend(vectors @ vectors.T, self.lexicon.among([self.lessons[row].content for row in rows]))

    def apply(self, changes: Iterable[Change]) -> "Index":
        return self.revised([lesson for change in changes for lesson in change.after])

    def revised(
        self, lessons: Iterable[Lesson], *, gone: Iterable[str] = (), embedder: Embedder | None = None
    ) -> "Index":
        """With `lessons` in place of their earlier revisions. `embedder` may be one that remembers vectors."""
        latest = {lesson.id: lesson for lesson in lessons}
        touched = np.array([code(key) for key in (*latest, *gone)], np.uint64)
        if not len(touched):
            return self
        live = [lesson for lesson in latest.values() if lesson.status == "live"]
        traits = np.array([_traits(lesson) for lesson in live], TRAITS)
        kept = np.flatnonzero(~np.isin(self.traits["id"], touched))

        # A revised lesson keeps its place, so the prompt before it stays the same for a provider's cache.
        former = {int(self.traits["id"][row]): row for row in np.flatnonzero(np.isin(self.traits["id"], touched))}
        ranks = [former.get(int(key), len(self) + offset) for offset, key in enumerate(traits["id"])]
        order = np.argsort(np.concatenate([kept, np.array(ranks, np.int64)]))
        places = np.argsort(order)
        moved = np.full(len(self), -1)
        moved[kept] = places[: len(kept)]

        texts = [lesson.content for lesson in live]
        parts = [self.vectors[kept]] if len(kept) else []
        parts += [(embedder or self.embedder).embed(texts)] if texts else []
        everyone = [*(self.lessons[row] for row in kept.tolist()), *live]
        return Index(
            self.embedder,
            [everyone[row] for row in order],
            np.concatenate(parts)[order] if parts else self.vectors[:0],
            np.concatenate([self.traits[kept], traits])[order],
            self.lexicon.rearranged(moved, texts, places[len(kept) :], len(order)),
        )

    @cached_property
    def _rows_by_key(self) -> dict[str, int]:
        return {lesson.key: row for row, lesson in enumerate(self.lessons)}


def best(scores: Floats, rows: Rows, count: int) -> Rows:
    """Up to `count` of `rows`, highest score first; ties go to the older lesson."""
    if len(rows) > count > 0:
        among = scores[rows]
        rows = rows[among >= np.partition(among, -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _blend(meaning: Floats, words: Floats) -> Floats:
    return (1 - WORD_WEIGHT) * meaning + WORD_WEIGHT * words


def _traits(lesson: Lesson) -> tuple[int, bool, bool, int, int, int]:
    tokens = estimate_tokens(lesson.content + (lesson.answer or "")) + LINE_TOKENS
    rule = lesson.kind == "rule"
    return code(lesson.id), rule, lesson.pinned, tokens, code(lesson.section), code(lesson.domain)
