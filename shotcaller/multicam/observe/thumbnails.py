"""Small copies of frames, by which to tell whether two show the same."""

import av
import cv2
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.frames import planes


def thumbnail(frame: av.VideoFrame, size: tuple[int, int]) -> Floats:
    """Y, U and V, in levels of 255."""
    small = np.array([cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in planes(frame)])
    return np.asarray(small / (4 if small.dtype == np.uint16 else 1))
