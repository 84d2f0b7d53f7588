"""What every projection offers, and the drawing that those which are looked up have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from shotcaller.arrays import Floats, Ints, Pixels
from shotcaller.geometry import lens, sphere
from shotcaller.geometry.directions import panorama_directions, view_directions
from shotcaller.geometry.maps import pixel_rays
from shotcaller.geometry.resampling import resample
from shotcaller.media.warp import CHROMA_SHIFT, blur_sigma

Tracks = Sequence[Sequence[Pixels]]
"""One frame of a file: the Y, U and V of each video track."""

# A strip's places stay in the processor's cache between being found and being used.
STRIP_PIXELS = 96_000
COARSE_WIDTH = 480


class Layout(ABC):
    """How a file holds its sphere. Directions are the file's own, before any pose."""

    @property
    def track_count(self) -> int:
        return 1

    @property
    @abstractmethod
    def pixels_per_degree(self) -> float: ...

    @abstractmethod
    def draw(self, tracks: Tracks, target: Sequence[Pixels], view: Floats, filter_: str) -> None:
        """Fill Y, U and V with a view: yaw, pitch, roll and fov."""

    @abstractmethod
    def unroll(self, tracks: Tracks, plane: int, width: int, turn: Floats) -> Pixels:
        """One plane as a 2:1 equirectangular picture that shows `d` at `turn @ d`."""

    def planes(self, tracks: Tracks, turn: Floats) -> list[Pixels]:
        """All three, at whatever size costs least."""
        return [self.unroll(tracks, plane, COARSE_WIDTH, turn) for plane in range(3)]


@dataclass(frozen=True)
class Overlap:
    """The directions that a second lens sees too: their indices, places and weights."""

    indices: Ints
    places: Floats
    weights: Floats

    def blend(self, sheet: Pixels, target: Pixels, cubic: bool) -> None:
        second = np.empty((1, len(self.indices)), sheet.dtype)
        resample(sheet, self.places, second, cubic=cubic)
        where = np.divmod(self.indices, target.shape[1])
        first = target[where].astype(np.float32)
        target[where] = first + self.weights * (second[0] - first) + 0.5


@dataclass(frozen=True)
class Lookup:
    """The columns and rows at which some directions lie on a sheet."""

    places: Floats
    overlap: Overlap | None = None

    def fill(self, sheet: Pixels, target: Pixels, *, cubic: bool) -> None:
        resample(sheet, self.places, target, cubic=cubic)
        if self.overlap:
            self.overlap.blend(sheet, target, cubic)


class LookedUp(Layout):
    """A projection that is drawn by looking each direction up on one sheet, in one resampling."""

    @abstractmethod
    def sheet(self, parts: Sequence[Pixels]) -> Pixels:
        """One plane of each track, as the picture that `lookup` refers to."""

    @abstractmethod
    def lookup(self, directions: Floats, shape: tuple[int, int], shift: float) -> Lookup:
        """`shape` is that of the `parts`, whose samples lie `shift` pixels right of centre."""

    def draw(self, tracks: Tracks, target: Sequence[Pixels], view: Floats, filter_: str) -> None:
        half_width = float(lens.half_width(view[3]))
        half_height = half_width * len(target[0]) / target[0].shape[1]
        orientation = sphere.orientation(*view[:3])
        reduction = math.degrees(2 * half_width / target[0].shape[1]) * self.pixels_per_degree
        halvings = self._halvings(reduction)
        sigma = blur_sigma(reduction / 2**halvings)
        for group, shift in (((0,), 0.0), ((1, 2), CHROMA_SHIFT)):
            parts = [_parts(tracks, plane, halvings) for plane in group]
            sheets = [self.sheet(each) for each in parts]
            if sigma:
                size = 2 * math.ceil(2 * sigma) + 1
                sheets = [cv2.GaussianBlur(sheet, (size, size), sigma) for sheet in sheets]
            height, width = target[group[0]].shape
            rays = pixel_rays(orientation, half_width, half_height, (width, height))
            rays[:, 2] += shift * rays[:, 0]
            step = max(STRIP_PIXELS // width, 1)
            for top in range(0, height, step):
                directions = view_directions(rays, (width, min(step, height - top)))
                found = self.lookup(directions, parts[0][0].shape, shift / 2**halvings)
                for plane, sheet in zip(group, sheets, strict=True):
                    found.fill(sheet, target[plane][top : top + step], cubic=filter_ == "cubic")
                rays[:, 2] += step * rays[:, 1]

    def unroll(self, tracks: Tracks, plane: int, width: int, turn: Floats) -> Pixels:
        shift = CHROMA_SHIFT if plane else 0.0
        # Halving a little early costs less sharpness than halving late would let alias.
        halvings = self._halvings(1.3 * 360 * self.pixels_per_degree / (2 if plane else 1) / width)
        parts = _parts(tracks, plane, halvings)
        key = parts[0].shape, shift, width, turn.tobytes()
        if key not in self._panoramas:
            directions = panorama_directions(turn, (width, width // 2), shift)
            self._panoramas[key] = self.lookup(directions, parts[0].shape, shift / 2**halvings)
        target = np.empty((width // 2, width), parts[0].dtype)
        self._panoramas[key].fill(self.sheet(parts), target, cubic=False)
        return target

    @cached_property
    def _panoramas(self) -> dict[object, Lookup]:
        """They are the same in every frame."""
        return {}

    def _halvings(self, reduction: float) -> int:
        """A quarter turn keeps a few pixels even in the colour planes."""
        return min(int(math.log2(max(min(reduction, 4 * self.pixels_per_degree), 1))), 3)


def _parts(tracks: Tracks, plane: int, halvings: int) -> list[Pixels]:
    parts = [track[plane] for track in tracks]
    for _ in range(halvings):
        size = max(parts[0].shape[1] // 2, 1), max(len(parts[0]) // 2, 1)
        parts = [cv2.resize(part, size, interpolation=cv2.INTER_AREA) for part in parts]
    return parts
