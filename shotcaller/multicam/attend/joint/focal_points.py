"""The paper's focal points: which targets each head orientation means, and equations 2 and 3."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry.sphere import wrap
from shotcaller.multicam.observe.heads.orientation import ORIENTATION_YAWS_DEGREES

SECTOR_DEGREES = 30.0
"""More than half the step between orientations, so a target near a border belongs to both."""


def focal_point_matrix(head_yaws_degrees: Floats) -> Bools:
    """Heads by orientations by targets, from `Seating.head_yaws_degrees`: the paper's Table 1."""
    apart = head_yaws_degrees[..., None, :] - ORIENTATION_YAWS_DEGREES[:, None]
    return np.abs(wrap(apart)) <= SECTOR_DEGREES


def focal_point_scores(orientations: Floats, matrix: Bools) -> Floats:
    """Moments by targets, from moments by heads by orientations (NaN where a head is not seen).

    A head gives a target the mean confidence of the orientations that mean it (equation 2). The
    score is the sum over every head in every camera (equation 3).
    """
    shares = matrix / np.maximum(matrix.sum(-2, keepdims=True), 1)
    return np.asarray(np.tensordot(np.nan_to_num(orientations), shares, axes=2), np.float32)
