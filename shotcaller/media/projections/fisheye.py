"""Two fisheye circles side by side, blended across their seam. The right one looks ahead."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere
from shotcaller.geometry.directions import fisheye_map
from shotcaller.media.projections.layout import LookedUp, Lookup, Overlap
from shotcaller.timeline.lenses import Lenses

WIDEST_BLEND_DEGREES = 2.0
"""On each side of the seam. What is near the camera shows twice in a blend, so it is narrow."""


@dataclass(frozen=True)
class DualFisheye(LookedUp):
    lenses: Lenses
    height: int
    aspect: float

    @property
    def pixels_per_degree(self) -> float:
        return 2 * self.lenses.front.radius * self.height / self.lenses.fov

    def sheet(self, parts: Sequence[Pixels]) -> Pixels:
        return parts[0]

    def lookup(self, directions: Floats, shape: tuple[int, int], shift: float) -> Lookup:
        places, rise = self.places(directions, shape, shift)
        # The outer part of the overlap is dark and soft, so half of it is left unused.
        blend = math.radians(min(max((self.lenses.fov - 180) / 4, 0.1), WIDEST_BLEND_DEGREES))
        np.abs(rise, out=rise)
        shared = np.flatnonzero(rise < blend)
        if not len(shared):
            return Lookup(places)
        second, _ = self.places(directions[:, shared], shape, shift, further=True)
        return Lookup(places, Overlap(shared, second, 0.5 - rise[shared] / (2 * blend)))

    def places(
        self, directions: Floats, shape: tuple[int, int], shift: float, *, further: bool = False
    ) -> tuple[Floats, Floats]:
        table = self._circles * np.tile(shape[::-1], 2) - [0.5 + shift, 0.5, 0, 0]
        return fisheye_map(directions, table, self._back, further=further)

    @cached_property
    def _circles(self) -> Floats:
        circles, edge = (self.lenses.front, self.lenses.back), math.radians(self.lenses.fov / 2)
        return np.array(
            [(c.x, c.y, c.radius / edge / self.aspect, c.radius / edge) for c in circles]
        )

    @cached_property
    def _back(self) -> Floats:
        return sphere.orientation(180 + self.lenses.yaw, self.lenses.pitch, self.lenses.roll)
