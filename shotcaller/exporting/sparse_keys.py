"""A camera path as few enough keyframes for a person to edit."""

import numpy as np

from shotcaller.arrays import Floats

TOLERANCE_DEGREES = 0.25


def within_dials(angles: Floats, limit: float) -> Floats:
    """Angles that run on across the seam, and jump a turn only where they would pass `limit`."""
    angles = np.unwrap(angles, period=360)
    shown, turns = [], 0.0
    for angle in angles.tolist():
        if abs(angle - turns) > limit:
            turns = 360 * round(angle / 360)
        shown.append(angle - turns)
    return np.array(shown)


def sparse_rows(path: Floats, tolerance_degrees: float = TOLERANCE_DEGREES) -> list[int]:
    """The rows between which straight lines stay within the tolerance, in every column."""
    kept, open_spans = {0, len(path) - 1}, [(0, len(path) - 1)]
    while open_spans:
        first, last = open_spans.pop()
        line = np.linspace(path[first], path[last], last - first + 1)
        errors = np.abs(path[first : last + 1] - line).max(axis=1)
        if errors.max() > tolerance_degrees:
            kept.add(worst := first + int(errors.argmax()))
            open_spans += [(first, worst), (worst, last)]
    return sorted(kept) if np.ptp(path, axis=0).any() else [0]
