"""Directions for whole pictures, and where cube faces and fisheye lenses show them.

Directions come as three rows, x, y and z, of any length each, so that the loops vectorise.
"""

import math

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry.maps import arctan2, compiled, f32


def view_directions(rays: Floats, size: tuple[int, int]) -> Floats:
    """Of each pixel of a view, row by row. `rays` is from `pixel_rays`."""
    rays = rays.astype(f32)
    along = rays[:, :1] * np.arange(size[0], dtype=f32)
    starts = rays[:, 1:2] * np.arange(size[1], dtype=f32) + rays[:, 2:]
    return (starts[:, :, None] + along[:, None]).reshape(3, -1)


def panorama_directions(turn: Floats, size: tuple[int, int], shift: float = 0.0) -> Floats:
    """What `turn` takes to each pixel of a panorama, whose samples lie `shift` pixels right."""
    yaw = (((np.arange(size[0]) + 0.5 + shift) / size[0] - 0.5) * math.tau).astype(f32)
    pitch = ((0.5 - (np.arange(size[1])[:, None] + 0.5) / size[1]) * math.pi).astype(f32)
    x, y, z = np.cos(pitch) * np.sin(yaw), np.sin(pitch), np.cos(pitch) * np.cos(yaw)
    return np.stack([(a * x + b * y + c * z).ravel() for a, b, c in turn.T.astype(f32)])


@compiled()
def _meet_cube(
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
def _place(columns: Floats, rows: Floats, faces: Ints, table: Floats) -> None:
    for index in range(len(faces)):
        a, b, face = columns[index], rows[index], faces[index]
        columns[index] = table[face, 0, 0] * a + table[face, 0, 1] * b + table[face, 0, 2]
        rows[index] = table[face, 1, 0] * a + table[face, 1, 1] * b + table[face, 1, 2]


def cube_map(directions: Floats, table: Floats, equi_angular: bool) -> Floats:
    """Columns and rows, as two rows.

    `table` has a 2x3 matrix for each of the faces +x, -x, +y, -y, +z and -z. It takes the other
    two coordinates on that face, in the order x, y, z, and 1, to a column and a row.
    """
    places, faces = np.empty((2, directions.shape[1]), f32), np.empty(directions.shape[1], np.uint8)
    _meet_cube(np.ascontiguousarray(directions, f32), equi_angular, places[0], places[1], faces)
    _place(places[0], places[1], faces, np.ascontiguousarray(table, f32))
    return places


@compiled()
def _through_lenses(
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


def fisheye_map(
    directions: Floats, lenses: Floats, back: Floats, *, further: bool = False
) -> tuple[Floats, Floats]:
    """Columns and rows in the nearer, or the `further`, of two equidistant lenses.

    Each of `lenses` is its centre's column and row, and its columns and rows to the radian. The
    first looks along z, and `back` is the second's orientation. Also gives each direction's z at
    unit length: the sine of its angle from the seam.
    """
    places, rise = np.empty((2, directions.shape[1]), f32), np.empty(directions.shape[1], f32)
    table = np.zeros((5, 4), f32)
    table[:2], table[2:, :3] = lenses, back.T
    directions = np.ascontiguousarray(directions, f32)
    _through_lenses(directions, table, further, places[0], places[1], rise)
    return places, rise
