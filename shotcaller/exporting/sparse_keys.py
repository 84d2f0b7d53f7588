"""A camera path as few enough keyframes for a person to edit."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from shotcaller.arrays import Floats

TOLERANCE_DEGREES = 0.25
FREE_ROUNDS = 32
"""A regular wobble gives up one row a round. After this many, stretches are halved as well."""


def within_dials(angles: Floats, limit: float) -> Floats:
    """Angles that run on across the seam, and jump a turn only where they would pass `limit`."""
    angles = np.unwrap(angles, period=360)
    shown, turns = [], 0.0
    for angle in angles.tolist():
        if abs(angle - turns) > limit:
            turns = 360 * round(angle / 360)
        shown.append(angle - turns)
    return np.array(shown)


def sparse_rows(
    path: Floats, tolerance_degrees: float = TOLERANCE_DEGREES, fixed: Sequence[int] = ()
) -> list[int]:
    """The rows between which straight lines stay within the tolerance, in every column."""
    if not fixed and (path == path[0]).all():
        return [0]
    kept = np.zeros(len(path), bool)
    kept[[0, -1, *fixed]] = True
    # Only where the path bends can it be furthest from a line.
    bends = np.r_[False, _largest(np.diff(path, 2, axis=0)) > 1e-9, False][: len(path)]
    rows = np.flatnonzero(bends | kept)
    for number in count():
        anchors = kept[rows]
        places = np.flatnonzero(anchors)
        ends, stretch = rows[places], np.cumsum(anchors) - 1
        line = np.stack([np.interp(rows, ends, column) for column in path[ends].T], -1)
        errors = _largest(path[rows] - line)
        worst = np.maximum.reduceat(errors, places)
        if not (is_open := worst > tolerance_degrees).any():
            break
        peaks = np.flatnonzero(is_open[stretch] & (errors == worst[stretch]))
        kept[rows[peaks[np.diff(stretch[peaks], prepend=-1) > 0]]] = True
        if number >= FREE_ROUNDS:
            kept[rows[(places[:-1] + places[1:])[is_open[:-1]] // 2]] = True
        rows = rows[is_open[stretch] | (anchors & np.r_[False, is_open][stretch])]
    return list(np.flatnonzero(kept).tolist())


def _largest(differences: Floats) -> Floats:
    return np.asarray(np.maximum.reduce(list(np.abs(differences).T)))
