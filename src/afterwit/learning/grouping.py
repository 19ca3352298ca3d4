"""Sorting failures into small groups of like ones, each worth one reflection."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from afterwit.embeddings import Embedder
from afterwit.learning.results import Result

GROUP_SIZE = 8
OWN_GROUP_FROM = 3


def group(failures: Sequence[Result], embedder: Embedder, *, labelled: bool) -> list[list[Result]]:
    """A label that is often missed gets a group of its own, and goes first. The rest go by likeness."""
    by_label = defaultdict(list)
    for result in failures:
        by_label[result.case.expected if labelled else None].append(result)
    own = {label: results for label, results in by_label.items() if label and len(results) >= OWN_GROUP_FROM}
    rest = [result for label, results in by_label.items() if label not in own for result in results]
    groups = [results[:GROUP_SIZE] for results in sorted(own.values(), key=len, reverse=True)]
    return groups + _by_likeness(rest, embedder)


def _by_likeness(results: list[Result], embedder: Embedder) -> list[list[Result]]:
    """Walk from each result to its nearest unvisited one, and cut the walk into even parts."""
    if len(results) <= GROUP_SIZE:
        return [results] if results else []
    vectors = embedder.embed([f"{result.comment}\n{result.case.input}".strip() for result in results])
    likeness = vectors @ vectors.T
    walk = [0]
    while len(walk) < len(results):
        likeness[:, walk[-1]] = -np.inf
        walk.append(int(likeness[walk[-1]].argmax()))
    parts = np.array_split(walk, -(-len(walk) // GROUP_SIZE))
    return [[results[position] for position in part] for part in parts]
