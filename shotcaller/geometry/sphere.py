"""Directions and rotations. x points right, y up, and z at the centre of the panorama.

Angles are degrees. Every function takes single values or arrays of them.
"""

import numpy as np
from numpy.typing import ArrayLike

from shotcaller.arrays import Floats

UP = np.array([0.0, 1.0, 0.0])


def wrap(degrees: ArrayLike) -> Floats:
    """The same angle, from -180 up to 180."""
    return np.asarray((np.asarray(degrees, float) + 180) % 360 - 180)


def unit(vectors: Floats) -> Floats:
    length: Floats = np.sqrt((vectors * vectors).sum(-1, keepdims=True))
    return vectors / np.maximum(length, 1e-12)


def direction(yaw: ArrayLike, pitch: ArrayLike) -> Floats:
    across, up = np.broadcast_arrays(np.radians(yaw), np.radians(pitch))
    return np.stack([np.cos(up) * np.sin(across), np.sin(up), np.cos(up) * np.cos(across)], -1)


def angles(directions: Floats) -> tuple[Floats, Floats]:
    """Yaw and pitch."""
    x, y, z = directions[..., 0], directions[..., 1], directions[..., 2]
    return np.degrees(np.arctan2(x, z)), np.degrees(np.arctan2(y, np.hypot(x, z)))


def separation(first: Floats, second: Floats) -> Floats:
    """The angle between unit vectors."""
    half_chord = np.linalg.norm(first - second, axis=-1) / 2
    return np.asarray(2 * np.degrees(np.arcsin(np.minimum(half_chord, 1))))


def orientation(yaw: ArrayLike, pitch: ArrayLike, roll: ArrayLike = 0.0) -> Floats:
    """A view as a matrix whose columns are its right, up and forward directions.

    Positive roll turns the camera clockwise, as seen from behind it.
    """
    radians = np.radians(np.broadcast_arrays(yaw, pitch, roll))
    (cy, cp, cr), (sy, sp, sr) = np.cos(radians), np.sin(radians)
    matrix = np.empty((*radians.shape[1:], 3, 3))
    matrix[..., 0, 0], matrix[..., 0, 1] = cy * cr + sy * sp * sr, cy * sr - sy * sp * cr
    matrix[..., 1, 0], matrix[..., 1, 1] = -cp * sr, cp * cr
    matrix[..., 2, 0], matrix[..., 2, 1] = cy * sp * sr - sy * cr, -sy * sr - cy * sp * cr
    matrix[..., 0, 2], matrix[..., 1, 2], matrix[..., 2, 2] = cp * sy, sp, cp * cy
    return matrix


def orientation_angles(views: Floats) -> tuple[Floats, Floats, Floats]:
    """Yaw, pitch and roll: the inverse of `orientation`."""
    yaw, pitch = angles(views[..., 2])
    right = turned_back(orientation(yaw, pitch), views[..., 0])
    return yaw, pitch, np.degrees(np.arctan2(-right[..., 1], right[..., 0]))


def turned_path(rotations: Floats, path: Floats) -> Floats:
    """Rows of yaw, pitch, roll and fov, once the sphere that they look at is turned."""
    if (rotations == np.eye(3)).all():
        return path
    views = rotations @ orientation(path[..., 0], path[..., 1], path[..., 2])
    return np.stack([*orientation_angles(views), path[..., 3]], -1)


def facing(directions: Floats) -> Floats:
    """The upright view of each direction."""
    return orientation(*angles(directions))


def turned(rotations: Floats, vectors: Floats) -> Floats:
    return (rotations @ vectors[..., None])[..., 0]


def turned_back(rotations: Floats, vectors: Floats) -> Floats:
    return (vectors[..., None, :] @ rotations)[..., 0, :]


def about(axis_radians: Floats) -> Floats:
    """The rotation about each axis by that axis's length."""
    angle = np.linalg.norm(axis_radians, axis=-1)[..., None, None]
    skew = np.cross(np.eye(3), unit(axis_radians)[..., None, :])
    return np.asarray(np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew)


def offsets(views: Floats, directions: Floats) -> Floats:
    """How far right of and above each view's centre a direction lies, along the great circle."""
    local = turned_back(views, directions)
    sideways = np.hypot(local[..., :1], local[..., 1:2])
    return np.asarray(np.degrees(np.arctan2(sideways, local[..., 2:])) * unit(local[..., :2]))


def offset_by(views: Floats, right_and_up: Floats) -> Floats:
    """The inverse of `offsets`."""
    angle = np.radians(np.hypot(right_and_up[..., :1], right_and_up[..., 1:]))
    return turned(views, np.concatenate([np.sin(angle) * unit(right_and_up), np.cos(angle)], -1))


def pixel_direction(x: ArrayLike, y: ArrayLike, width: int) -> Floats:
    """The direction of a pixel's centre in a 2:1 panorama."""
    step = 360 / width
    return direction((np.asarray(x) + 0.5) * step - 180, 90 - (np.asarray(y) + 0.5) * step)
