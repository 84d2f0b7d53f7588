"""Names for the kinds of array that pass between modules."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Pixels = NDArray[Any]
"""A picture or one of its planes, of any depth."""


def runs(values: NDArray[Any]) -> list[tuple[int, int]]:
    """The start and exclusive end of each stretch of equal values."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(pairwise(edges)) if len(values) else []
