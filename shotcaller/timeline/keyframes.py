"""Between keyframes and one value for every frame.

A camera path is an array with a row of yaw, pitch, roll and fov for each frame.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.timeline.fields import LAST_FRAME
from shotcaller.timeline.plan import CropKey, Plan, ViewKey

DECIMALS = 3
_APART = LAST_FRAME + 1


def view_path(keys: Sequence[ViewKey], start: int, end: int) -> Floats:
    """Yaw and roll take the short way round. The first and last keyframes hold."""
    return _views(keys, np.array([key.frame for key in keys]), np.arange(start, end))


def crop_path(keys: Sequence[CropKey], start: int, end: int) -> Floats:
    values = np.array([(key.x, key.y, key.width) for key in keys])
    return _between(np.array([key.frame for key in keys]), values, np.arange(start, end))


def programme_path(plan: Plan) -> Floats:
    """The main view in each frame of the programme; NaN where that is a flat picture."""
    shots = plan.shots
    lengths = np.array([shot.end - shot.start for shot in shots])
    path = np.full((lengths.sum(), 4), np.nan)
    if viewed := [shot for shot in shots if shot.view]:
        # All shots at once, each on a stretch of its own of one long axis.
        axis = [(n * _APART + key.frame) for n, shot in enumerate(viewed) for key in shot.view]
        frames = [
            np.arange(n * _APART + shot.start, n * _APART + shot.end)
            for n, shot in enumerate(viewed)
        ]
        sizes = np.array([len(shot.view) for shot in viewed])
        known, lasts, counts = np.array(axis), sizes.cumsum() - 1, list(map(len, frames))
        held = (known[edge].repeat(counts) for edge in (lasts - sizes + 1, lasts))
        keys = [key for shot in viewed for key in shot.view]
        rows = np.repeat([bool(shot.view) for shot in shots], lengths)
        path[rows] = _views(keys, known, np.concatenate(frames).clip(*held))
    return path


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


def _views(keys: Sequence[ViewKey], known: Ints, frames: Ints) -> Floats:
    values = np.array([(key.yaw, key.pitch, key.roll, key.fov) for key in keys])
    values[:, ::2] = np.unwrap(values[:, ::2], period=360, axis=0)
    path = _between(known, values, frames)
    path[:, ::2] = sphere.wrap(path[:, ::2])
    return path


def _between(known: Ints, values: Floats, frames: Ints) -> Floats:
    return np.stack([np.interp(frames, known, column) for column in values.T], -1)
