"""Choosing the subjects of a scene as a whole: the most attention for the fewest changes."""

from dataclasses import dataclass, field

import numpy as np

from shotcaller.arrays import Floats, Ints, runs
from shotcaller.geometry import sphere
from shotcaller.piloting.direct.candidates import Candidate
from shotcaller.piloting.direct.stage import PINNED_DIRECTION_SECONDS, Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND

NOBODY = -1
STEP_TICKS = 3
# The view may wait for a subject that is about to appear, and linger where one has gone.
WAITING_TICKS = 3 * TICKS_PER_SECOND
SHARED_VIEW_DEGREES = 30.0
# In seconds of full attention: what a change of subject must gain to be made.
NEAR_CHANGE_COST, FAR_CHANGE_COST = 0.35, 1.5
NOBODY_WORTH = 0.5
PINNED_WORTH = 100.0


@dataclass(frozen=True)
class Choice:
    """A stretch of ticks with one subject, or none."""

    ticks: range
    subject: Candidate | None
    confidence: float
    pinned: bool = False
    held: Floats | None = None
    """The direction of a pin that found nothing to follow."""


@dataclass
class _Step:
    subjects: list[int] = field(default_factory=list)
    directions: list[Floats] = field(default_factory=list)
    attention: list[float] = field(default_factory=list)


def choose(stage: Stage, scene: range, found: list[Candidate]) -> list[Choice]:
    pinned, held = _pinned(stage, scene, found)
    # Steps also start at pins, so that a pin takes effect on its own tick.
    starts = np.union1d(np.arange(0, len(scene), STEP_TICKS), [start for start, _ in runs(pinned)])
    lengths = np.diff(starts, append=len(scene))
    steps = [_Step() for _ in starts]
    ticks = starts + scene.start
    for index, candidate in enumerate(found):
        first, last = ticks.searchsorted(candidate.ticks[[0, -1]] + [-WAITING_TICKS, WAITING_TICKS])
        owners = ticks.searchsorted(candidate.ticks, side="right") - 1 - first
        totals = np.bincount(owners, stage.attention.objects[candidate.rows], last - first)
        attention = totals / lengths[first:last]
        if attention.max() > 0.02 or index in pinned:
            places = candidate.at(ticks[first:last])[0]
            for step, place, share in zip(
                steps[first:last], places, attention.tolist(), strict=True
            ):
                step.subjects.append(index)
                step.directions.append(place)
                step.attention.append(share)
    nobody = np.add.reduceat(stage.attention.nobody[scene], starts) / lengths
    subjects, shares = _best_sequence(steps, nobody, pinned[starts], lengths / TICKS_PER_SECOND)

    by_tick, shares = np.repeat(subjects, lengths), np.repeat(shares, lengths)
    by_tick = np.where(pinned < NOBODY, pinned, by_tick)
    return [
        Choice(
            scene[start:end],
            found[by_tick[start]] if by_tick[start] >= 0 else None,
            float(shares[start:end].mean().clip(0, 1)),
            pinned=bool((pinned[start:end] != NOBODY).any()),
            held=held.get(int(by_tick[start])),
        )
        for start, end in runs(by_tick)
    ]


def _pinned(stage: Stage, scene: range, found: list[Candidate]) -> tuple[Ints, dict[int, Floats]]:
    """The subject that pins demand at each tick. Numbers below NOBODY name a held direction."""
    pinned, held = np.full(len(scene), NOBODY), {}
    for number, pin in enumerate(sorted(stage.pins, key=lambda pin: pin.frame)):
        tick = stage.observations.tick_at(pin.frame)
        if tick not in scene:
            continue
        nearest = {}
        for index, candidate in enumerate(found):
            waits = np.abs(candidate.ticks - tick)
            if waits.min() <= 1.2 * TICKS_PER_SECOND:
                nearest[int(candidate.rows[waits.argmin()])] = index, waits.min()
        present = [row for row, (_, wait) in nearest.items() if wait <= 1]
        row = stage.pinned_row(pin, np.array(present, int))
        row = stage.pinned_row(pin, np.array(list(nearest), int)) if row is None else row
        start = tick - scene.start
        pinned[start:] = NOBODY
        if row is None:
            held[-2 - number] = stage.pin_direction(pin)
            pinned[start : start + round(PINNED_DIRECTION_SECONDS * TICKS_PER_SECOND)] = -2 - number
        else:
            index = nearest[row][0]
            pinned[start : max(found[index].ticks[-1], tick) + 1 - scene.start] = index
    return pinned, held


def _best_sequence(
    steps: list[_Step], nobody: Floats, pinned: Ints, seconds: Floats
) -> tuple[Ints, Floats]:
    """Viterbi. A subject also earns part of the attention on whoever shares its view."""
    trail, scores = [], np.zeros(1)
    subjects, directions = np.array([NOBODY]), np.zeros((1, 3))
    for index, step in enumerate(steps):
        earlier, earlier_directions = subjects, directions
        subjects = np.array([*step.subjects, NOBODY])
        directions = np.array([*step.directions, np.zeros(3)])
        attention = np.array([*step.attention, nobody[index]])
        shares = _nearness(directions, directions) @ attention
        shares[-1] = attention[-1]
        worth = (shares + attention) / 2
        worth[-1] *= NOBODY_WORTH
        if pinned[index] != NOBODY:
            worth += PINNED_WORTH * (subjects == max(pinned[index], NOBODY))
        saving = (FAR_CHANGE_COST - NEAR_CHANGE_COST) * _nearness(directions, earlier_directions)
        costs = (FAR_CHANGE_COST - saving) * (subjects[:, None] != earlier) * bool(index)
        totals = scores - costs
        trail.append((subjects, shares, totals.argmax(axis=1)))
        scores = totals.max(axis=1) + worth * seconds[index]
    state, chosen = int(scores.argmax()), []
    for subjects, shares, came_from in reversed(trail):
        chosen.append((subjects[state], shares[state]))
        state = came_from[state]
    return np.array([subject for subject, _ in chosen[::-1]]), np.array(
        [s for _, s in chosen[::-1]]
    )


def _nearness(directions: Floats, others: Floats) -> Floats:
    """1 for the same place, falling to 0 where two things no longer share a view."""
    apart = sphere.separation(directions[:, None], others[None])
    return (1 - apart / SHARED_VIEW_DEGREES).clip(min=0) * directions.any(axis=1)[:, None]
