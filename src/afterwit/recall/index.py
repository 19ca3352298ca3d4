"""The live lessons of one playbook version, arranged for search."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afterwit.core.credit import Credit
from afterwit.core.lessons import Change, Lesson
from afterwit.core.text import estimate_tokens
from afterwit.core.words import lone_character
from afterwit.embeddings import Embedder, Vectors
from afterwit.recall.codes import Codes, code, codes, places
from afterwit.recall.experience import Experience
from afterwit.recall.lexicon import Floats, Lexicon, Rows
from afterwit.recall.products import pairwise, to_each
from afterwit.recall.room import Room
from afterwit.recall.shelf import Shelf

WORD_WEIGHT = 0.2
SHARED_WORDS = 0.1
WHOLE_QUERY = 0.5
LINE_TOKENS = 2
TRAITS = np.dtype(
    [("id", "u8"), ("rule", "?"), ("pinned", "?"), ("tokens", "i4"), ("section", "u8"), ("domain", "u8"), ("key", "u8")]
)


@dataclass(frozen=True)
class Match:
    """How near each lesson is to one query."""

    vector: Vectors
    meaning: Floats
    words: Floats
    coverage: Floats
    """The share of the query's words, weighted by rarity, that the lesson has."""

    @cached_property
    def relevance(self) -> Floats:
        """On the scale of a cosine. Shared words can only raise it, so either kind of match is enough alone."""
        return self.meaning + (1 - self.meaning) * (SHARED_WORDS * self.words + WHOLE_QUERY * self.coverage**2)

    @property
    def likeness(self) -> Floats:
        """Symmetric, as a vote among examples needs."""
        return _blend(self.meaning, self.words)


@dataclass(frozen=True, eq=False)
class Index:
    """Immutable. Row `i` of every array belongs to `lessons[i]`."""

    embedder: Embedder
    lessons: Shelf = field(default_factory=Shelf)
    vectors: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    traits: NDArray[Any] = field(default_factory=lambda: np.zeros(0, TRAITS))
    lexicon: Lexicon = field(default_factory=Lexicon.empty)
    experience: Experience = field(default_factory=Experience)
    room: Room = field(default_factory=Room)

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

    def rows_of(self, lessons: Codes) -> tuple[Rows, NDArray[np.bool_]]:
        """The row of each lesson, by the code of its id, and whether it is here at all."""
        if not len(self) or not len(lessons):
            return np.zeros(len(lessons), np.intp), np.zeros(len(lessons), bool)
        order, ordered = self._by_id
        found, there = places(ordered, lessons)
        return order[found], there

    def credit(self, row: int) -> Credit:
        return self.experience.credit(int(self.traits["id"][row]))

    def row_with_key(self, key: str) -> int | None:
        rows = np.flatnonzero(self.traits["key"] == code(key))
        return int(rows[-1]) if len(rows) else None

    def match(self, query: str, vector: Vectors | None = None) -> Match:
        """Pass the query's `vector` if it is at hand."""
        vector = self.embedder.embed([query])[0] if vector is None else vector
        meaning = to_each(self.vectors, vector) if len(self) else np.zeros(0)
        words, coverage = self.lexicon.match(query)
        if character := lone_character(query):  # too rare a query to earn a place in the index
            coverage = np.array([character in self.lessons[row].content for row in range(len(self))], float)
        return Match(vector, meaning, words, coverage)

    def among(self, rows: Rows) -> Floats:
        """The likeness of a few lessons to each other."""
        vectors = self.vectors[rows]
        return _blend(pairwise(vectors), self.lexicon.among([self.lessons[row].content for row in rows]))

    def with_experience(self, experience: Experience) -> "Index":
        """Unlike `replace`, this keeps what has been worked out about the lessons."""
        index = copy(self)
        object.__setattr__(index, "experience", experience)
        return index

    def apply(self, changes: Iterable[Change]) -> "Index":
        return self.revised([lesson for change in changes for lesson in change.after])

    def revised(
        self, lessons: Iterable[Lesson], *, gone: Iterable[str] = (), embedder: Embedder | None = None
    ) -> "Index":
        """With `lessons` in place of their earlier revisions. `embedder` may be one that remembers vectors."""
        latest = {lesson.id: lesson for lesson in lessons}
        touched = codes([*latest, *gone])
        if not len(touched):
            return self
        live = [lesson for lesson in latest.values() if lesson.status == "live"]
        traits = np.array([_traits(lesson) for lesson in live], TRAITS)
        kept = np.flatnonzero(~np.isin(self.traits["id"], touched))

        # A revised lesson keeps its place, so the prompt before it stays the same for a provider's cache.
        former = {int(self.traits["id"][row]): row for row in np.flatnonzero(np.isin(self.traits["id"], touched))}
        ranks = [former.get(int(key), len(self) + offset) for offset, key in enumerate(traits["id"])]
        order = np.argsort(np.concatenate([kept, np.array(ranks, np.int64)]))
        ranked = np.argsort(order)
        moved = np.full(len(self), -1)
        moved[kept] = ranked[: len(kept)]

        texts = [lesson.content for lesson in live]
        added = (embedder or self.embedder).embed(texts) if texts else self.vectors[:0]
        if former:
            vectors = self.vectors.take(np.concatenate([kept, np.zeros(len(live), np.intp)])[order], axis=0)
            vectors[ranked[len(kept) :]] = added
        else:
            vectors = self.room.extended(self.vectors, added)
        return Index(
            self.embedder,
            self.lessons.rearranged(kept, live, order),
            vectors,
            np.concatenate([self.traits[kept], traits])[order],
            self.lexicon.rearranged(moved, texts, ranked[len(kept) :], len(order)),
            self.experience,
            self.room,
        )

    @cached_property
    def _by_id(self) -> tuple[Rows, Codes]:
        order = np.argsort(self.traits["id"])
        return order, self.traits["id"][order]


def best(scores: Floats, rows: Rows, count: int) -> Rows:
    """Up to `count` of `rows`, highest score first; ties go to the older lesson."""
    if len(rows) > count > 0:
        among = scores[rows]
        rows = rows[among >= np.partition(among, -count)[-count]]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def _blend(meaning: Floats, words: Floats) -> Floats:
    return (1 - WORD_WEIGHT) * meaning + WORD_WEIGHT * words


def _traits(lesson: Lesson) -> tuple[int, bool, bool, int, int, int, int]:
    rule = lesson.kind == "rule"
    rendered = lesson.content.replace("\n", "\n  ") if rule else f"Input: {lesson.content} Answer: {lesson.answer}"
    tokens = estimate_tokens(rendered) + LINE_TOKENS
    return (
        code(lesson.id),
        rule,
        lesson.pinned,
        tokens,
        code(lesson.section.casefold()),
        code((lesson.domain or "").casefold()),
        code(lesson.key),
    )
