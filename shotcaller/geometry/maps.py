"""For each pixel of a view, the panorama pixel that it shows.

Every pixel is computed, so the seam and the poles are as exact as the rest. The arithmetic is
written so that the compiler can vectorise it, which the library's arctangent would prevent.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from shotcaller.arrays import Floats

F = TypeVar("F", bound=Callable[..., Any])
f32 = np.float32


def compiled(**options: Any) -> Callable[[F], F]:
    jit = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", **options)
    return cast(Callable[[F], F], jit)


@compiled(inline="always")
def arctan2(y: f32, x: f32) -> f32:
    """Within 1e-5 radians: a hundredth of a pixel of an 8K panorama."""
    rise, run = abs(y), abs(x)
    t = min(rise, run) / max(rise, run, f32(1e-20))
    s = t * t
    series = f32(0.05265332) + s * f32(-0.01172120)
    series = f32(0.19354346) + s * (f32(-0.11643287) + s * series)
    angle = t * (f32(0.99997726) + s * (f32(-0.33262347) + s * series))
    angle = f32(math.pi / 2) - angle if rise > run else angle
    angle = f32(math.pi) - angle if x < 0 else angle
    return -angle if y < 0 else angle


@compiled()
def _fill(columns: Floats, rows: Floats, rays: Floats, grid: Floats) -> None:
    step_x, step_y, step_z = rays[0, 0], rays[1, 0], rays[2, 0]
    centre_column, columns_per_radian, centre_row, rows_per_radian = grid
    for row in range(columns.shape[0]):
        start_x = rays[0, 2] + f32(row) * rays[0, 1]
        start_y = rays[1, 2] + f32(row) * rays[1, 1]
        start_z = rays[2, 2] + f32(row) * rays[2, 1]
        for column in range(columns.shape[1]):
            along = f32(np.int32(column))
            x, y, z = start_x + along * step_x, start_y + along * step_y, start_z + along * step_z
            level = np.sqrt(x * x + z * z)
            columns[row, column] = centre_column + columns_per_radian * arctan2(x, z)
            rows[row, column] = centre_row - rows_per_radian * arctan2(y, level)


def pixel_rays(
    view: Floats, half_width: float, half_height: float, size: tuple[int, int]
) -> Floats:
    """The matrix that takes (column, row, 1) of a view to the ray through that pixel's centre."""
    step_x, step_y = 2 * half_width / size[0], 2 * half_height / size[1]
    plane = [
        [step_x, 0, step_x / 2 - half_width],
        [0, -step_y, half_height - step_y / 2],
        [0, 0, 1],
    ]
    return np.asarray(view @ np.array(plane))


def panorama_map(
    rays: Floats,
    size: tuple[int, int],
    panorama_size: tuple[int, int],
    centre: tuple[float, float] | None = None,
) -> tuple[Floats, Floats]:
    """Columns and rows for `cv2.remap`. `centre` is where yaw and pitch are 0, if not mid-way."""
    width, height = panorama_size
    column, row = centre or ((width - 1) / 2, (height - 1) / 2)
    columns, rows = np.empty((2, size[1], size[0]), f32)
    grid = np.array([column, width / math.tau, row, height / math.pi], f32)
    _fill(columns, rows, np.ascontiguousarray(rays, f32), grid)
    return columns, rows


@compiled()
def _fill_turned(
    columns: Floats, rows: Floats, turn: Floats, sines: Floats, cosines: Floats
) -> None:
    height, width = columns.shape
    per_radian = f32(width / math.tau)
    centre_column, centre_row = f32((width - 1) / 2), f32((height - 1) / 2)
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn[0], turn[1], turn[2]
    for row in range(height):
        pitch = (centre_row - row) / per_radian
        up, out = f32(math.sin(pitch)), f32(math.cos(pitch))
        for column in range(width):
            right, front = out * sines[column], out * cosines[column]
            x, z = xx * right + xy * up + xz * front, zx * right + zy * up + zz * front
            y = yx * right + yy * up + yz * front
            columns[row, column] = centre_column + per_radian * arctan2(x, z)
            rows[row, column] = centre_row - per_radian * arctan2(y, np.sqrt(x * x + z * z))


def turn_map(rotation: Floats, width: int) -> tuple[Floats, Floats]:
    """Columns and rows that move what a 2:1 panorama shows at `d` to `rotation @ d`."""
    yaw = ((np.arange(width) + 0.5) / width - 0.5) * math.tau
    columns, rows = np.empty((2, width // 2, width), f32)
    back = np.ascontiguousarray(rotation.T, f32)
    _fill_turned(columns, rows, back, np.sin(yaw).astype(f32), np.cos(yaw).astype(f32))
    return columns, rows.clip(0, width // 2 - 1, out=rows)
