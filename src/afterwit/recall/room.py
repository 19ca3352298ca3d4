"""Adding rows to a matrix that others still read, without copying it each time."""

import threading

import numpy as np

from afterwit.embeddings import Vectors

LEAST_SPARE_ROWS = 64


class Room:
    """Spare rows behind the matrix that was last returned. No row of a returned matrix is ever written again."""

    def __init__(self) -> None:
        self._buffer = self._latest = np.zeros((0, 0), np.float32)
        self._end = 0
        self._lock = threading.Lock()

    def extended(self, rows: Vectors, added: Vectors, *, skip: int = 0) -> Vectors:
        """`rows[skip:]`, followed by `added`."""
        kept = len(rows) - skip
        if not (kept and len(added)):
            return rows[skip:] if kept else added
        with self._lock:
            if rows is not self._latest or self._end + len(added) > len(self._buffer):
                size = kept + len(added)
                self._buffer = np.empty((size + max(LEAST_SPARE_ROWS, size // 8), added.shape[1]), np.float32)
                self._end = kept
                self._buffer[:kept] = rows[skip:]
            start, self._end = self._end, self._end + len(added)
            self._buffer[start : self._end] = added
            self._latest = self._buffer[start - kept : self._end]
            return self._latest
