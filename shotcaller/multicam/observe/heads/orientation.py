"""The paper's five head points and eight head orientations (its equation 1)."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry.sphere import wrap

POINTS = ("nose", "left eye", "right eye", "left ear", "right ear")
"""Left and right are the person's own."""
ORIENTATIONS = ("B", "RB", "R", "RF", "F", "LF", "L", "LB")
"""The paper's names, which take the camera's side: B looks at it, F away, R to its right."""
ORIENTATION_YAWS_DEGREES = np.array([0, 45, 90, 135, 180, -135, -90, -45])
VISIBLE_POINTS = np.array(
    [
        [1, 1, 1, 1, 1],
        [1, 1, 1, 0, 1],
        [1, 0, 1, 0, 1],
        [0, 0, 0, 0, 1],
        [0, 0, 0, 1, 1],
        [0, 0, 0, 1, 0],
        [1, 1, 0, 1, 0],
        [1, 1, 1, 1, 0],
    ],
    np.float32,
)
"""Orientations by points."""
FADE_DEGREES = 6.0


def point_visibility(yaw_degrees: Floats) -> Floats:
    """From 0 to 1 for each of `POINTS`, on a new last axis: whether the head leaves it in view.

    The landmark models place hidden points as confidently as visible ones, so their own scores
    cannot serve. A point is hidden once the head has turned half-way to an orientation without it.
    """
    yaw = np.asarray(yaw_degrees, np.float32)[..., None]
    apart = np.abs(wrap(yaw - ORIENTATION_YAWS_DEGREES)).astype(np.float32)
    nearness = np.exp(-np.square(apart) / (2 * 45 * FADE_DEGREES))
    return np.asarray(nearness @ VISIBLE_POINTS / nearness.sum(-1, keepdims=True))


def orientation_confidence(point_confidence: Floats) -> Floats:
    """Equation 1 over 5, so that 1 is a perfect match. The last axis goes from points to these."""
    matches = point_confidence @ VISIBLE_POINTS.T + (1 - point_confidence) @ (1 - VISIBLE_POINTS).T
    return matches / len(POINTS)
