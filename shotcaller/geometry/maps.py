"""For each pixel of a view, the panorama pixel that it shows.

Every pixel is computed, so the seam and the poles are as exact as the rest.
"""

import math

import numpy as np

from shotcaller.arrays import Floats

f32 = np.float32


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


def panorama_grid(size: tuple[int, int], centre: tuple[float, float] | None = None) -> Floats:
    """The column of yaw 0 and the columns to a radian, then the same for rows."""
    width, height = size
    column, row = centre or ((width - 1) / 2, (height - 1) / 2)
    return np.array([column, width / math.tau, row, height / math.pi], f32)


def panorama_map(
    rays: Floats, size: tuple[int, int], panorama_size: tuple[int, int]
) -> tuple[Floats, Floats]:
    """Columns and rows for `cv2.remap`."""
    from shotcaller.geometry.kernels import fill_view

    columns, rows = np.empty((2, size[1], size[0]), f32)
    fill_view(columns, rows, np.ascontiguousarray(rays, f32), panorama_grid(panorama_size))
    return columns, rows


def turn_map(rotation: Floats, width: int) -> tuple[Floats, Floats]:
    """Columns and rows that move what a 2:1 panorama shows at `d` to `rotation @ d`."""
    from shotcaller.geometry.kernels import fill_turned

    yaw = ((np.arange(width) + 0.5) / width - 0.5) * math.tau
    columns, rows = np.empty((2, width // 2, width), f32)
    back = np.ascontiguousarray(rotation.T, f32)
    fill_turned(columns, rows, back, np.sin(yaw).astype(f32), np.cos(yaw).astype(f32))
    return columns, rows.clip(0, width // 2 - 1, out=rows)
