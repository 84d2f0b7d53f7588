"""Cutting a model's small square picture out of a frame, without converting the whole frame."""

import cmath
from dataclasses import dataclass

import av
import cv2
import numpy as np

from shotcaller.arrays import Bytes, Floats, Pixels
from shotcaller.media.frames import planes
from shotcaller.media.probe import Picture


@dataclass(frozen=True)
class Window:
    """A square on the picture, in picture heights from the top left."""

    centre: complex
    side: float
    roll_radians: float = 0.0
    """Clockwise."""

    def placed(self, points: Floats) -> Floats:
        """Points (x, y and depth, in fractions of the window) as they lie on the picture."""
        cos, sin = np.cos(self.roll_radians), np.sin(self.roll_radians)
        turn = self.side * np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return np.asarray((points - (0.5, 0.5, 0)) @ turn + (self.centre.real, self.centre.imag, 0))


class Canvas:
    def __init__(self, frame: av.VideoFrame, picture: Picture) -> None:
        self.aspect = picture.aspect
        self._planes = planes(frame)

    def brightness(self, window: Window, size: int) -> Bytes:
        return self._cut(self._planes[0], window, size, 16)

    def colour(self, window: Window, size: int) -> Bytes:
        """RGB. The models do not mind the slight error of taking all footage as BT.601."""
        parts = [self.brightness(window, size)]
        parts += [self._cut(plane, window, size // 2, 128) for plane in self._planes[1:]]
        packed = np.concatenate([part.ravel() for part in parts]).reshape(-1, size)
        return np.asarray(cv2.cvtColor(packed, cv2.COLOR_YUV2RGB_I420), np.uint8)

    def _cut(self, plane: Pixels, window: Window, size: int, black: int) -> Bytes:
        scale = 4 if plane.dtype == np.uint16 else 1
        cut = self._sample(plane, window, size, black * scale)
        if len(cut) != size:
            cut = cv2.resize(cut, (size, size), interpolation=cv2.INTER_AREA)
        return np.asarray(cut if scale == 1 else cut // scale, np.uint8)

    def _sample(self, plane: Pixels, window: Window, size: int, black: int) -> Pixels:
        rows, columns = plane.shape
        # Sampling at twice the size and averaging keeps grain from shaking the landmarks.
        fine = 2 * size if window.side * rows > 2 * size else size
        step = cmath.rect(window.side / fine, window.roll_radians)
        first = window.centre - step * (1 + 1j) * (fine - 1) / 2
        matrix = np.array(
            [[step.real, -step.imag, first.real], [step.imag, step.real, first.imag]]
        ) * [[columns / self.aspect], [rows]]
        matrix[:, 2] -= 0.5
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(plane, matrix, (fine, fine), flags=flags, borderValue=[black])
