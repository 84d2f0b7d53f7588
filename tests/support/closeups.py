"""AMI's real close-up frames, and the heads in a single picture."""

from functools import cache
from types import SimpleNamespace

import av
import cv2
import numpy as np

from shotcaller.multicam.observe.heads.crops import Canvas
from shotcaller.multicam.observe.heads.follow import HeadFollower
from shotcaller_inference.backend import default_backend


@cache
def closeup_frames(data):
    """Each strip's three RGB frames, by its name."""
    paths = sorted((data / "meetings" / "closeup-frames").glob("*.jpg"))
    return {path.stem: np.hsplit(cv2.imread(path, cv2.IMREAD_COLOR_RGB), 3) for path in paths}


def canvas_of(picture):
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
    shape = SimpleNamespace(aspect=frame.width / frame.height)
    return Canvas(frame.reformat(format="yuv420p"), shape)


def heads_in(picture):
    canvas = canvas_of(picture)
    return [head for head in HeadFollower(canvas.aspect, default_backend()).step(canvas, 0) if head]
