"""Where a camera aims to hold one person: still while they sit, and eased when they get up."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.geometry.smoothing import Operator, smooth
from shotcaller.multicam.attend.people import Presence
from shotcaller.multicam.series import bridged, spans, sums_around, without_short
from shotcaller.multicam.steps import steps

SLACK_FACES, TIGHT_SLACK_FACES = (1.0, 0.6), (0.45, 0.6)
"""How far across and up a head may stray before the camera goes with it."""
SHORTEST_STRAY_SECONDS = 0.8
EASE_SECONDS = 3.0
LONGEST_BRIDGE_SECONDS = 4.0
"""A head that is lost for no longer is taken to have gone straight to where it is found."""
STANDING_ROOM = 1.3
"""How much wider someone is framed once they are well away from their seat."""
OPERATOR = Operator(moving=6.0, brisk=0.03, accelerating=60.0, jerking=200.0)
TOLERANCE_FACES = 0.4
ONLINE_LAG_SECONDS = 0.5


def aim(person: Presence, *, tight: bool, online: bool) -> Floats:
    """Steps by yaw, pitch and the face's size. Yaw runs on past the seam.

    A `tight` frame is narrow, and so allows less straying. A lost head is waited for where it was.
    """
    spot, seen = person.spot, person.seen
    rest, size = np.array([spot.yaw, spot.pitch, spot.height]), spot.height
    found = person.rows[seen, :3] - rest
    found[:, 0] = np.unwrap(sphere.wrap(found[:, 0]), period=360)
    known, found = found, found[np.maximum(seen.cumsum() - 1, 0)]
    if not online:
        gaps = np.flatnonzero(bridged(seen, steps(LONGEST_BRIDGE_SECONDS)) & ~seen)
        found[gaps] = np.transpose([np.interp(gaps, np.flatnonzero(seen), c) for c in known.T])
    # Someone who has walked round the table is back at rest.
    turns = 360 * np.round(found[:, 0] / 360)
    strays = np.hypot(found[:, 0] - turns, found[:, 1]) / size
    slack = size * np.array(TIGHT_SLACK_FACES if tight else SLACK_FACES)
    away = (np.abs(found[:, 0] - turns) > slack[0]) | (np.abs(found[:, 1]) > slack[1])
    found[:, 2] = (found[:, 2] + size) * np.interp(strays, [1, 2], [1, STANDING_ROOM]) - size
    away = away if online else without_short(away, steps(SHORTEST_STRAY_SECONDS))
    offsets = np.where(away[:, None], found, turns[:, None] * [1, 0, 0])
    if online:
        width = steps(ONLINE_LAG_SECONDS)
        for _ in range(2):
            offsets = offsets[0] + sums_around(offsets - offsets[0], width - 1) / width
        return np.asarray(rest + offsets)
    ease = steps(EASE_SECONDS)
    for start, end in spans(sums_around(away, ease, ease) > 0):
        # The ends are held, so that the move joins the stillness on either side.
        weights = np.ones(end - start)
        weights[:3], weights[-3:] = 1e4 if start else 1, 1e4 if end < len(away) else 1
        tolerance = np.full(end - start, TOLERANCE_FACES)
        for column in offsets[start:end].T:
            column[:] = size * smooth(column / size, weights, tolerance, OPERATOR)
    return np.asarray(rest + offsets)
