"""The steady frame: the camera's own, less its turning and its wobble. Paths are solved in it."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere

SETTLING_SECONDS = 0.6
# Levelled footage shows up to this much wobble that is only error in the estimate.
NOISE_DEGREES, SURE_DEGREES = 0.35, 0.7


@dataclass(frozen=True)
class SteadyFrame:
    headings: Floats
    """For each frame, the degrees of yaw by which the scene has slid since the start."""
    tilts: Floats
    """For each frame, the wobble of the horizon: an axis, in radians."""

    @classmethod
    def of(cls, turns: Floats, rate: float, *, online: bool) -> "SteadyFrame":
        headings = np.degrees(np.cumsum(turns[:, 1], dtype=float))
        heading = sphere.orientation(headings, 0)
        leans = np.cumsum(sphere.turned_back(heading, turns * [1.0, 0, 1]), axis=0)
        # Nothing says which way is truly up, so the slow part of a lean is taken as meant.
        span = max(round(SETTLING_SECONDS * rate), 1)
        if online:
            wobble = leans - _trailing_mean(leans, 2 * span + 1)
        else:
            wobble = leans - gaussian_filter1d(leans, span, axis=0, mode="nearest")
        power = np.degrees(np.linalg.norm(wobble, axis=1)) ** 2
        power = _trailing_mean(power, 8 * span + 1) if online else uniform_filter1d(power, 8 * span)
        gain = np.interp(np.sqrt(power.clip(min=0)), [NOISE_DEGREES, SURE_DEGREES], [0, 1])
        return cls(headings, sphere.turned(heading, wobble * gain[:, None]))

    def from_camera(self, frames: Ints, directions: Floats) -> Floats:
        return sphere.turned_back(self._rotations(frames), directions)

    def to_camera(self, frames: Ints, path: Floats) -> Floats:
        """Rows of yaw, pitch and fov here, as rows of yaw, pitch, roll and fov on the footage."""
        views = self._rotations(frames) @ sphere.orientation(path[:, 0], path[:, 1])
        return np.column_stack([*sphere.orientation_angles(views), path[:, 2]])

    def _rotations(self, frames: Ints) -> Floats:
        unique, where = np.unique(frames, return_inverse=True)
        rotations = sphere.about(self.tilts[unique]) @ sphere.orientation(self.headings[unique], 0)
        return np.asarray(rotations[where])


def _trailing_mean(values: Floats, span: int) -> Floats:
    return uniform_filter1d(values, span, axis=0, mode="nearest", origin=(span - 1) // 2)
