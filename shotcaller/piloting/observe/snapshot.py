"""One frame of the sphere, at the sizes and in the views that observing it takes."""

import math
from dataclasses import dataclass

import av
import cv2
import numpy as np

from shotcaller.arrays import Bytes, Floats, Pixels
from shotcaller.geometry.maps import panorama_map, pixel_rays
from shotcaller.media.frames import planes
from shotcaller.media.probe import Picture
from shotcaller.media.spheres import Panorama
from shotcaller.media.warp import shrunk

WORKING_WIDTH = 960


def _eight_bit(plane: Pixels) -> Bytes:
    return plane if plane.dtype == np.uint8 else (plane >> 2).astype(np.uint8)


@dataclass(frozen=True)
class Pyramid:
    """Brightness at the working width, then a half, a quarter and an eighth of it."""

    levels: list[Pixels]

    @classmethod
    def of(cls, panorama: Panorama) -> "Pyramid":
        levels = [_eight_bit(panorama.unrolled(0, WORKING_WIDTH))]
        for _ in range(3):
            levels.append(shrunk(levels[-1], len(levels[-1]), len(levels[-1]) // 2))
        return cls(levels)

    def patch(self, view: Floats, radians_per_pixel: float, side: int) -> Pixels:
        """An undistorted square, from the level nearest its own sharpness."""
        reduction = radians_per_pixel * WORKING_WIDTH / math.tau
        level = self.levels[min(int(math.log2(max(reduction, 1)) + 0.3), len(self.levels) - 1)]
        return _sample(
            level, view, radians_per_pixel * side / 2, radians_per_pixel * side / 2, (side, side)
        )


@dataclass(frozen=True)
class Snapshot:
    panorama: Panorama
    pyramid: Pyramid

    @property
    def picture(self) -> Picture:
        return self.panorama.picture

    def panorama_rgb(self, width: int) -> Pixels:
        frame = av.VideoFrame(width, width // 2, "yuv420p")
        for index, target in enumerate(planes(frame)):
            target[:] = _eight_bit(self.panorama.unrolled(index, target.shape[1]))
        return self._rgb(frame)

    def view_rgb(self, yaw: float, pitch: float, fov: float, side: int) -> Pixels:
        frame = av.VideoFrame(side, side, "yuv420p10le" if self.picture.deep else "yuv420p")
        self.panorama.draw(planes(frame), np.array([yaw, pitch, 0, fov]), "linear")
        return self._rgb(frame)

    def colours(self, view: Floats, size: Floats) -> Floats:
        """Mean Y, U and V of the top, middle and bottom of a box, scaled by what they tell."""
        half_width, half_height = np.tan(np.radians(np.minimum(size * [0.22, 0.42], 55)))
        zones = [_sample(p, view, half_width, half_height, (8, 24)) for p in self.panorama.planes]
        means = np.array(zones).reshape(3, 3, -1).mean(axis=-1) / (4 if self.picture.deep else 1)
        return np.asarray(((means - 128) / [[35], [9], [9]]).ravel())

    def _rgb(self, frame: av.VideoFrame) -> Pixels:
        self.picture.colour.tag(frame)
        matrix = self.picture.colour.effective_matrix
        return frame.reformat(format="rgb24", src_colorspace=matrix, threads=1).to_ndarray()


def _sample(
    plane: Pixels, view: Floats, half_width: float, half_height: float, size: tuple[int, int]
) -> Pixels:
    height, width = plane.shape
    maps = panorama_map(pixel_rays(view, half_width, half_height, size), size, (width, height))
    return cv2.remap(plane, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
