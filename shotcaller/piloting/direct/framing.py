"""Composition: how wide to be for a subject, and where to put it in the picture."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import lens, sphere

# Fields of view here are diagonal, so that every shape of picture looks equally wide.
NARROWEST, CALM, WIDE, WIDEST = 58.0, 92.0, 106.0, 126.0
FEWEST_SOURCE_PIXELS = 700
SUBJECT_SHARE = 0.58
"""How much of the picture's height or width a subject fills."""
HEADROOM_SHARE = 0.045
LEAD_SECONDS = 0.07
MOST_LEAD_SHARE = 0.025
# Straight down, a level horizon leaves no way to turn but to spin the picture.
STEEPEST_PITCH = 82.0


def yaw_leverage(pitch: Floats) -> Floats:
    """What a degree of yaw is worth. Near a pole it hardly moves the subject, and spins all."""
    return ((np.cos(np.radians(pitch)) - 0.1) / 0.9).clip(min=0.01)


@dataclass(frozen=True)
class Framing:
    aspect: float
    pixels_per_degree: float
    fixed_fov: float | None = None

    @property
    def calm_fov(self) -> float:
        return self.fixed_fov or self._horizontal(CALM)

    @property
    def longest_pan(self) -> float:
        """A new subject further off than this gets a cut."""
        return 0.6 * self.calm_fov

    def fov(self, sizes: Floats, speeds: Floats) -> Floats:
        """Wide enough for the subject and its movement, and no closer than the footage can bear."""
        if self.fixed_fov:
            return np.full(len(sizes), self.fixed_fov)
        wanted = np.minimum(sizes / SUBJECT_SHARE + np.outer(speeds, [0.7, 0.15]), 170)
        needed = np.maximum(wanted[:, 0], lens.scaled_fov(wanted[:, 1], self.aspect))
        sharp = np.clip(FEWEST_SOURCE_PIXELS / self.pixels_per_degree, NARROWEST, CALM - 10)
        roomy = needed.clip(self._horizontal(float(sharp)), self._horizontal(WIDE))
        # Beyond wide the edges stretch, which is worth it only to keep a close subject whole.
        whole = lens.scaled_fov(np.minimum(sizes[:, 1] / 0.82, 170), self.aspect)
        return np.asarray(np.maximum(roomy, np.minimum(whole, self._horizontal(WIDEST))))

    def aim(self, directions: Floats, heights: Floats, fov: Floats, rightward: Floats) -> Floats:
        """The centre of the picture: ahead of the subject, and high enough to keep its head."""
        tall = lens.scaled_fov(fov, 1 / self.aspect)
        lift = (heights / 2 - tall * (0.5 - HEADROOM_SHARE)).clip(min=0)
        lead = np.clip(rightward * LEAD_SECONDS, -MOST_LEAD_SHARE * fov, MOST_LEAD_SHARE * fov)
        return sphere.offset_by(sphere.facing(directions), np.column_stack([lead, lift]))

    def _horizontal(self, diagonal: float) -> float:
        return float(lens.scaled_fov(diagonal, self.aspect / np.hypot(self.aspect, 1)))
