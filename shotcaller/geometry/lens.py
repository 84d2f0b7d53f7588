"""The rectilinear lens of a view. `fov` is horizontal, and `aspect` is width over height."""

import numpy as np
from numpy.typing import ArrayLike

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry import sphere


def half_width(fov: ArrayLike) -> Floats:
    """Half the picture's width, one unit in front of the lens."""
    return np.asarray(np.tan(np.radians(fov) / 2))


def scaled_fov(fov: ArrayLike, factor: float) -> Floats:
    """The field of view of a picture `factor` times as wide: with 1 / aspect, the vertical one."""
    return np.asarray(2 * np.degrees(np.arctan(half_width(fov) * factor)))


def rays(views: Floats, fov: ArrayLike, aspect: float, points: Floats) -> Floats:
    """The directions of picture points that run from -1 to 1, rightward and upward."""
    plane = points * half_width(fov)[..., None] * [1, 1 / aspect]
    local = np.concatenate([plane, np.ones_like(plane[..., :1])], -1)
    return sphere.unit(sphere.turned(views, local))


def sees(views: Floats, fov: ArrayLike, aspect: float, directions: Floats) -> Bools:
    local = sphere.turned_back(views, directions)
    reach = local[..., 2] * half_width(fov)
    return (np.abs(local[..., 0]) <= reach) & (np.abs(local[..., 1]) * aspect <= reach)


def outline(view: Floats, fov: float, aspect: float, points_per_side: int = 32) -> Floats:
    """Directions round the edge of a view, clockwise from the top left."""
    along = np.linspace(-1, 1, points_per_side, endpoint=False)
    edge = np.ones_like(along)
    points = np.stack([np.r_[along, edge, -along, -edge], np.r_[edge, -along, -edge, along]], -1)
    return rays(view, fov, aspect, points)
