"""The compiled loops behind `maps`, `directions` and `resampling`.

The arithmetic is written so that the compiler can vectorise it, which the library's arctangent
would prevent. Numba takes 50 MB, so this is imported only when a picture is drawn.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from shotcaller.arrays import Floats, Ints, Pixels

F = TypeVar("F", bound=Callable[..., Any])
f32 = np.float32
i32 = np.int32
u32 = np.uint32
Source = tuple[Pixels, i32, i32, i32]
"""Each sample with the three after it as one word, the stride, and the last column and row."""
Target = tuple[Pixels, int, int, int]
"""The samples in one line, the stride, the width and the height."""
Scratch = tuple[Pixels, tuple[Pixels, ...]]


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


@compiled(inline="always")
def _place_row(columns: Floats, rows: Floats, row: int, rays: Floats, grid: Floats) -> None:
    step_x, step_y, step_z = rays[0, 0], rays[1, 0], rays[2, 0]
    centre_column, columns_per_radian = grid[0], grid[1]
    centre_row, rows_per_radian = grid[2], grid[3]
    start_x = rays[0, 2] + f32(row) * rays[0, 1]
    start_y = rays[1, 2] + f32(row) * rays[1, 1]
    start_z = rays[2, 2] + f32(row) * rays[2, 1]
    for column in range(len(columns)):
        along = f32(i32(column))
        x, y, z = start_x + along * step_x, start_y + along * step_y, start_z + along * step_z
        columns[column] = centre_column + columns_per_radian * arctan2(x, z)
        rows[column] = centre_row - rows_per_radian * arctan2(y, np.sqrt(x * x + z * z))


@compiled()
def fill_view(columns: Floats, rows: Floats, rays: Floats, grid: Floats) -> None:
    for row in range(len(columns)):
        _place_row(columns[row], rows[row], row, rays, grid)


@compiled()
def fill_turned(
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


@compiled()
def meet_cube(
    directions: Floats, equi_angular: bool, first: Floats, second: Floats, faces: Ints
) -> None:
    xs, ys, zs = directions[0], directions[1], directions[2]
    for index in range(len(xs)):
        x, y, z = xs[index], ys[index], zs[index]
        depth = max(abs(x), abs(y), abs(z))
        on_x, on_z = abs(x) >= depth, (abs(x) < depth) & (abs(y) < depth)
        a, b = (y if on_x else x), (y if on_z else z)
        main = x if on_x else z if on_z else y
        faces[index] = (0 if on_x else 4 if on_z else 2) + (main < 0)
        first[index] = arctan2(a, depth) * f32(4 / math.pi) if equi_angular else a / depth
        second[index] = arctan2(b, depth) * f32(4 / math.pi) if equi_angular else b / depth


@compiled()
def place_on_faces(columns: Floats, rows: Floats, faces: Ints, table: Floats) -> None:
    for index in range(len(faces)):
        a, b, face = columns[index], rows[index], faces[index]
        columns[index] = table[face, 0, 0] * a + table[face, 0, 1] * b + table[face, 0, 2]
        rows[index] = table[face, 1, 0] * a + table[face, 1, 1] * b + table[face, 1, 2]


@compiled()
def through_lenses(
    directions: Floats, lenses: Floats, further: bool, columns: Floats, rows: Floats, rise: Floats
) -> None:
    xs, ys, zs = directions[0], directions[1], directions[2]
    front_column, front_row, front_across, front_down = lenses[0]
    back_column, back_row, back_across, back_down = lenses[1]
    (xx, xy, xz, _), (yx, yy, yz, _), (zx, zy, zz, _) = lenses[2], lenses[3], lenses[4]
    for index in range(len(xs)):
        x, y, z = xs[index], ys[index], zs[index]
        rise[index] = z / np.sqrt(x * x + y * y + z * z)
        front = (z >= 0) != further
        right = x if front else xx * x + xy * y + xz * z
        up = y if front else yx * x + yy * y + yz * z
        ahead = z if front else zx * x + zy * y + zz * z
        off_axis = np.sqrt(right * right + up * up) + f32(1e-12)
        reach = arctan2(off_axis, ahead) / off_axis
        across, down = (
            (front_across if front else back_across),
            (front_down if front else back_down),
        )
        columns[index] = (front_column if front else back_column) + across * reach * right
        rows[index] = (front_row if front else back_row) - down * reach * up


@compiled(inline="always")
def _cubic_weights(place: f32) -> tuple[f32, f32, f32, f32]:
    """Catmull-Rom. OpenCV's sharper kernel ripples on a gradient, which costs the encoder bits."""
    t = place - np.floor(place)
    ends = f32(-0.5) * t * (f32(1) - t)
    second = (f32(1.5) * t - f32(2.5)) * t * t + f32(1)
    return ends - ends * t, second, f32(1) - ends - second, ends * t


@compiled(inline="always")
def _sample(four: Any, index: int, bits: int) -> f32:
    return f32(i32((four >> u32(index * bits)) & u32((1 << bits) - 1)))


@compiled(inline="always")
def _weighed(four: Any, weights: tuple[f32, f32, f32, f32], bits: int) -> f32:
    outer = _sample(four, 0, bits) * weights[0] + _sample(four, 3, bits) * weights[3]
    return f32(outer + _sample(four, 1, bits) * weights[1] + _sample(four, 2, bits) * weights[2])


@compiled(inline="always")
def _between(four: Any, share: f32, bits: int) -> f32:
    left = _sample(four, 1, bits)
    return f32(left + share * (_sample(four, 2, bits) - left))


@compiled()
def _resample_row(
    source: Source, columns: Floats, rows: Floats, cubic: bool, target: Pixels, scratch: Scratch
) -> None:
    """Fetching is a loop of its own, so that the loops before and after it vectorise."""
    fours, stride, last_column, last_row = source
    starts, (first, second, third, fourth) = scratch
    bits, count, down = np.iinfo(target.dtype).bits, len(target), u32(stride)
    brightest = f32(255 if bits == 8 else 1023)
    for n in range(count):
        column = min(max(i32(columns[n]), i32(1)), last_column)
        starts[n] = (min(max(i32(rows[n]), i32(1)), last_row) - 1) * stride + column - 1
    if cubic:
        for n in range(count):
            at = starts[n]
            first[n], second[n] = fours[at], fours[at + down]
            third[n], fourth[n] = fours[at + down + down], fours[at + down + down + down]
        for n in range(count):
            across, (a, b, c, d) = _cubic_weights(columns[n]), _cubic_weights(rows[n])
            level = a * _weighed(first[n], across, bits) + b * _weighed(second[n], across, bits)
            level += c * _weighed(third[n], across, bits) + d * _weighed(fourth[n], across, bits)
            target[n] = i32(min(max(level + f32(0.5), f32(0)), brightest))
    else:
        for n in range(count):
            at = starts[n] + down
            second[n], third[n] = fours[at], fours[at + down]
        for n in range(count):
            share = columns[n] - np.floor(columns[n])
            upper, lower = _between(second[n], share, bits), _between(third[n], share, bits)
            target[n] = i32(upper + (rows[n] - np.floor(rows[n])) * (lower - upper) + f32(0.5))


@compiled()
def resample_places(
    source: Source, places: Floats, cubic: bool, target: Target, scratch: Scratch
) -> None:
    samples, stride, width, height = target
    for row in range(height):
        line, part = samples[row * stride :][:width], slice(row * width, (row + 1) * width)
        _resample_row(source, places[0][part], places[1][part], cubic, line, scratch)


@compiled()
def resample_view(
    source: Source, rays: Floats, grid: Floats, cubic: bool, target: Target, scratch: Scratch
) -> None:
    samples, stride, width, height = target
    columns, rows = np.empty(width, f32), np.empty(width, f32)
    for row in range(height):
        _place_row(columns, rows, row, rays, grid)
        _resample_row(source, columns, rows, cubic, samples[row * stride :][:width], scratch)
