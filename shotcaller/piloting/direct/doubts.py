"""The moments at which something out of the picture mattered as much as what is in it."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from shotcaller.arrays import Bools, Floats, runs
from shotcaller.geometry import lens, sphere
from shotcaller.piloting.direct.stage import NAMES, Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind
from shotcaller.timeline.doubts import least_sure, sureness
from shotcaller.timeline.pins import Follow, Remove, View
from shotcaller.timeline.plan import Doubt, Shot

LEAST_ATTENTION = 0.03
CONTENDING_SHARE = 0.6
"""Of the attention in the picture. With this much outside it, the choice is in doubt."""
SHORTEST_TICKS = TICKS_PER_SECOND
LONGEST_TICKS = 20 * TICKS_PER_SECOND
SETTLED_SECONDS = 2
"""A person who pins a view has looked at this much on either side."""


def doubts_of(
    stage: Stage, shots: Sequence[Shot], path: Floats, aspect: float, unlevel: Floats
) -> list[Doubt]:
    """`path` is that of the recording, as in a plan. `unlevel` turns each tick's objects to it."""
    frames, weights = stage.observations.tick_frames, stage.attention.objects
    rows = np.flatnonzero(weights > LEAST_ATTENTION)
    ticks, views = stage.objects["tick"][rows], path[frames]
    directions = sphere.turned(unlevel[ticks], stage.objects["direction"][rows].astype(float))
    seen = lens.sees(
        sphere.orientation(*views[:, :3].T)[ticks], views[ticks, 3], aspect, directions
    )
    inside, outside = (
        uniform_filter1d(
            np.bincount(ticks, weights[rows] * side, len(frames)) * 1.0, SHORTEST_TICKS
        )
        for side in (seen, ~seen)
    )
    open_ticks = ~_settled(stage, shots)
    loss = outside - CONTENDING_SHARE * inside
    rivalled = open_ticks & (loss > 0) & (outside > 0.15)
    found = []
    for start, end in _stretches(rivalled):
        near = np.arange(*ticks.searchsorted([start, end]))
        if not len(near := near[~seen[near]]):
            continue
        tracks = stage.objects["track"][rows[near]]
        first = near[(tracks == np.bincount(tracks, weights[rows[near]]).argmax()).argmax()]
        yaw, pitch = (round(float(angle), 2) for angle in sphere.angles(directions[first]))
        name = NAMES[Kind(int(stage.objects["kind"][rows[first]]))]
        found.append(
            Doubt(
                start=int(frames[start]),
                end=int(frames[end - 1]) + 1,
                confidence=sureness(loss[start:end].sum() / TICKS_PER_SECOND),
                reason=f"{name.capitalize()} out of view may matter as much",
                fix=Follow(frame=int(frames[ticks[first]]), yaw=yaw, pitch=pitch),
            )
        )
    for start, end in _stretches(open_ticks & (inside + outside < 0.15)):
        found.append(
            Doubt(
                start=int(frames[start]),
                end=int(frames[end - 1]) + 1,
                confidence=sureness(0.1 * (end - start) / TICKS_PER_SECOND),
                reason="No clear subject",
            )
        )
    return least_sure(found)


def _stretches(doubtful: Bools) -> Iterator[tuple[int, int]]:
    """Long enough to notice, and in parts that are short enough to judge at a glance."""
    for start, end in runs(doubtful):
        for first in (
            range(start, end - SHORTEST_TICKS + 1, LONGEST_TICKS) if doubtful[start] else ()
        ):
            yield first, min(first + LONGEST_TICKS, end)


def _settled(stage: Stage, shots: Sequence[Shot]) -> Bools:
    """The ticks that a pin decides. A subject's pin holds to the end of its shot."""
    frames, reach = stage.observations.tick_frames, SETTLED_SECONDS * stage.rate
    ends, settled = np.array([shot.end for shot in shots]), np.zeros(len(frames), bool)
    for pin in stage.pins:
        if isinstance(pin, View):
            settled[slice(*frames.searchsorted([pin.frame - reach, pin.frame + reach]))] = True
        elif isinstance(pin, Remove):
            settled[slice(*frames.searchsorted([pin.start, pin.end]))] = True
        elif isinstance(pin, Follow):
            end = ends[ends.searchsorted(pin.frame, "right")]
            settled[slice(*frames.searchsorted([pin.frame, end]))] = True
    return settled
