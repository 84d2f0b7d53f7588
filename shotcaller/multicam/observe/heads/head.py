"""One head at one moment, whichever model measured it."""

import math
from dataclasses import dataclass

from shotcaller.arrays import Floats
from shotcaller.multicam.observe.heads.crops import Window

MARGIN = 1.5
"""The side of a head's window, in faces: what the mesh model wants."""
PROFILE_READS_DEGREES = 65.0


@dataclass(frozen=True)
class Head:
    """Lengths are in picture heights."""

    window: Window
    """Where to look for the face next."""
    points: Floats
    """The five head points by x and y."""
    confidence: float
    yaw_degrees: float
    pitch_degrees: float
    lips: Floats | None = None
    """Spans across the lips, in face heights. Only the mesh gives them."""

    @property
    def box(self) -> tuple[float, float, float, float]:
        centre, half = self.window.centre, self.window.side / MARGIN / 2
        return centre.real - half, centre.imag - half, centre.real + half, centre.imag + half


def full_yaw_degrees(read_degrees: float) -> float:
    """Both face models flatten a large turn. This restores a profile to 90° and spares the rest."""
    share = min(abs(read_degrees) / PROFILE_READS_DEGREES, 1)
    return read_degrees + math.copysign((90 - PROFILE_READS_DEGREES) * share**3, read_degrees)


def same_face(one: Window, other: Window) -> bool:
    return abs(one.centre - other.centre) < 0.35 * max(one.side, other.side)
