"""What one camera shows of each head, moment by moment."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.observe.heads.orientation import orientation_confidence

RATE_HZ = 5


@dataclass(frozen=True)
class HeadTracks:
    """Every array is moments by people, from left to right, and NaN where the head is not seen.

    Moment `i` is second `i / RATE_HZ` of the file. Places are fractions of the upright picture.
    """

    box: Floats
    """By 4: the left, top, right and bottom of the face."""
    points: Floats
    """By 5 (`orientation.POINTS`) by 3: x, y, and the confidence that the point is in view."""
    yaw_degrees: Floats
    """0 looks into the camera, 90 to the picture's right, -90 to its left and 180 away."""
    pitch_degrees: Floats
    """Grows upward."""
    mouth: Floats
    """How far the lips have moved since the moment before, in hundredths of the face's height.

    About 0.3 at rest and 1 to 4 in speech. It flickers with the syllables, so average a second of
    it. NaN too where the head is seen but its lips are not.
    """

    @property
    def people_count(self) -> int:
        return int(self.box.shape[1])

    @property
    def present(self) -> Bools:
        return ~np.isnan(self.yaw_degrees)

    @property
    def angles_degrees(self) -> Floats:
        """By 2: yaw and pitch, as `attention_scores` takes them."""
        return np.stack([self.yaw_degrees, self.pitch_degrees], axis=-1)

    @property
    def orientations(self) -> Floats:
        """By 8 (`orientation.ORIENTATIONS`): the confidence in each, from 0 to 1."""
        return orientation_confidence(self.points[..., 2])
