"""Exact-word matching: an inverted index in flat arrays, weighted by how rare each term is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from afterwit.core.words import identifiers, terms
from afterwit.recall.products import pairwise

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]

RARE_HOLDERS = 3
RARE_SHARE = 0.002
IDENTIFIER_COVERAGE = 0.75


def codes_of(text: str) -> NDArray[np.uint32]:
    return _codes(terms(text))


def _codes(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter({crc32(word.encode(errors="replace")) for word in words}, np.uint32)


@dataclass(frozen=True, slots=True)
class Lexicon:
    """`codes` (sorted) and `rows` pair each term with a text that has it; `norms` has an entry per text."""

    codes: NDArray[np.uint32]
    rows: NDArray[np.int32]
    norms: Floats

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(0, np.uint32), np.zeros(0, np.int32), np.zeros(0))

    def rearranged(self, places: Rows, texts: Sequence[str], new_places: Rows, size: int) -> Self:
        """Old text `i` moves to `places[i]`, or goes if that is -1; `texts` come in at `new_places`."""
        added = [codes_of(text) for text in texts]
        rows = np.concatenate([places[self.rows], np.repeat(new_places, [len(each) for each in added])])
        codes = np.concatenate([self.codes, *added])[rows >= 0]
        order = np.argsort(codes, kind="stable")
        codes, rows = codes[order], rows[rows >= 0][order].astype(np.int32)
        runs = np.diff(np.flatnonzero(np.concatenate([[True], codes[1:] != codes[:-1], [True]])))
        squares = np.repeat(_rarity(runs, size) ** 2, runs)[: len(rows)]
        return type(self)(codes, rows, np.sqrt(np.bincount(rows, squares, size)) + 1e-9)

    def match(self, query: str) -> tuple[Floats, Floats]:
        """For each text: its cosine with the query, and how much of the query it covers.

        A rare identifier is the point of a query however long the rest is, so it covers most of it.
        """
        starts, ends = self._spans(codes_of(query))
        squares = _rarity(ends - starts, len(self.norms)) ** 2
        shared = np.zeros(len(self.norms))
        for start, end, square in zip(starts, ends, squares, strict=True):
            shared[self.rows[start:end]] += square
        # A word that no text has says nothing about which is nearest, but does make the query less covered.
        known = np.sqrt(squares[ends > starts].sum()) + 1e-9
        coverage = shared / (squares.sum() + 1e-9)
        for start, end in zip(*self._spans(_codes(identifiers(query))), strict=True):
            if end - start <= max(RARE_HOLDERS, RARE_SHARE * len(shared)):
                holders = self.rows[start:end]
                coverage[holders] = np.maximum(coverage[holders], IDENTIFIER_COVERAGE)
        return shared / (self.norms * known), coverage

    def among(self, texts: Sequence[str]) -> Floats:
        """The cosine of every pair of a few texts."""
        each = [codes_of(text) for text in texts]
        codes, columns = np.unique(np.concatenate(each), return_inverse=True)
        starts, ends = self._spans(codes)
        matrix = np.zeros((len(texts), len(codes)))
        rows = np.repeat(np.arange(len(texts)), [len(codes) for codes in each])
        matrix[rows, columns] = _rarity(ends - starts, len(self.norms))[columns]
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9
        return pairwise(matrix)

    def _spans(self, codes: NDArray[np.uint32]) -> tuple[Rows, Rows]:
        return np.searchsorted(self.codes, codes, "left"), np.searchsorted(self.codes, codes, "right")


def _rarity(holders: Rows, size: int) -> Floats:
    """BM25's inverse document frequency, which is never negative."""
    rarity: Floats = np.log((size + 1) / (holders + 0.5))
    return rarity
