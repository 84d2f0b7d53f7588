"""Tracks seen with hindsight: mended where they jumped, joined where they broke."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind, colour_distance

LONGEST_JOIN_TICKS = 3 * TICKS_PER_SECOND
DEAREST_JOIN = 1.8


@dataclass(frozen=True)
class Candidate:
    """One object, with a value for each of its rows."""

    rows: Ints
    ticks: Ints
    directions: Floats
    sizes: Floats

    def at(self, ticks: Ints) -> tuple[Floats, Floats]:
        """Directions and sizes, straight across gaps and held beyond the ends."""
        known = np.hstack([self.directions, self.sizes])
        values = np.stack([np.interp(ticks, self.ticks, column) for column in known.T], -1)
        return sphere.unit(values[:, :3]), values[:, 3:]


def candidates(stage: Stage, scene: range) -> list[Candidate]:
    rows = stage.rows(scene)
    if not len(rows):
        return []
    rows = rows[np.argsort(stage.objects["track"][rows], kind="stable")]
    tracks = np.split(rows, np.flatnonzero(np.diff(stage.objects["track"][rows])) + 1)
    pieces = (_mended(stage, track, scene) for track in tracks)
    return _joined(stage, sorted((piece for piece in pieces if piece), key=lambda p: p.ticks[0]))


def _mended(stage: Stage, rows: Ints, scene: range) -> Candidate | None:
    unseen = stage.objects["unseen"][rows]
    if not len(seen := np.flatnonzero(unseen == 0)):
        return None
    # After its last sighting a track only coasted, unless the scene ended first.
    if stage.objects["tick"][rows[-1]] < scene.stop - 1:
        rows = rows[: seen[-1] + TICKS_PER_SECOND // 2]
    objects = stage.objects[rows]
    ticks, directions, sizes = (
        objects["tick"],
        stage.directions[rows],
        objects["size"].astype(float),
    )
    # A detection corrects in one jump what drifted since the one before; spread it back.
    detected = np.flatnonzero(np.diff(objects["appearance"], prepend=0))
    if len(detected) > 1:
        later, earlier = detected[1:], detected[:-1]
        step = objects["velocity"][later].astype(float) / TICKS_PER_SECOND
        expected = sphere.offset_by(sphere.facing(directions[later - 1]), step)
        jumps = (directions[later] - expected) * (ticks[later] - ticks[later - 1] == 1)[:, None]
        between = np.arange(detected[0], detected[-1])
        span = np.searchsorted(detected, between, side="right") - 1
        share = (between - earlier[span]) / (later - earlier)[span]
        directions[between] = sphere.unit(directions[between] + share[:, None] * jumps[span])
    if len(detected):
        sizes = np.stack(
            [np.interp(ticks, ticks[detected], side[detected]) for side in sizes.T], -1
        )
    return Candidate(rows, ticks, directions, sizes)


def _joined(stage: Stage, pieces: list[Candidate]) -> list[Candidate]:
    """Each piece continues the one that ended where and as it begins, if there is one."""
    chains: list[list[Candidate]] = []
    recent: list[list[Candidate]] = []
    for piece in pieces:
        start = piece.ticks[0]
        recent = [chain for chain in recent if chain[-1].ticks[-1] >= start - LONGEST_JOIN_TICKS]
        ended = [chain for chain in recent if chain[-1].ticks[-1] < min(start + 8, piece.ticks[-1])]
        costs = [_join_cost(stage, chain[-1], piece) for chain in ended]
        if costs and min(costs) < DEAREST_JOIN:
            ended[costs.index(min(costs))].append(piece)
        else:
            chains.append([piece])
            recent.append(chains[-1])
    return [_merged(chain) for chain in chains]


def _join_cost(stage: Stage, earlier: Candidate, later: Candidate) -> float:
    last, first = stage.objects[earlier.rows[-1]], stage.objects[later.rows[0]]
    kind = stage.objects["kind"][later.rows[-1]]
    named = last["kind"] != Kind.MOVER and kind != Kind.MOVER
    if named and last["kind"] != kind:
        return np.inf
    gap = max(int(first["tick"] - last["tick"]), 0) / TICKS_PER_SECOND
    velocity = (
        stage.objects["velocity"][earlier.rows[-TICKS_PER_SECOND:]].astype(float).mean(axis=0)
    )
    ahead = sphere.offset_by(sphere.facing(earlier.directions[-1]), np.outer([0, gap], velocity))
    extents = earlier.sizes[-1].max(), later.sizes[0].max()
    reach = 0.5 * max(extents) + gap * (2 + 0.4 * np.hypot(*velocity))
    looks = stage.observations.appearances[
        [last["appearance"], stage.objects["appearance"][later.rows[-1]]]
    ]
    return float(
        sphere.separation(ahead, later.directions[0]).min() / reach
        + abs(np.log(extents[0] / extents[1]))
        + (colour_distance(*looks.astype(float)) if named else 0.5)
        + 0.15 * gap
    )


def _merged(chain: list[Candidate]) -> Candidate:
    if len(chain) == 1:
        return chain[0]
    # Where pieces overlap the later one wins, since the earlier was only coasting.
    ticks, newest = np.unique(np.concatenate([p.ticks for p in chain[::-1]]), return_index=True)
    rows, directions, sizes = (
        np.concatenate([getattr(piece, name) for piece in chain[::-1]])[newest]
        for name in ("rows", "directions", "sizes")
    )
    return Candidate(rows, ticks, directions, sizes)
