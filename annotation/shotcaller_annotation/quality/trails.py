"""One answer as arrays, and how alike two of them are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.geometry import sphere
from shotcaller_annotation.marks import NOTHING, Mark, directions_of

UNMARKED, EMPTY, POINTED = -1, -2, -3
FULL_CREDIT_DEGREES, NO_CREDIT_DEGREES = 5, 40


@dataclass(frozen=True)
class Trail:
    kinds: Ints
    """For each frame, a meeting's choice, or one of the three negative constants."""
    directions: Floats
    """NaN where it is not `POINTED`."""

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> "Trail":
        """Followed objects must have been resolved."""
        return cls(np.array([_kind(mark) for mark in marks]), directions_of(marks))

    @property
    def marked(self) -> Bools:
        return np.asarray(self.kinds != UNMARKED)

    def degrees_from(self, other: "Trail") -> Floats:
        """For each frame. Marks that are not directions are 0° or 180° apart."""
        apart = np.nan_to_num(sphere.separation(self.directions, other.directions))
        return np.where(self.kinds == other.kinds, apart, 180)

    def likeness(self, other: "Trail") -> Floats:
        """For each frame, from 0 to 1."""
        limits = FULL_CREDIT_DEGREES, NO_CREDIT_DEGREES
        return np.asarray(np.interp(self.degrees_from(other), limits, (1, 0)))


def _kind(mark: Mark) -> int:
    if isinstance(mark, int):
        return mark
    return UNMARKED if mark is None else EMPTY if mark == NOTHING else POINTED
