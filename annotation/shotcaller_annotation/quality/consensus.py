"""What most people marked in each frame. Only marks on the same thing are ever averaged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.geometry import sphere
from shotcaller_annotation.marks import NOTHING, Mark, as_marks
from shotcaller_annotation.quality.trails import EMPTY, POINTED, Trail
from shotcaller_annotation.tracks import Tracks

CLUSTER_DEGREES = 15
STEADY_HAND_DEGREES = 2
"""Marks this near their cluster's middle weigh alike; those further out weigh less and less."""


@dataclass(frozen=True)
class Consensus:
    marks: list[Mark]
    """Of the largest cluster in each frame, be it a majority or not."""
    support: Ints
    """How many people are in that cluster."""

    def held_by(self, quorum: int) -> list[Mark]:
        return [m if n >= quorum else None for m, n in zip(self.marks, self.support, strict=True)]


def consensus(trails: Sequence[Trail], trust: Sequence[float], tracks: Tracks) -> Consensus:
    """`trust`, from 0 to 1 for each trail, breaks ties."""
    together, frames = _together(trails, tracks), np.arange(len(trails[0].kinds))
    trusted = np.einsum("abf,b->af", together, np.add(trust, 0.01))
    leaders = (together.sum(1) * 2 * len(trails) + trusted).argmax(0)
    members = together[leaders, :, frames].T
    kinds = np.array([trail.kinds for trail in trails])[leaders, frames]
    middles = as_marks(_median(np.nan_to_num([trail.directions for trail in trails]), members))
    marks: list[Mark] = [
        middle if kind == POINTED else NOTHING if kind == EMPTY else kind
        for kind, middle in zip(kinds.tolist(), middles, strict=True)
    ]
    return Consensus(marks, members.sum(0))


def _together(trails: Sequence[Trail], tracks: Tracks) -> Bools:
    """By trail, trail and frame. Marks on two tracked people are apart, however near they are."""
    near = np.array([[a.degrees_from(b) <= CLUSTER_DEGREES for b in trails] for a in trails])
    under = np.array([tracks.people_under(trail.directions) for trail in trails])
    on_someone = np.asarray(under.any(-1))
    on_the_same = (under[:, None] & under[None]).any(-1)
    return np.where(on_someone[:, None] & on_someone[None], on_the_same, near)


def _median(directions: Floats, members: Bools) -> Floats:
    """Weiszfeld's geometric median: unlike a mean, one stray mark does not draw it aside."""
    weights = members.astype(float)
    for _ in range(8):
        middle = sphere.unit((directions * weights[..., None]).sum(0))
        weights = members / sphere.separation(directions, middle).clip(min=STEADY_HAND_DEGREES)
    return middle
