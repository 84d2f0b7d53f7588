"""Six faces of a cube: cube maps, YouTube's equi-angular ones, and the GoPro MAX's two tracks.

The faces are copied onto a sheet, each inside a gutter that continues it with its neighbours, so
interpolation across an edge is like any other.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import cv2
import numpy as np

from shotcaller.arrays import Floats, Ints, Pixels
from shotcaller.geometry.directions import cube_map
from shotcaller.media.projections.layout import LookedUp, Lookup
from shotcaller.timeline.plan import Projection

GUTTER = 4
X, Y, Z = np.eye(3)
# Each face's centre, and the directions of its columns and of its rows, in reading order.
LEFT, FRONT, RIGHT, BACK = (-X, Z, -Y), (Z, X, -Y), (X, -Z, -Y), (-Z, -X, -Y)
_STRIPS = np.array([LEFT, FRONT, RIGHT, (-Y, -Z, -X), (-Z, Y, -X), (Y, Z, -X)])
FACES: dict[Projection, Floats] = {
    "cubemap": np.array([RIGHT, LEFT, (Y, X, Z), (-Y, X, -Z), FRONT, BACK]),
    "cubemap-turned": np.array([RIGHT, LEFT, (Y, -X, -Z), (-Y, -X, Z), FRONT, BACK]),
    "eac": _STRIPS,
    "gopro-max": _STRIPS,
}
EAC_PADDING = 2
MAX_OVERLAPS = {(4096, 1344): 64, (2272, 736): 32}
"""By the size of a track: the columns that the two lenses share in the middle of a side face."""


@dataclass(frozen=True)
class Cube(LookedUp):
    projection: Projection
    width: int
    height: int
    padding: int = 0
    """The pixels round each face of a cube map that belong to its neighbours."""

    @property
    def track_count(self) -> int:
        return 2 if self.projection == "gopro-max" else 1

    @property
    def pixels_per_degree(self) -> float:
        return float(np.ptp(self.bounds[:, 0], axis=1).max() * self.width / 90)

    @property
    def is_equi_angular(self) -> bool:
        return self.projection in ("eac", "gopro-max")

    def sheet(self, parts: Sequence[Pixels]) -> Pixels:
        plan = _plan(self, parts[0].shape)
        sheet = np.empty(plan.shape, parts[0].dtype)
        for index, (cut, slot) in enumerate(zip(plan.cuts, plan.slots, strict=True)):
            face = parts[index // 3 % len(parts)][cut]
            if face.shape == sheet[slot].shape:
                sheet[slot] = face
            else:
                _join_halves(face, sheet[slot])
        columns, rows = plan.gutter_places
        sheet.ravel()[plan.gutter] = cv2.remap(sheet, columns, rows, cv2.INTER_LINEAR)
        return sheet

    def lookup(self, directions: Floats, shape: tuple[int, int], shift: float) -> Lookup:
        table = _plan(self, shape).table - [[0, 0, shift], [0, 0, 0]]
        return Lookup(cube_map(directions, table, self.is_equi_angular))

    def cut_edges(self, image: Pixels) -> Floats:
        """Each edge of the cube that a single track's layout cuts open, as its faces show it."""
        columns, rows = _edge_pixels(self, image.shape)
        return np.asarray(image[rows, columns], float)

    @cached_property
    def bounds(self) -> Floats:
        """For each face, its left and right and then its top and bottom, as shares of its track."""
        across, down = np.linspace(0, 1, 4), np.array([[0, 0.5], [0.5, 1]])
        inset = np.array([[self.padding / self.width], [self.padding / self.height]])
        if self.projection == "eac":
            across = EAC_PADDING / self.width + across * (1 - 2 * EAC_PADDING / self.width)
            inset = np.array([[0], [EAC_PADDING / self.height]])
        elif self.projection == "gopro-max":
            side = (1 - self.height / self.width) / 2
            across, down = np.array([0, side, 1 - side, 1]), np.array([[0, 1], [0, 1]])
        cells = [[across[face % 3 : face % 3 + 2], down[face // 3]] for face in range(6)]
        return np.asarray(np.array(cells) + inset * [1, -1])


@dataclass(frozen=True)
class _Plan:
    """How one size of plane becomes a sheet."""

    shape: tuple[int, int]
    cuts: list[tuple[slice, slice]]
    slots: list[tuple[slice, slice]]
    table: Floats
    gutter: Ints
    gutter_places: Floats


@lru_cache(maxsize=32)
def _plan(cube: Cube, shape: tuple[int, int]) -> _Plan:
    faces, exact = FACES[cube.projection], cube.bounds * np.array(shape[::-1])[:, None]
    whole = np.round(exact).astype(int)
    lost = np.zeros((6, 2), int)
    if cube.projection == "gopro-max":
        lost[[0, 2, 3, 5], 0] = MAX_OVERLAPS[cube.width, cube.height] * shape[1] // cube.width
    sizes = np.ptp(whole, axis=2) - lost
    cell = sizes.max(axis=0) + 2 * GUTTER
    corners = np.array([(face % 3, face // 3) for face in range(6)]) * cell + GUTTER
    halves = (np.ptp(exact, axis=2) - lost) / 2
    centres = corners + exact[..., 0] - whole[..., 0] + halves - 0.5

    table = np.empty((6, 2, 3))
    for face, (centre, *axes) in enumerate(faces):
        axis = int(np.abs(centre).argmax())
        row = 2 * axis + int(centre[axis] < 0)
        table[row, :, :2] = np.delete(axes, axis, axis=1) * halves[face, :, None]
        table[row, :, 2] = centres[face]

    slots = [
        _window(np.c_[start, start + size]) for start, size in zip(corners, sizes, strict=True)
    ]
    spare = np.ones((2 * cell[1], 3 * cell[0]), bool)
    for slot in slots:
        spare[slot] = False
    gutter = np.flatnonzero(spare)
    gutter = np.pad(gutter, (0, -len(gutter) % 256), "edge")
    points = np.stack(np.divmod(gutter, spare.shape[1])[::-1], -1)
    owner = (points // cell) @ [1, 3]
    local = ((points - centres[owner]) / halves[owner]).clip(-1.5, 1.5)
    local = np.tan(local * math.pi / 4) if cube.is_equi_angular else local
    directions = faces[owner, 0] + (local[..., None] * faces[owner, 1:]).sum(1)
    places = cube_map(directions.T, table, cube.is_equi_angular).T
    shown = (places // cell).astype(int) @ [1, 3]
    # Held clear of the gutter itself, which is not filled yet.
    places = places.clip(corners[shown], corners[shown] + sizes[shown] - 1)
    maps = np.ascontiguousarray(places.T, np.float32).reshape(2, -1, 256)
    return _Plan(spare.shape, [*map(_window, whole)], slots, table, gutter.reshape(-1, 256), maps)


@lru_cache(maxsize=32)
def _edge_pixels(cube: Cube, shape: tuple[int, int]) -> Ints:
    """Columns and rows, by edge, by face, and along the edge."""
    faces, along = FACES[cube.projection], np.linspace(-0.95, 0.95, 48)[:, None]
    bounds = cube.bounds * np.array(shape[::-1])[:, None]
    edges = []
    for pair in map(list, combinations(range(6), 2)):
        if (middle := faces[pair, 0].sum(0)).any():
            points = middle + along * np.cross(*faces[pair, 0])
            low, high = bounds[pair, None, :, 0], bounds[pair, None, :, 1]
            places = low + (points @ faces[pair, 1:].swapaxes(1, 2) + 1) / 2 * (high - low)
            if np.abs(places[0] - places[1]).max() > 8:
                edges.append(places.clip(low + 1, high - 1.01))
    return np.moveaxis(np.array(edges).astype(int), -1, 0)


def _window(bounds: Ints) -> tuple[slice, slice]:
    return slice(*bounds[1]), slice(*bounds[0])


def _join_halves(face: Pixels, target: Pixels) -> None:
    """A side face of the MAX is half from each lens, and they fade where they overlap."""
    cut, overlap = face.shape[1] // 2, face.shape[1] - target.shape[1]
    start = cut - overlap
    target[:, :start], target[:, cut:] = face[:, :start], face[:, cut + overlap :]
    weights = (np.arange(overlap, dtype=np.float32) + 0.5) / overlap
    blend = face[:, start:cut] * (1 - weights) + face[:, cut : cut + overlap] * weights
    target[:, start:cut] = blend + 0.5
