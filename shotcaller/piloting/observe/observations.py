"""Everything that the pilot knows of a recording. Only the render decodes it again."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from numpy.typing import NDArray

from shotcaller.arrays import Floats, Ints

Objects = NDArray[Any]
"""Rows of `objects.OBJECT`."""
STILLS = 5


@dataclass(frozen=True)
class Observations:
    turns: Floats
    """For each frame, how the scene turned since the one before: an axis, in radians."""
    scene_starts: Ints
    """The first frame of each scene. Each is also a tick."""
    tick_frames: Ints
    """The frames, about ten a second, at which objects are observed."""
    travel: Floats
    """For each tick, the parallax of the camera's own movement in degrees a second."""
    calm_yaw: Floats
    """For each tick, where the scene has most to look at."""
    objects: Objects
    """In order of tick."""
    appearances: Floats
    still_frames: Ints
    stills: NDArray[Any]
    """JPEGs of the panorama at a few frames, for the overview."""

    @property
    def scenes(self) -> list[range]:
        """The ticks of each scene."""
        starts = self.tick_frames.searchsorted(self.scene_starts).tolist()
        return [range(*edges) for edges in pairwise([*starts, len(self.tick_frames)])]

    def tick_at(self, frame: int) -> int:
        """The last tick at or before a frame."""
        return int(self.tick_frames.searchsorted(frame, side="right")) - 1
