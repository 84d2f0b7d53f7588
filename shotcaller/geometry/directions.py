"""Directions for whole pictures, and where cube faces and fisheye lenses show them.

Directions come as three rows, x, y and z, of any length each, so that the loops vectorise.
"""

import math

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry.maps import f32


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


def cube_map(directions: Floats, table: Floats, equi_angular: bool) -> Floats:
    """Columns and rows, as two rows.

    `table` has a 2x3 matrix for each of the faces +x, -x, +y, -y, +z and -z. It takes the other
    two coordinates on that face, in the order x, y, z, and 1, to a column and a row.
    """
    from shotcaller.geometry.kernels import meet_cube, place_on_faces

    places, faces = np.empty((2, directions.shape[1]), f32), np.empty(directions.shape[1], np.uint8)
    meet_cube(np.ascontiguousarray(directions, f32), equi_angular, places[0], places[1], faces)
    place_on_faces(places[0], places[1], faces, np.ascontiguousarray(table, f32))
    return places


def fisheye_map(
    directions: Floats, lenses: Floats, back: Floats, *, further: bool = False
) -> tuple[Floats, Floats]:
    """Columns and rows in the nearer, or the `further`, of two equidistant lenses.

    Each of `lenses` is its centre's column and row, and its columns and rows to the radian. The
    first looks along z, and `back` is the second's orientation. Also gives each direction's z at
    unit length: the sine of its angle from the seam.
    """
    from shotcaller.geometry.kernels import through_lenses

    places, rise = np.empty((2, directions.shape[1]), f32), np.empty(directions.shape[1], f32)
    table = np.zeros((5, 4), f32)
    table[:2], table[2:, :3] = lenses, back.T
    directions = np.ascontiguousarray(directions, f32)
    through_lenses(directions, table, further, places[0], places[1], rise)
    return places, rise
