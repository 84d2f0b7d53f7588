"""Filling a plane of 8 or 10 bits from places in another, at over twice OpenCV's speed.

Four neighbouring samples are fetched as one word, so a cubic pixel takes four reads, not sixteen.
A place within a pixel of the source's edge takes its value from just inside.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import as_strided

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry.maps import f32

if TYPE_CHECKING:
    from shotcaller.geometry.kernels import Scratch, Source, Target


@contextmanager
def kernels_loading() -> Iterator[None]:
    """Numba takes half a second to start, which can pass while FFmpeg opens the footage."""
    plane = np.zeros((4, 4), np.uint8)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(resample_panorama, plane, np.eye(3), np.zeros(4, f32), plane, cubic=True)
        yield


def resample(source: Pixels, places: Floats, target: Pixels, *, cubic: bool) -> None:
    """`places` is two rows: the column, and the row, of each pixel of `target` in reading order."""
    from shotcaller.geometry.kernels import resample_places

    places = np.ascontiguousarray(places, f32).reshape(2, target.size)
    resample_places(_source(source), places, cubic, _target(target), _scratch(target))


def resample_panorama(
    source: Pixels, rays: Floats, grid: Floats, target: Pixels, *, cubic: bool
) -> None:
    """The same, for the places that `panorama_map` would give, which are never stored."""
    from shotcaller.geometry.kernels import resample_view

    rays = np.ascontiguousarray(rays, f32)
    resample_view(_source(source), rays, grid, cubic, _target(target), _scratch(target))


def _source(plane: Pixels) -> "Source":
    if min(plane.shape) < 4:
        plane = np.pad(plane, (0, 4), "edge")
    samples, stride, width, height = _target(plane)
    word = samples[:4].view(f"<u{4 * plane.itemsize}")
    fours = as_strided(word, (len(samples) - 3,), (plane.itemsize,), writeable=False)
    return fours, np.int32(stride), np.int32(width - 3), np.int32(height - 3)


def _target(plane: Pixels) -> "Target":
    (height, width), size = plane.shape, plane.itemsize
    assert plane.strides[1] == size and plane.strides[0] >= 0
    stride = plane.strides[0] // size
    return as_strided(plane, ((height - 1) * stride + width,), (size,)), stride, width, height


def _scratch(target: Pixels) -> "Scratch":
    width = target.shape[1]
    return np.empty(width, np.uint32), tuple(np.empty((4, width), f"u{4 * target.itemsize}"))
