"""How one object moved between two ticks, measured in an undistorted patch of its own."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.objects import FLOW_BINS
from shotcaller.piloting.observe.snapshot import Pyramid
from shotcaller.piloting.observe.ticks import Tick

BOX_PIXELS = 28
"""The longer side of an object's box in its patch."""
PATCH_SIDE = 40
SEARCH_SIDE = 72
CHANGED_LEVELS = 9
STILL_SHARE = 0.015
_ACROSS = np.arange(PATCH_SIDE) - (PATCH_SIDE - 1) / 2
_SHIFTS = np.arange(SEARCH_SIDE - PATCH_SIDE + 1) - (SEARCH_SIDE - PATCH_SIDE) / 2


@dataclass(frozen=True)
class Motion:
    """Speeds are degrees a second, rightward and upward, with the camera's turn taken out."""

    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    pace: float = 0.0
    articulation: float = 0.0
    change: float = 0.0
    flow: Floats = field(default_factory=lambda: np.zeros(FLOW_BINS))


class MotionMeter:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)

    def measure(
        self, before: Pyramid, tick: Tick, view: Floats, size: Floats, expected: Floats
    ) -> Motion:
        """`view` faced the object at the last tick, and `expected` is its velocity until then."""
        half = np.tan(np.radians(np.minimum(size, 100) / 2))
        scale = max(2 * float(half.max()) / BOX_PIXELS, math.radians(0.25))
        to_speed = np.array([1, -1]) * math.degrees(scale) / tick.seconds
        reach = np.maximum(half / scale, 2.5)
        now = tick.snapshot.pyramid
        first = before.patch(view, scale, PATCH_SIDE)
        second = now.patch(tick.rotation @ view, scale, PATCH_SIDE)
        inside = np.outer(np.abs(_ACROSS) < reach[1], np.abs(_ACROSS) < reach[0])
        difference = cv2.absdiff(first, second)
        changed = inside & (difference > CHANGED_LEVELS)
        change = changed.sum() / inside.sum()
        travelling = bool(tick.travel.any()) and np.linalg.norm(tick.travel) > 0.6
        if change < STILL_SHARE and not travelling:
            return Motion(change=change)

        flow = self._flow.calc(first, second, None)  # type: ignore[call-overload]
        core = np.exp(-np.add.outer((_ACROSS / reach[1]) ** 2, (_ACROSS / reach[0]) ** 2) * 1.5)
        # Background shows through a box. Where it holds still, what changed is the object.
        weights = core * inside * (0.2 + cv2.blur(np.minimum(difference / 15, 1), (3, 3)))
        ahead = sphere.about(np.radians([-expected[1], expected[0], 0]) * tick.seconds)
        search = now.patch(tick.rotation @ view @ ahead, scale, SEARCH_SIDE)
        shift = expected / to_speed + _best_shift(first, search, weights)
        if np.abs(shift).max() < 1.5:
            shift = np.median(flow[weights > 0.4 * weights.max()], axis=0)

        ground = np.zeros(2)
        if travelling:
            feet = np.outer(np.abs(_ACROSS - reach[1] - 2) < 3, np.abs(_ACROSS) < reach[0] + 8)
            ground = np.median(flow[feet], axis=0)
        speeds = flow[inside] * to_speed
        parts = np.hypot(*(speeds - np.median(speeds, axis=0)).T)
        return Motion(
            velocity=shift * to_speed,
            pace=float(np.hypot(*((shift - ground) * to_speed))),
            articulation=float(parts.mean()),
            change=change,
            flow=flow_histogram(speeds),
        )


def flow_histogram(speeds: Floats) -> Floats:
    """Mean speed in each of twelve directions, anticlockwise from rightward."""
    bins = np.round(np.arctan2(speeds[:, 1], speeds[:, 0]) / math.tau * FLOW_BINS).astype(int)
    return np.bincount(bins % FLOW_BINS, np.hypot(*speeds.T), FLOW_BINS) / len(speeds)


def _best_shift(patch: Pixels, search: Pixels, weights: Floats) -> Floats:
    """Where the patch lies in the search area. Doubt goes to the middle, where it was expected."""
    mask = np.sqrt(weights / weights.sum()).astype(np.float32)
    errors = cv2.matchTemplate(
        search.astype(np.float32), patch.astype(np.float32), cv2.TM_SQDIFF, mask=mask
    )
    errors = (errors.clip(min=0) + 25) * (1 + np.add.outer(_SHIFTS**2, _SHIFTS**2) / 120)
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    return np.array([_SHIFTS[column], _SHIFTS[row]])
