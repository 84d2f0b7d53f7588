"""The band round a sphere's horizon as a Mercator picture, in which every face keeps its shape.

The heads' own follower works on it. Its places are in band heights, and x runs on past the seam.
"""

import math
from dataclasses import replace
from itertools import cycle, islice

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.media.projections.equirectangular import Equirectangular
from shotcaller.media.spheres import Panorama
from shotcaller.multicam.observe.heads.crops import Canvas, Window
from shotcaller.multicam.observe.heads.follow import Followed, HeadFollower
from shotcaller.multicam.observe.heads.head import Head
from shotcaller_inference.backend import Backend

ASPECT = 3.0
"""The band then reaches 51° above and below the horizon."""
RADIANS_A_HEIGHT = math.tau / ASPECT
WIDEST_STITCHED, WIDEST_UNROLLED = 8192, 3840
WINDOWS_A_SEARCH = 6


def pitch_radians(y: Floats) -> Floats:
    return np.asarray(np.arctan(np.sinh((0.5 - y) * RADIANS_A_HEIGHT)))


class RingCanvas(Canvas):
    def __init__(self, panorama: Panorama) -> None:
        layout, self.aspect = panorama.layout, ASPECT
        widest = WIDEST_STITCHED if isinstance(layout, Equirectangular) else WIDEST_UNROLLED
        width = 4 * round(min(360 * layout.pixels_per_degree, widest) / 4)
        self._planes = [panorama.unrolled(p, width // 2 if p else width) for p in range(3)]

    def _sample(self, plane: Pixels, window: Window, size: int, black: int) -> Pixels:
        rows, columns = plane.shape
        fine = 2 * size if window.side * columns / ASPECT > 2 * size else size
        along = ((np.arange(fine) + 0.5) / fine - 0.5).astype(np.float32) * float(window.side)
        cos, sin = math.cos(window.roll_radians), math.sin(window.roll_radians)
        x = cos * along + (float(window.centre.real) % ASPECT - sin * along)[:, None]
        y = sin * along + (float(window.centre.imag) + cos * along)[:, None]
        across = x * (columns / ASPECT) - 0.5
        down = (0.5 - pitch_radians(y) / math.pi) * rows - 0.5
        return cv2.remap(plane, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


class RingFollower(HeadFollower):
    """Faces are small here, and may come from any side, so more of the picture is searched."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(ASPECT, backend)
        self._windows = [
            Window(complex(ASPECT * (index + 0.5) / count, y), side)
            for side, count, heights in ((1.0, 4, [0.5]), (0.44, 9, [0.33, 0.6]))
            for y in heights
            for index in range(count)
        ]
        self._parts = cycle(self._windows)

    def _next_windows(self) -> list[Window]:
        return list(islice(self._parts, WINDOWS_A_SEARCH))

    def _free(self, face: Window, asker: Followed | None = None) -> bool:
        turns = (replace(face, centre=face.centre + turn * ASPECT) for turn in (-1, 0, 1))
        is_free = super()._free
        return all(is_free(turned, asker) for turned in turns)

    def _admit(self, face: Head, canvas: Canvas, seconds: float) -> None:
        """A face at the seam is counted on the side of whoever was last seen nearest to it."""
        gaps = [(person.window.centre - face.window.centre).real for person in self._people]
        gap = min(gaps, key=lambda gap: abs(math.remainder(gap, ASPECT)), default=0)
        centre = face.window.centre + ASPECT * round(gap / ASPECT)
        super()._admit(replace(face, window=replace(face.window, centre=centre)), canvas, seconds)
