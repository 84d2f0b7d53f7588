"""A recording is observed a minute at a time, so that any worker can take any piece.

Each piece begins a little early. By its own first frame it has found the objects that the piece
before it ended with, and they are matched there, so an identity carries on across the join.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.optimize import linear_sum_assignment

from shotcaller.arrays import Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.objects import TRACKED_OBJECTS, size_mismatch
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller.timeline.rates import frame_at

PIECE_SECONDS = 60
LEAD_IN_SECONDS = 2
DEAREST_MATCH = 1.2


def pieces_of(frame_count: int, rate: Fraction) -> list[range]:
    """The frames to observe for each piece, its lead-in among them."""
    length, lead_in = frame_at(PIECE_SECONDS, rate), frame_at(LEAD_IN_SECONDS, rate)
    return [
        range(max(start - lead_in, 0), min(start + length, frame_count))
        for start in range(0, frame_count, length)
    ]


def joined(pieces: Sequence[Observations]) -> Observations:
    parts, ends = [pieces[0]], [piece.tick_frames[0] + len(piece.turns) for piece in pieces]
    ticks = appearances = tracks = 0
    for piece, start in zip(pieces[1:], ends, strict=False):
        before = parts[-1]
        ticks, appearances = ticks + len(before.tick_frames), appearances + len(before.appearances)
        tracks = max(tracks, before.objects["track"].max(initial=-1) + 1)
        first = int(piece.tick_frames.searchsorted(start))
        objects = piece.objects[piece.objects["tick"] >= first]
        numbers, slots = _identities(
            before.objects[before.objects["tick"] == ticks - 1],
            piece.objects[piece.objects["tick"] == first - 1],
            fresh=tracks + np.arange(piece.objects["track"].max(initial=0) + 1),
        )
        objects["track"], objects["slot"] = numbers[objects["track"]], slots[objects["slot"]]
        objects["tick"] += ticks - first
        objects["appearance"] += appearances * (objects["appearance"] > 0)
        parts.append(
            replace(
                piece,
                turns=piece.turns[start - piece.tick_frames[0] :],
                scene_starts=piece.scene_starts[piece.scene_starts >= start],
                tick_frames=piece.tick_frames[first:],
                travel=piece.travel[first:],
                calm_yaw=piece.calm_yaw[first:],
                objects=objects,
                still_frames=piece.still_frames[piece.still_frames >= start],
                stills=piece.stills[piece.still_frames >= start],
            )
        )
    names = vars(pieces[0])
    return Observations(**{n: np.concatenate([vars(part)[n] for part in parts]) for n in names})


def _identities(earlier: Objects, later: Objects, fresh: Ints) -> tuple[Ints, Ints]:
    """What the later piece's track numbers and slots become, given one tick as each saw it."""
    sizes = earlier["size"].astype(float), later["size"].astype(float)
    apart = sphere.separation(earlier["direction"][:, None], later["direction"][None])
    costs = apart / (0.5 * sizes[0].max(axis=1, keepdims=True) + 1) + 0.5 * size_mismatch(*sizes)
    old, new = linear_sum_assignment(np.minimum(costs, DEAREST_MATCH))
    same = costs[old, new] < DEAREST_MATCH
    old, new = earlier[old[same]], later[new[same]]
    fresh[new["track"]] = old["track"]
    slots = np.full(TRACKED_OBJECTS, -1)
    slots[new["slot"]] = old["slot"]
    slots[slots < 0] = np.setdiff1d(np.arange(TRACKED_OBJECTS), old["slot"])
    return fresh, slots
