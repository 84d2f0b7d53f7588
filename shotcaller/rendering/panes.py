"""Drawing one source into its part of the picture: a view of a sphere, a crop, or the whole."""

from dataclasses import dataclass

import av
import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.media.colour import Converter
from shotcaller.media.frames import planes
from shotcaller.media.probe import Picture
from shotcaller.media.spheres import Panorama
from shotcaller.media.warp import INTERPOLATIONS
from shotcaller.timeline.plan import Area

BLACK = (16, 128, 128)


@dataclass(frozen=True)
class Layer:
    """One pane of one output frame."""

    frame: av.VideoFrame | Panorama
    picture: Picture
    convert: Converter
    area: Area | None = None
    view: Floats | None = None
    crop: Floats | None = None


def compose(layers: list[Layer], size: tuple[int, int], interpolation: str) -> av.VideoFrame:
    """A new frame, so none of a source's side data, such as its spherical tag, comes along."""
    canvas = None
    for layer in layers:
        left, top, width, height = _rectangle(layer, size)
        drawn = layer.convert(_draw(layer, (width, height), interpolation))
        if (width, height) == size:
            canvas = drawn
            continue
        canvas = canvas or _black(size)
        for target, source, scale in zip(planes(canvas), planes(drawn), (1, 2, 2), strict=True):
            target[top // scale :, left // scale :][: len(source), : source.shape[1]] = source
    return canvas or _black(size)


def _black(size: tuple[int, int]) -> av.VideoFrame:
    frame = av.VideoFrame(*size, "yuv420p")
    for plane, level in zip(planes(frame), BLACK, strict=True):
        plane[:] = level
    return frame


def _rectangle(layer: Layer, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Left, top, width and height, in even pixels. A whole flat picture keeps its shape."""
    area = layer.area or Area()
    corner = np.array([area.left, area.top]) * size
    room = np.array([area.right, area.bottom]) * size - corner
    if layer.view is None and layer.crop is None:
        shape = np.array([layer.picture.aspect, 1])
        fitted = shape * (room / shape).min()
        if (room - fitted > 0.01 * room).any():
            corner, room = corner + (room - fitted) / 2, fitted
    start = np.minimum(2 * np.round(corner / 2), np.array(size) - 2)
    extent = np.clip(2 * np.round((corner + room) / 2) - start, 2, size - start)
    return int(start[0]), int(start[1]), int(extent[0]), int(extent[1])


def _draw(layer: Layer, size: tuple[int, int], interpolation: str) -> av.VideoFrame:
    drawn = av.VideoFrame(*size, "yuv420p10le" if layer.picture.deep else "yuv420p")
    frame, targets = layer.frame, planes(drawn)
    if isinstance(frame, Panorama) and layer.view is not None:
        frame.draw(targets, layer.view, interpolation)
    else:
        sources = frame.tracks[0] if isinstance(frame, Panorama) else planes(frame)
        window = _window(layer, size[0] / size[1])
        for source, target in zip(sources, targets, strict=True):
            _scale(source, target, window, INTERPOLATIONS[interpolation])
    if layer.picture.deep:
        for plane in targets:
            np.minimum(plane, 1023, out=plane)  # Cubic interpolation can overshoot ten bits.
    return drawn


def _window(layer: Layer, aspect: float) -> Floats | None:
    """Left, top, width and height in fractions of the source, shrunk and moved to lie inside it."""
    if layer.crop is None:
        return None
    extent = layer.crop[2] * np.array([1, layer.picture.aspect / aspect])
    extent /= max(extent.max(), 1)
    return np.concatenate([np.clip(layer.crop[:2] - extent / 2, 0, 1 - extent), extent])


def _scale(source: Pixels, target: Pixels, window: Floats | None, flag: int) -> None:
    size = target.shape[::-1]
    if window is None:
        cv2.resize(
            source,
            size,
            target,
            interpolation=cv2.INTER_AREA if len(source) > len(target) else flag,
        )
        return
    if (reduction := window[2] * source.shape[1] / size[0]) > 1.2:
        smaller = np.ceil(np.array(source.shape[::-1]) / reduction).astype(int)
        source = cv2.resize(source, smaller.tolist(), interpolation=cv2.INTER_AREA)
    step = window[2:] * source.shape[::-1] / size
    origin = window[:2] * source.shape[::-1] + step / 2 - 0.5
    matrix = np.column_stack([np.diag(step), origin])
    cv2.warpAffine(source, matrix, size, target, flag | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)
