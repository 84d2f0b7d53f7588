"""The measures of Deep 360 Pilot, as its authors' code computes them and as its text has them."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import lens, sphere
from shotcaller.piloting.direct.steady import SteadyFrame
from shotcaller_training.pilot.labels import Labels

MO_REACH_DEGREES = 65.625
PAPER_FOV, PAPER_ASPECT = 65.5, 4 / 3
MVD_RATE = 30
IOU_GRID = 48


@dataclass(frozen=True)
class Result:
    """What a method made of a clip."""

    path: Floats
    """Yaw, pitch, roll and fov on the footage, for each frame."""
    aspect: float
    cuts: Ints
    """The first frame of each shot after the first."""


def scores(result: Result, labels: Labels, steady: SteadyFrame, rate: float) -> dict[str, float]:
    centres = sphere.direction(result.path[:, 0], result.path[:, 1])
    yaw, pitch, roll, fov = result.path[labels.frames].T
    seen = lens.sees(sphere.orientation(yaw, pitch, roll), fov, result.aspect, labels.directions)
    steadied = steady.from_camera(np.arange(len(centres)), centres)
    return {
        "mo": float(overlap(centres[labels.frames], labels.directions).mean()),
        "iou": float(true_iou(centres[labels.frames], labels.directions).mean()),
        "mvd": velocity_difference(steadied, result.cuts, rate),
        "in_view": float(seen.mean()),
        "cuts": len(result.cuts),
    }


def overlap(centres: Floats, wanted: Floats) -> Floats:
    (yaw, pitch), (wanted_yaw, wanted_pitch) = sphere.angles(centres), sphere.angles(wanted)
    misses = np.abs([sphere.wrap(yaw - wanted_yaw), pitch - wanted_pitch])
    return np.asarray((1 - misses / MO_REACH_DEGREES).clip(min=0).prod(axis=0))


def true_iou(centres: Floats, wanted: Floats) -> Floats:
    """Of the paper's views about each pair of directions, by solid angle."""
    across = (np.arange(IOU_GRID) + 0.5) / IOU_GRID * 2 - 1
    points = np.stack(np.meshgrid(across, across), -1).reshape(-1, 2)
    rays = lens.rays(np.eye(3), PAPER_FOV, PAPER_ASPECT, points)
    solid_angles = rays[:, 2] ** 3 / (rays[:, 2] ** 3).sum()
    relative = sphere.facing(centres).swapaxes(-1, -2) @ sphere.facing(wanted)
    shared = np.array(
        [solid_angles @ lens.sees(v, PAPER_FOV, PAPER_ASPECT, rays) for v in relative]
    )
    return np.asarray(shared / (2 - shared))


def velocity_difference(centres: Floats, cuts: Ints, rate: float) -> float:
    """MVD: the mean change of the view's velocity, in degrees a frame² at 30 frames a second."""
    here = sphere.facing(centres[1:-1])
    changes = sphere.offsets(here, centres[2:]) + sphere.offsets(here, centres[:-2])
    within = ~np.isin(np.arange(1, len(centres) - 1), np.concatenate([cuts - 1, cuts]))
    mean = np.hypot(*changes[within].T).sum() / max(within.sum(), 1)
    return float(mean * (rate / MVD_RATE) ** 2)
