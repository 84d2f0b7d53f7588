"""From subjects to a camera's picture: one view that holds them all, or else a pane for each."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import lens, sphere
from shotcaller.multicam.attend.people import FLAT_FOV
from shotcaller.timeline.fields import NARROWEST_FOV
from shotcaller.timeline.plan import Area

HEIGHT_FACES, WIDTH_FACES = 2.8, 2.4
"""The least that a close-up holds: the head and shoulders."""
FACE_ABOVE_CENTRE = 0.09
"""As a share of the frame's height, which puts the eyes near the upper third."""
SCREEN_MARGIN = 1.08
WIDEST_DEGREES, WIDEST_SCREEN_DEGREES = 105.0, 140.0
TIGHT_ASPECT = 1.3
SHARED_VIEW_DEGREES = 80.0
"""Faces that lie further apart would be stretched at the edges of one view."""
SHARED_UPRIGHT = 75.0
"""The same for each unit of aspect: in an upright view they would be lost between floor and sky."""
BEST_PANE_ASPECT = 1.1
GUTTER = 0.006
"""Between panes, as a share of the output's shorter side."""


@dataclass(frozen=True)
class Subject:
    aim: Callable[[bool], Floats]
    """Steps by yaw, pitch, width and height, for a frame that is tight or is not."""
    is_face: bool = True


@dataclass(frozen=True)
class Optics:
    flat_aspect: float | None
    """Of a flat source. None: it is a sphere."""
    least_height_degrees: float
    """Of a view that fills the output. A closer one would show too few of the source's pixels."""

    def across(self, height_degrees: Floats | float, aspect: float) -> Floats:
        if self.flat_aspect:
            return np.asarray(height_degrees * aspect)
        return lens.scaled_fov(np.minimum(height_degrees, 170), aspect)

    def widest(self, aspect: float, limit: float = WIDEST_DEGREES) -> float:
        if self.flat_aspect:
            return FLAT_FOV * min(aspect / self.flat_aspect, 1)
        return min(limit, float(self.across(limit, aspect)))


def framed(
    subjects: Sequence[Subject], aspect: float, optics: Optics
) -> list[tuple[Area | None, Floats]]:
    """Each pane's area, and its yaw, pitch and fov at each step."""
    together, fits = _view(subjects, aspect, optics, 1)
    if fits or len(subjects) == 1:
        return [(None, together)]
    panes: list[tuple[Area | None, Floats]] = []
    for subject, area in zip(subjects, _grid(len(subjects), aspect), strict=True):
        height = area.bottom - area.top
        shape = aspect * (area.right - area.left) / height
        panes.append((area, _view([subject], shape, optics, height)[0]))
    return panes


def _view(
    subjects: Sequence[Subject], aspect: float, optics: Optics, share: float
) -> tuple[Floats, bool]:
    """And whether it holds them all throughout. `share` is of the output's height."""
    tight = aspect < TIGHT_ASPECT
    yaw, pitch, width, height = np.array([subject.aim(tight) for subject in subjects]).T
    if not optics.flat_aspect:
        # Subjects are listed from left to right, which may be across the seam.
        rightward = np.diff(yaw[0], prepend=yaw[0, 0]) % 360
        yaw = yaw + (yaw[0, 0] + rightward.cumsum() - yaw[0])
    faces = np.array([subject.is_face for subject in subjects])
    reach = width * np.where(faces, WIDTH_FACES, SCREEN_MARGIN) / 2
    rise = height * np.where(faces, HEIGHT_FACES, SCREEN_MARGIN) / 2
    left, right = (yaw - reach).min(axis=1), (yaw + reach).max(axis=1)
    low, high = (pitch - rise).min(axis=1), (pitch + rise).max(axis=1)
    tall = np.maximum(high - low, share * optics.least_height_degrees)
    widest = optics.widest(aspect, WIDEST_DEGREES if faces.any() else WIDEST_SCREEN_DEGREES)
    fov = np.maximum(right - left, optics.across(tall, aspect)).clip(max=widest)
    lowered = faces.all() * FACE_ABOVE_CENTRE * optics.across(fov, 1 / aspect)
    view = np.column_stack([(left + right) / 2, (low + high) / 2 - lowered, fov])
    needed = (yaw + 0.7 * width).max(axis=1) - (yaw - 0.7 * width).min(axis=1)
    room = widest if optics.flat_aspect else min(SHARED_VIEW_DEGREES, SHARED_UPRIGHT * aspect)
    return view, bool((needed <= room).all())


def _grid(count: int, aspect: float) -> Iterator[Area]:
    """Rows of panes, in reading order, whose worst shape suits a person best."""

    def lengths(rows: int) -> list[int]:
        return [len(row) for row in np.array_split(range(count), rows)]

    def misfit(rows: int) -> float:
        return max(abs(math.log(aspect * rows / n / BEST_PANE_ASPECT)) for n in lengths(rows))

    def parts(number: int, gap: float) -> Iterator[tuple[float, float]]:
        for start, end in pairwise(np.linspace(0, 1 + gap, number + 1).tolist()):
            yield round(start, 4), round(end - gap, 4)

    rows = lengths(min(range(1, count + 1), key=misfit))
    for length, (top, bottom) in zip(rows, parts(len(rows), GUTTER * min(aspect, 1)), strict=True):
        for left, right in parts(length, GUTTER / max(aspect, 1)):
            yield Area(left=left, top=top, right=right, bottom=bottom)


def as_view(row: Floats) -> dict[str, float]:
    yaw, pitch, fov = sphere.wrap(row[0]), np.clip(row[1], -90, 90), max(row[2], NARROWEST_FOV)
    return {"yaw": round(float(yaw), 2), "pitch": round(pitch, 2), "fov": round(fov, 2)}


def as_crop(row: Floats, flat_aspect: float) -> dict[str, float]:
    shares = row * [1, -flat_aspect, 1] / FLAT_FOV + [0.5, 0.5, 0]
    shares = shares.clip([0, 0, 0.01], 1).round(4).tolist()
    return dict(zip(("x", "y", "width"), shares, strict=True))
