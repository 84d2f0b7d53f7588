"""Choosing the subjects of a scene as a whole: the most attention for the fewest changes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.piloting.direct.candidates import Candidates
from shotcaller.piloting.direct.stage import PINNED_DIRECTION_SECONDS, Stage
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.timeline.pins import Cut, Follow

NOBODY = -1
STEP_TICKS = 3
CONTENDERS = 9
"""The subjects weighed at each step, "nobody" among them."""
# The view may wait for a subject that is about to appear, and linger where one has gone.
WAITING_TICKS = 3 * TICKS_PER_SECOND
SHARED_VIEW_DEGREES = 30.0
# In seconds of full attention: what a change of subject must gain to be made.
NEAR_CHANGE_COST, FAR_CHANGE_COST = 0.35, 1.5
NOBODY_WORTH = 0.5
# The selector rates everyone in a group alike, so more than this lets a crowd outvote a subject.
COMPANY_WORTH = 0.15
PINNED_WORTH = 100.0


@dataclass(frozen=True)
class Choice:
    """A stretch of ticks with one subject, or none."""

    ticks: range
    subject: int | None
    """Its number among the candidates."""
    confidence: float
    pinned: bool = False
    held: Floats | None = None
    """The direction of a pin that found nothing to follow."""


def choose(stage: Stage, scene: range, found: Candidates) -> list[Choice]:
    """`found` holds the scene's own candidates."""
    pinned, held = _pinned(stage, scene, found)
    cuts = np.array([tick - scene.start for tick in stage.pins_by_tick(Cut) if tick in scene], int)
    # Steps also start at pins, so that a pin takes effect on its own tick.
    breaks = np.union1d(np.flatnonzero(np.diff(pinned)) + 1, cuts)
    starts = np.union1d(np.arange(0, len(scene), STEP_TICKS), breaks)
    lengths = np.diff(starts, append=len(scene))
    subjects, attention, directions = _contenders(
        stage, starts + scene.start, found, pinned[starts]
    )
    attention[:, -1] = np.add.reduceat(stage.attention.nobody[scene], starts)

    # A subject also earns part of the attention on whoever shares its view.
    shares = (_nearness(directions, directions) @ attention[..., None])[..., 0]
    shares[:, -1] = attention[:, -1]
    worth = (attention + COMPANY_WORTH * (shares - attention)) / TICKS_PER_SECOND
    worth[:, -1] *= NOBODY_WORTH
    worth[:, :-1][subjects[:, :-1] == NOBODY] = -np.inf
    demanded = pinned[starts, None]
    worth += PINNED_WORTH * ((demanded != NOBODY) & (subjects == demanded.clip(min=NOBODY)))
    saving = (FAR_CHANGE_COST - NEAR_CHANGE_COST) * _nearness(directions[1:], directions[:-1])
    costs = (FAR_CHANGE_COST - saving) * (subjects[1:, :, None] != subjects[:-1, None])
    # A pin pays for its own change, or its subject would take over what comes before it too.
    follows = np.array([*stage.pins_by_tick(Follow)], int) - scene.start
    costs[np.isin(starts[1:], np.union1d(cuts, follows))] = 0
    best = np.arange(len(starts)), _best_sequence(worth, costs)

    by_tick = np.where(pinned < NOBODY, pinned, np.repeat(subjects[best], lengths))
    sureness = np.repeat(shares[best] / lengths, lengths).clip(0, 1)
    edges = np.union1d(np.flatnonzero(np.diff(by_tick)) + 1, [0, *breaks, len(scene)])
    return [
        Choice(
            scene[start:end],
            int(by_tick[start]) if by_tick[start] >= 0 else None,
            float(sureness[start:end].mean()),
            pinned=bool(pinned[start] != NOBODY),
            held=held.get(int(by_tick[start])),
        )
        for start, end in pairwise(edges.tolist())
    ]


def _contenders(
    stage: Stage, ticks: Ints, found: Candidates, pinned: Ints
) -> tuple[Ints, Floats, Floats]:
    """For the step that starts at each tick: subjects, the attention on them, and their places."""
    subjects = np.full((len(ticks), CONTENDERS), NOBODY)
    attention, directions = np.zeros(subjects.shape), np.zeros((*subjects.shape, 3))
    if not len(found.rows):
        return subjects, attention, directions
    numbers, firsts, counts = np.unique(found.owners, return_index=True, return_counts=True)
    lows = ticks.searchsorted(found.ticks[firsts] - WAITING_TICKS)
    spans = ticks.searchsorted(found.ticks[firsts + counts - 1] + WAITING_TICKS) - lows
    # One entry for each candidate at each step in its span, candidate after candidate.
    shifts = np.cumsum(spans) - spans - lows
    owners, steps = np.repeat(numbers, spans), np.arange(spans.sum()) - np.repeat(shifts, spans)
    entries = ticks.searchsorted(found.ticks, side="right") - 1 + np.repeat(shifts, counts)
    totals = np.bincount(entries, stage.attention.objects[found.rows], len(steps))
    # Those who matter now or close by are weighed, so that a subject outlasts a lull.
    earned, ends = np.append(0, np.cumsum(totals)), np.repeat(np.cumsum(spans), spans)
    reach = np.arange(len(steps))[:, None] + np.array([-2, 2]) * WAITING_TICKS // STEP_TICKS
    reach = reach.clip((ends - np.repeat(spans, spans))[:, None], ends[:, None])
    promise = np.diff(earned[reach])[:, 0].round(6) + 10 * totals + 1e6 * (owners == pinned[steps])
    order = np.lexsort((-promise, steps))
    ranks = np.arange(len(order)) - steps[order].searchsorted(steps[order])
    kept = order[ranks < CONTENDERS - 1]
    place = steps[kept], ranks[ranks < CONTENDERS - 1]
    subjects[place], attention[place] = owners[kept], totals[kept]
    directions[place] = found.at(owners[kept], ticks[steps[kept]])[0]
    return subjects, attention, directions


def _pinned(stage: Stage, scene: range, found: Candidates) -> tuple[Ints, dict[int, Floats]]:
    """The subject that pins demand at each tick. Numbers below NOBODY name a held direction."""
    pinned, held = np.full(len(scene), NOBODY), {}
    for number, (tick, pin) in enumerate(stage.pins_by_tick(Follow).items()):
        if tick not in scene:
            continue
        start, waits = tick - scene.start, np.abs(found.ticks - tick)
        pinned[start:] = NOBODY
        # Whoever is there now, or else was a moment ago or is about to be.
        for patience in (1, 1.2 * TICKS_PER_SECOND):
            near = np.flatnonzero(waits <= patience)
            near = near[np.argsort(waits[near], kind="stable")]
            near = near[np.unique(found.owners[near], return_index=True)[1]]
            if (row := stage.pinned_row(pin, found.rows[near])) is not None:
                subject = int(found.owners[near][found.rows[near] == row][0])
                pinned[start : max(found.one(subject).ticks[-1], tick) + 1 - scene.start] = subject
                break
        else:
            held[-2 - number] = stage.pin_direction(pin)
            pinned[start : start + round(PINNED_DIRECTION_SECONDS * TICKS_PER_SECOND)] = -2 - number
    return pinned, held


def _best_sequence(worth: Floats, costs: Floats) -> Ints:
    """Viterbi. `costs` are by step after the first, then by contender now and before."""
    scores = worth.copy()
    for step, cost in enumerate(costs):
        scores[step + 1] += (scores[step] - cost).max(axis=1)
    came_from = (scores[:-1, None] - costs).argmax(axis=2).tolist()
    chosen = [int(scores[-1].argmax())]
    for options in reversed(came_from):
        chosen.append(options[chosen[-1]])
    return np.array(chosen[::-1])


def _nearness(directions: Floats, others: Floats) -> Floats:
    """By step: 1 for the same place, falling to 0 where two things no longer share a view."""
    apart = np.degrees(np.arccos((directions @ others.swapaxes(1, 2)).clip(-1, 1)))
    return np.asarray((1 - apart / SHARED_VIEW_DEGREES).clip(min=0))
