"""A mark is what one frame is labelled with.

- `[yaw, pitch]`: a direction, in degrees, on the sphere as a player shows it.
- A whole number: in a meeting, one of the choices; on a panorama, a tracked object.
- `"nothing"`: there is nothing to look at.
- `null`: the frame has no label.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final, Literal, TypeVar

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere

NOTHING: Final = "nothing"
Mark = list[float] | int | Literal["nothing"] | None
Value = TypeVar("Value")


def directions_of(marks: Sequence[Mark]) -> Floats:
    """A unit vector for each frame, or NaN where the mark is not a direction."""
    angles = np.array([mark if isinstance(mark, list) else (np.nan, np.nan) for mark in marks])
    return sphere.direction(*angles.reshape(-1, 2).T)


def as_marks(directions: Floats) -> list[list[float]]:
    marks: list[list[float]] = np.stack(sphere.angles(directions), -1).round(2).tolist()
    return marks


def stretches_of(values: Sequence[Value | None]) -> Iterator[tuple[int, int, Value]]:
    """The start, the end and the value of each stretch that has one."""
    start = 0
    for value, group in groupby(values):
        end = start + sum(1 for _ in group)
        if value is not None:
            yield start, end, value
        start = end
