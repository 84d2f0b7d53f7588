"""Resampling an equirectangular panorama, plane by plane: a view of it, or the whole of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import lens, sphere
from shotcaller.geometry.maps import panorama_grid, pixel_rays, turn_map
from shotcaller.geometry.resampling import resample_panorama

INTERPOLATIONS = {"linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}
BAND_ROWS = 96
# H.264 and HEVC put a chroma sample over the left of the two luma columns that it serves.
CHROMA_SHIFT = -0.25


@dataclass(frozen=True)
class _View:
    """A view about its own meridian, which puts the seam behind it."""

    yaw: float
    ahead: Floats
    half_width: float
    aspect: float
    extent: tuple[float, float, float]
    """The furthest yaw, and the highest and lowest pitch, that it sees."""

    @classmethod
    def of(cls, view: Floats, aspect: float) -> "_View":
        yaw, pitch, roll, fov = view.tolist()
        ahead = sphere.orientation(0, pitch, roll)
        return cls(yaw, ahead, float(lens.half_width(fov)), aspect, _extent(ahead, fov, aspect))


def warp(
    panorama: Sequence[Pixels], target: Sequence[Pixels], view: Floats, interpolation: str
) -> None:
    """Fill the Y, U and V of `target` with a view: yaw, pitch, roll and fov."""
    seen = _View.of(view, target[0].shape[1] / len(target[0]))
    for plane, shift in enumerate((0.0, CHROMA_SHIFT, CHROMA_SHIFT)):
        _warp_plane(panorama[plane], target[plane], seen, interpolation == "cubic", shift)


def look(panorama: Pixels, view: Floats, size: tuple[int, int]) -> Pixels:
    """A view of a panorama whose colours are interleaved."""
    seen, result = _View.of(view, size[0] / size[1]), np.empty((3, *size[::-1]), panorama.dtype)
    for source, target in zip(cv2.split(panorama), result, strict=True):
        _warp_plane(source, target, seen, True, 0.0)
    return np.dstack([*result])


def shrunk(plane: Pixels, width: int, height: int) -> Pixels:
    """Halving is by far OpenCV's quickest way down, so it goes as far as it can."""
    while plane.shape[1] >= 2 * width and len(plane) >= 2 * height:
        half = plane.shape[1] // 2, len(plane) // 2
        plane = cv2.resize(plane[: 2 * half[1], : 2 * half[0]], half, interpolation=cv2.INTER_AREA)
    return plane if plane.shape == (height, width) else cv2.resize(plane, (width, height))


def turned(image: Pixels, rotation: Floats) -> Pixels:
    if np.allclose(rotation, np.eye(3), atol=1e-5):
        return image
    maps = turn_map(rotation, image.shape[1])
    return cv2.remap(image, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def _warp_plane(source: Pixels, target: Pixels, view: _View, cubic: bool, shift: float) -> None:
    (source_height, source_width), (height, width) = source.shape, target.shape
    meridian = (view.yaw / 360 + 0.5) * source_width - 0.5 - shift
    radians_per_pixel = 2 * view.half_width / width
    blur = (
        blur_sigma(radians_per_pixel * source_width / math.tau),
        blur_sigma(radians_per_pixel * source_height / math.pi),
    )
    reach, highest, lowest = view.extent
    margin = 4 + math.ceil(3 * max(blur))
    half_span = math.ceil(reach / 360 * source_width) + margin
    columns = range(round(meridian) - half_span, round(meridian) + half_span + 1)
    rows = range(
        math.floor((90 - highest) / 180 * source_height) - margin,
        math.ceil((90 - lowest) / 180 * source_height) + margin,
    )
    region = _region(source, columns, rows)
    if any(blur):
        region = _softened(region, rows, source_height, *blur)
    rays = pixel_rays(view.ahead, view.half_width, view.half_width / view.aspect, (width, height))
    rays[:, 2] += shift * rays[:, 0]
    centre = meridian - columns.start, (source_height - 1) / 2 - rows.start
    grid = panorama_grid((source_width, source_height), centre)
    resample_panorama(region, rays, grid, target, cubic=cubic)


def _extent(ahead: Floats, fov: float, aspect: float) -> tuple[float, float, float]:
    yaw, pitch = sphere.angles(lens.outline(ahead, fov, aspect))
    zenith, nadir = lens.sees(ahead, fov, aspect, np.array([sphere.UP, -sphere.UP]))
    # The extremes of pitch can fall between the outline's points.
    slack = math.degrees(float(lens.half_width(fov)) * max(1, 1 / aspect) / 32)
    return (
        180.0 if zenith or nadir or np.abs(yaw).max() > 90 else float(np.abs(yaw).max()),
        90.0 if zenith else min(float(pitch.max()) + slack, 90),
        -90.0 if nadir else max(float(pitch.min()) - slack, -90),
    )


def _region(plane: Pixels, columns: range, rows: range) -> Pixels:
    """Part of a panorama, continued across the seam and over the poles."""
    height, width = plane.shape[:2]
    region = _wrapped(plane[max(rows.start, 0) : rows.stop], columns.start, len(columns))
    if rows.start >= 0 and rows.stop <= height:
        return region
    opposite = columns.start + width // 2
    above = np.minimum(-1 - np.arange(rows.start, 0), height - 1)
    below = np.maximum(2 * height - 1 - np.arange(height, rows.stop), 0)
    over, under = (_wrapped(plane[part], opposite, len(columns)) for part in (above, below))
    return np.vstack([over, region, under])


def _wrapped(band: Pixels, start: int, count: int) -> Pixels:
    start %= band.shape[1]
    part = band[:, start : start + count]
    missing = count - part.shape[1]
    return np.hstack([part, _wrapped(band, 0, missing)]) if missing else part


def blur_sigma(reduction: float) -> float:
    """The blur that removes detail finer than the output can hold. It grows smoothly from none."""
    sigma = 0.5 * math.sqrt(max(reduction**2 - 1, 0))
    return sigma if sigma > 0.3 else 0.0


def _softened(region: Pixels, rows: range, height: int, across: float, down: float) -> Pixels:
    """Rows near a pole are stretched, so they take more blur for the same angle."""
    soft = np.empty_like(region)
    if down:
        region = cv2.GaussianBlur(region, (1, 2 * math.ceil(2.5 * down) + 1), 0, sigmaY=down)
    for top in range(0, len(region), BAND_ROWS):
        band = slice(top, top + BAND_ROWS)
        middle = rows.start + top + len(region[band]) / 2
        sigma = max(across, 0.1) / max(math.sin(math.pi * middle / height), 0.2)
        cv2.GaussianBlur(region[band], (2 * math.ceil(2.5 * sigma) + 1, 1), sigma, soft[band])
    return soft
