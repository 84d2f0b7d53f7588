"""Between keyframes and one value for every frame.

A camera path is an array with a row of yaw, pitch, roll and fov for each frame.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.timeline.plan import CropKey, Plan, ViewKey

DECIMALS = 3


def view_path(keys: Sequence[ViewKey], start: int, end: int) -> Floats:
    """Yaw and roll take the short way round. The first and last keyframes hold."""
    values = _unwrapped(np.array([(key.yaw, key.pitch, key.roll, key.fov) for key in keys]))
    path = _between([key.frame for key in keys], values, np.arange(start, end))
    path[:, ::2] = sphere.wrap(path[:, ::2])
    return path


def crop_path(keys: Sequence[CropKey], start: int, end: int) -> Floats:
    values = np.array([(key.x, key.y, key.width) for key in keys])
    return _between([key.frame for key in keys], values, np.arange(start, end))


def programme_path(plan: Plan) -> Floats:
    """The main view in each frame of the programme; NaN where that is a flat picture."""
    return np.concatenate(
        [
            view_path(shot.view, shot.start, shot.end)
            if shot.view
            else np.full((shot.end - shot.start, 4), np.nan)
            for shot in plan.shots
        ]
    )


def recording_path(plan: Plan, frame_count: int) -> Floats:
    """The same for each frame of the recording; NaN also where that is left out."""
    path = np.full((max(frame_count, plan.shots[-1].end), 4), np.nan)
    path[np.concatenate([np.arange(*kept) for kept in plan.ranges])] = programme_path(plan)
    return path


def view_keys(
    path: Floats, frames: Ints, earlier: Mapping[int, ViewKey] | None = None
) -> list[ViewKey]:
    """Keyframes that give back a path to a thousandth of a degree; a hold needs only its ends.

    Those of `earlier`, by frame, are used again where they fit: making one is the slow part.
    """
    path = path.copy()
    path[:, ::2] = sphere.wrap(path[:, ::2])
    path = path.round(DECIMALS) + 0.0
    moves = (path[1:] != path[:-1]).any(axis=1)
    needed = np.r_[True, moves] | np.r_[moves, False]
    known = (earlier or {}).get
    return [
        key
        if (key := known(frame))
        and (key.yaw, key.pitch, key.roll, key.fov) == (yaw, pitch, roll, fov)
        else ViewKey(frame=frame, yaw=yaw, pitch=pitch, roll=roll, fov=fov)
        for frame, (yaw, pitch, roll, fov) in zip(
            frames[needed].tolist(), path[needed].tolist(), strict=True
        )
    ]


def _unwrapped(values: Floats) -> Floats:
    values[:, ::2] = np.unwrap(values[:, ::2], period=360, axis=0)
    return values


def _between(known: Sequence[int], values: Floats, frames: Ints) -> Floats:
    return np.stack([np.interp(frames, known, column) for column in values.T], -1)
