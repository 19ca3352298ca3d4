"""Dot products on the calling thread.

`@` hands large ones to the BLAS library's threads. When every core is busy, waiting for those takes ten times as long.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def to_each(rows: NDArray[Any], vector: NDArray[Any]) -> NDArray[Any]:
    products: NDArray[Any] = np.vecdot(rows, vector)
    return products


def pairwise(rows: NDArray[Any]) -> NDArray[Any]:
    return to_each(rows[:, None], rows)
