"""Tracks seen with hindsight: mended where they jumped, joined where they broke."""

from dataclasses import dataclass, replace

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind, colour_distance

LONGEST_JOIN_TICKS = 3 * TICKS_PER_SECOND
LONGEST_OVERLAP_TICKS = 7
DEAREST_JOIN = 1.8


@dataclass(frozen=True)
class Candidates:
    """Every object's rows, one object after another and each in order of time."""

    owners: Ints
    """The number of the object that each belongs to."""
    rows: Ints
    ticks: Ints
    directions: Floats
    sizes: Floats

    def __getitem__(self, chosen: Ints | slice) -> "Candidates":
        return Candidates(**{name: values[chosen] for name, values in vars(self).items()})

    def one(self, number: int) -> "Candidates":
        return self[slice(*self.owners.searchsorted([number, number + 1]))]

    def at(self, numbers: Ints | int, ticks: Ints) -> tuple[Floats, Floats]:
        """Directions and sizes, straight across gaps and held beyond an object's ends."""
        first, last = (self.owners.searchsorted(numbers, side) for side in ("left", "right"))
        held, stride = ticks.clip(self.ticks[first], self.ticks[last - 1]), 1e7
        known, wanted = self.owners * stride + self.ticks, numbers * stride + held
        columns = (*self.directions.T, *self.sizes.T)
        values = np.stack([np.interp(wanted, known, column) for column in columns], -1)
        return sphere.unit(values[:, :3]), values[:, 3:]


def find_candidates(stage: Stage) -> Candidates:
    order = np.argsort(stage.objects["track"], kind="stable")
    tracks = np.split(order, np.flatnonzero(np.diff(stage.objects["track"][order])) + 1)
    scene_ends = {scene.stop - 1 for scene in stage.observations.scenes}
    pieces = [
        _mended(stage, rows, scene_ends) for rows in tracks if 0 in stage.objects["unseen"][rows]
    ]
    if not pieces:
        return Candidates(order[:0], order[:0], order[:0], np.zeros((0, 3)), np.zeros((0, 2)))
    pieces.sort(key=lambda piece: piece[0][0])
    rows, directions, sizes = map(np.concatenate, zip(*pieces, strict=True))
    numbers = np.repeat(np.arange(len(pieces)), [len(piece[0]) for piece in pieces])
    apart = Candidates(numbers, rows, stage.objects["tick"][rows].astype(int), directions, sizes)
    whole = replace(apart, owners=_chains(stage, apart)[numbers])
    # Where pieces overlap the later one wins, since the earlier was only coasting.
    whole = whole[np.lexsort((-numbers, whole.ticks, whole.owners))]
    return whole[
        np.flatnonzero(np.diff(whole.owners, prepend=-1) | np.diff(whole.ticks, prepend=-1))
    ]


def _mended(stage: Stage, rows: Ints, scene_ends: set[int]) -> tuple[Ints, Floats, Floats]:
    # After its last sighting a track only coasted, unless the scene ended first.
    if stage.objects["tick"][rows[-1]] not in scene_ends:
        seen = np.flatnonzero(stage.objects["unseen"][rows] == 0)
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
    return rows, directions, sizes


def _chains(stage: Stage, pieces: Candidates) -> Ints:
    """For each piece, the first of its chain. It continues one that ended where it begins."""
    firsts = np.flatnonzero(np.diff(pieces.owners, prepend=-1))
    lasts = np.append(firsts[1:], len(pieces.owners)) - 1
    starts, ends = pieces.ticks[firsts], pieces.ticks[lasts]
    scene_ticks = np.array([scene.start for scene in stage.observations.scenes])
    scene_starts = scene_ticks[scene_ticks.searchsorted(starts, "right") - 1]
    by_end = np.argsort(ends)
    lows = ends[by_end].searchsorted(np.maximum(starts - LONGEST_JOIN_TICKS, scene_starts))
    highs = ends[by_end].searchsorted(np.minimum(starts + LONGEST_OVERLAP_TICKS + 1, ends))
    later = np.repeat(np.arange(len(starts)), (highs - lows).clip(min=0))
    earlier = np.concatenate([by_end[low:high] for low, high in zip(lows, highs, strict=True)])
    recent = np.maximum(lasts[:, None] - np.arange(TICKS_PER_SECOND), firsts[:, None])
    velocities = stage.objects["velocity"][pieces.rows[recent]].astype(float).mean(axis=1)
    costs = _join_costs(
        stage,
        pieces[lasts[earlier]],
        velocities[earlier],
        pieces[firsts[later]],
        pieces[lasts[later]],
    )
    chains, continued = np.arange(len(starts)), set()
    pairs = np.flatnonzero((costs < DEAREST_JOIN) & (earlier < later))
    for pair in pairs[np.lexsort((costs[pairs], later[pairs]))]:
        if chains[later[pair]] == later[pair] and earlier[pair] not in continued:
            chains[later[pair]] = chains[earlier[pair]]
            continued.add(earlier[pair])
    return chains


def _join_costs(
    stage: Stage, end: Candidates, velocities: Floats, start: Candidates, settled: Candidates
) -> Floats:
    """Of joining each `end` to a `start`, whose kind and looks are those when it has `settled`."""
    before, after = stage.objects[end.rows], stage.objects[settled.rows]
    named = (before["kind"] != Kind.MOVER) & (after["kind"] != Kind.MOVER)
    gaps = (start.ticks - end.ticks).clip(min=0) / TICKS_PER_SECOND
    ahead = sphere.offset_by(sphere.facing(end.directions), gaps[:, None] * velocities)
    apart = np.minimum(*(sphere.separation(at, start.directions) for at in (end.directions, ahead)))
    extents = end.sizes.max(axis=1), start.sizes.max(axis=1)
    reach = 0.5 * np.maximum(*extents) + gaps * (2 + 0.4 * np.hypot(*velocities.T))
    looks = (stage.observations.appearances[o["appearance"]].astype(float) for o in (before, after))
    costs = apart / reach + np.abs(np.log(extents[0] / extents[1])) + 0.15 * gaps
    costs += np.where(named, colour_distance(*looks), 0.5)
    return np.where(named & (before["kind"] != after["kind"]), np.inf, costs)
