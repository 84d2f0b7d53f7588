"""From a conversation, a style and pins to shots."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from shotcaller.arrays import Floats, Ints, runs
from shotcaller.multicam.attend.conversation import Conversation
from shotcaller.multicam.direct.cues import Cues
from shotcaller.multicam.direct.reading import Reading
from shotcaller.multicam.direct.slots import Slots, slots_of
from shotcaller.multicam.direct.solver import Stretch, best_cameras, cameras_so_far
from shotcaller.multicam.direct.styles import Taste, taste_of
from shotcaller.multicam.direct.worth import JUMP_CUT_COST, cut_costs
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.series import spans
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.timeline.pins import Pin
from shotcaller.timeline.plan import Shot, Style

GRID_SECONDS = 1.0
"""Between natural points a cut may fall this often."""
AWKWARD_CUT_COST = 0.2
MID_WORD_COST = 0.2
SLIVER_COST = 5.0
"""For a cut within a second of where a camera changes files, which leaves a sliver of one."""


def direct(
    recording: Recording, conversation: Conversation, style: Style, pins: Sequence[Pin]
) -> list[Shot]:
    reading = Reading.of(conversation, recording.cast, taste_of(style), online=style.online)
    taste, cues, worth = reading.taste, reading.cues, reading.worth
    points = np.arange(recording.step_count)
    if not (taste.rule or style.online):
        grid = points[:: max(steps(min(GRID_SECONDS, taste.longest_seconds / 6)), 1)]
        points = np.concatenate([grid, cues.cut_points])
    slots = slots_of(recording, recording.frames_at(points), pins)
    if taste.rule:
        now = worth[recording.steps_at(slots.edges[:-1])]
        chosen = np.where(slots.allowed, now, -np.inf).argmax(axis=1)
    else:
        awkwardness = _awkwardness(recording, conversation, cues, slots)
        chosen = _weighed(recording, slots, worth, awkwardness, taste, style.online)
    chosen[~slots.allowed.any(axis=1)] = -1
    return list(_shots(recording, slots, chosen, reading))


def _awkwardness(
    recording: Recording, conversation: Conversation, cues: Cues, slots: Slots
) -> Floats:
    talking = conversation.speech[recording.steps_at(slots.edges)].any(axis=1)
    natural = np.isin(slots.edges, recording.frames_at(cues.cut_points))
    costs = np.where(natural, 0.0, AWKWARD_CUT_COST + MID_WORD_COST * talking)
    for camera in recording.cast.cameras:
        pieces = [recording.frames_of(piece) for piece in recording.pieces(camera.name)]
        for join in (one.stop for one in pieces if any(one.stop in other for other in pieces)):
            apart = np.abs(slots.edges - join)
            costs[(apart > 0) & (apart < float(recording.rate))] += SLIVER_COST
    return costs


def _weighed(
    recording: Recording,
    slots: Slots,
    worth: Floats,
    awkwardness: Floats,
    taste: Taste,
    online: bool,
) -> Ints:
    seconds = slots.edges / float(recording.rate)
    if online:
        by_slot = worth[recording.steps_at(slots.edges[:-1])] * np.diff(seconds)[:, None]
    else:
        times = np.arange(len(worth) + 1) / STEP_RATE
        totals = [np.interp(seconds, times, np.append(0, column.cumsum())) for column in worth.T]
        by_slot = np.diff(np.transpose(totals), axis=0) / STEP_RATE
    costs, solve = cut_costs(recording.cast, taste), cameras_so_far if online else best_cameras
    chosen, opening = np.zeros(len(by_slot), int), np.zeros(len(costs))
    for start, end in spans(np.asarray(slots.allowed.any(axis=1))):
        edges, inside = slice(start, end + 1), slice(start, end)
        stretch = Stretch(
            seconds[edges], by_slot[inside], slots.allowed[inside], awkwardness[edges], opening
        )
        chosen[inside] = solve(stretch, costs, taste)
        # Across a removed range, staying on one camera is a jump cut.
        opening = JUMP_CUT_COST * (np.arange(len(costs)) == chosen[end - 1])
    return chosen


def _shots(recording: Recording, slots: Slots, chosen: Ints, reading: Reading) -> Iterator[Shot]:
    """One for each run of a camera, or several where it passes from one file to the next."""
    pieces = [
        [(recording.frames_of(piece), piece.id) for piece in recording.pieces(camera.name)]
        for camera in recording.cast.cameras
    ]
    cameras, per_frame = recording.cast.cameras, float(STEP_RATE / recording.rate)
    for first, last in runs(chosen):
        if (camera := int(chosen[first])) < 0:
            continue
        start, end = int(slots.edges[first]), int(slots.edges[last])
        during = slice(int(start * per_frame), math.ceil(end * per_frame))
        reason, confidence = "Pinned", 1.0
        if not slots.pinned[first:last].any():
            available = np.asarray(slots.allowed[first:last].all(axis=0))
            reason = reading.reason(camera, during, available)
            confidence = reading.confidence(camera, during, available)
        while start < end:
            stop, source = max((f.stop, name) for f, name in pieces[camera] if start in f)
            yield Shot(
                source=source,
                start=start,
                end=min(stop, end),
                camera=cameras[camera].within and cameras[camera].name,
                reason=reason,
                confidence=confidence,
            )
            start = stop
