"""Embedding each text once: vectors are looked up in the store before they are made."""

from collections.abc import Sequence

import numpy as np

from afterwit.embeddings import Embedder, Vectors
from afterwit.store import Store, vectors

AT_ONCE = 2_000


class RememberingEmbedder:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.name = embedder.name
        self._store = store
        self._embedder = embedder
        self._known: dict[str, bytes] = {}
        self._unsaved: dict[str, bytes] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if len(wanted := self._missing(texts)) > 1:  # for a single text, looking costs as much as it saves
            with self._store.read() as tx:
                self._known |= vectors.load(tx, self.name, wanted)
        wanted = self._missing(wanted)
        for start in range(0, len(wanted), AT_ONCE):
            some = wanted[start : start + AT_ONCE]
            for text, vector in zip(some, self._embedder.embed(some).astype("<f4"), strict=True):
                self._known[text] = self._unsaved[text] = vector.tobytes()
        return np.frombuffer(b"".join(self._known[text] for text in texts), "<f4").reshape(len(texts), -1)

    def save(self) -> None:
        if self._unsaved:
            with self._store.write() as tx:
                vectors.save(tx, self.name, self._unsaved)
            self._unsaved = {}

    def _missing(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._known]
