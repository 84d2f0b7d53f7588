"""Things on the sphere: their kinds, their boxes, and what is recorded of each."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere

TICKS_PER_SECOND = 10
ATTENDED_OBJECTS = 16
TRACKED_OBJECTS = 28
"""More are tracked than the agent weighs, so that a pin can pick a face out of a crowd."""
FLOW_BINS = 12
POOLED_FEATURES = 32
COLOUR_FEATURES = 9
APPEARANCE_FEATURES = POOLED_FEATURES + COLOUR_FEATURES


class Kind(IntEnum):
    MOVER = 0
    """Something that moves against the background, and that the detector has no name for."""
    PERSON = 1
    GEAR = 2
    ANIMAL = 3
    VEHICLE = 4


OBJECT = np.dtype(
    [
        ("tick", "i4"),
        ("track", "i4"),
        ("slot", "i1"),  # Its lane in the selector, which it keeps for as long as it lives.
        ("attended", "?"),
        ("kind", "i1"),
        ("direction", "f4", 3),  # In the camera's own frame.
        ("size", "f2", 2),  # Width and height in degrees.
        ("velocity", "f2", 2),  # Rightward and upward in degrees a second, less the camera's turn.
        ("pace", "f2"),  # Its speed against the ground beneath it, in degrees a second.
        ("articulation", "f2"),  # The speed of its parts against each other, likewise.
        ("change", "f2"),  # The share of its box that changed since the last tick.
        ("flow", "f2", FLOW_BINS),  # Degrees a second in each direction of optical flow.
        ("gear", "f2"),  # How near it is to a board, bike or ball, from 0 to 1.
        ("confidence", "f2"),
        ("unseen", "f2"),  # Seconds since the detector or its own motion last confirmed it.
        ("appearance", "i4"),  # A row of `Observations.appearances`.
    ]
)


@dataclass(frozen=True)
class Sighting:
    """A box on the sphere, from the detector or from motion."""

    direction: Floats
    size: Floats
    kind: Kind = Kind.MOVER
    score: float = 0.5
    appearance: Floats | None = None


def shared_area(
    directions: Floats, sizes: Floats, other_directions: Floats, other_sizes: Floats
) -> Floats:
    """Square degrees common to each box and each other box, in the first one's tangent plane."""
    apart = np.abs(sphere.offsets(sphere.facing(directions)[:, None], other_directions[None]))
    first, second = sizes[:, None], other_sizes[None]
    common = np.minimum((first + second) / 2 - apart, np.minimum(first, second))
    return np.asarray(common.clip(min=0).prod(axis=-1))


def size_mismatch(sizes: Floats, others: Floats) -> Floats:
    """How many e-folds each box is larger or smaller than each other box."""
    return np.asarray(np.abs(np.log(np.divide.outer(sizes.max(axis=1), others.max(axis=1)))))


def colour_distance(first: Floats, second: Floats) -> Floats:
    """0 for the same clothes in the same light, about 1 for different people."""
    difference = first[..., POOLED_FEATURES:] - second[..., POOLED_FEATURES:]
    return np.asarray(np.sqrt((difference**2).mean(axis=-1)))
