"""A stitched panorama, alone or as the left eye of a stereo pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.media.projections.layout import Layout, Tracks
from shotcaller.media.warp import shrunk, turned, warp
from shotcaller.timeline.plan import Projection


def left_eye(plane: Pixels, projection: Projection) -> Pixels:
    """The one panorama that a stereo pair is directed and rendered from."""
    if projection == "top-bottom":
        return plane[: len(plane) // 2]
    return plane[:, : plane.shape[1] // 2] if projection == "side-by-side" else plane


@dataclass(frozen=True)
class Equirectangular(Layout):
    projection: Projection
    width: int

    @property
    def pixels_per_degree(self) -> float:
        return self.width / (720 if self.projection == "side-by-side" else 360)

    def draw(self, tracks: Tracks, target: Sequence[Pixels], view: Floats, filter_: str) -> None:
        warp([left_eye(plane, self.projection) for plane in tracks[0]], target, view, filter_)

    def unroll(self, tracks: Tracks, plane: int, width: int, turn: Floats) -> Pixels:
        return turned(shrunk(left_eye(tracks[0][plane], self.projection), width, width // 2), turn)

    def planes(self, tracks: Tracks, turn: Floats) -> list[Pixels]:
        if (turn != np.eye(3)).any():
            return super().planes(tracks, turn)
        return [left_eye(plane, self.projection) for plane in tracks[0]]
