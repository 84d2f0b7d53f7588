"""The default director, which knows what comes next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator, make_interp_spline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from shotcaller.arrays import Floats
from shotcaller.geometry import lens, sphere
from shotcaller.piloting.direct import stage as reasons
from shotcaller.piloting.direct.candidates import candidates
from shotcaller.piloting.direct.framing import STEEPEST_PITCH, Framing, yaw_leverage
from shotcaller.piloting.direct.smoothing import Operator, smooth
from shotcaller.piloting.direct.stage import Stage, Take
from shotcaller.piloting.direct.subjects import SHARED_VIEW_DEGREES, Choice, choose
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind

PAN = Operator(moving=45, brisk=0.12, accelerating=120, jerking=600)
TILT = Operator(moving=60, brisk=0.15, accelerating=200, jerking=1000)
ZOOM = Operator(moving=200, brisk=100, accelerating=50_000, jerking=100_000)
LONGEST_PAN_SHARE = 0.6
"""A new subject further off than this much of the field of view gets a cut."""
HANDOVER_TICKS = 6
STILL_DEGREES_PER_TICK = 0.004


@dataclass(frozen=True)
class _Subject:
    """What there is to frame during one choice."""

    choice: Choice
    directions: Floats
    sizes: Floats
    """NaN where there is no subject."""


def direct(stage: Stage, framing: Framing) -> Iterator[Take]:
    for scene in stage.observations.scenes:
        for subjects in _takes(_subjects(stage, scene), framing):
            ticks = range(subjects[0].choice.ticks.start, subjects[-1].choice.ticks.stop)
            frames = stage.observations.frames_of(ticks)
            path = _per_frame(
                _path(subjects, framing), stage.observations.tick_frames[ticks], frames
            )
            yield Take(frames, path, *_account(stage, [subject.choice for subject in subjects]))


def _subjects(stage: Stage, scene: range) -> list[_Subject]:
    choices = choose(stage, scene, candidates(stage, scene))
    followed = {c.ticks: _followed(stage, c) for c in choices if c.subject is not None}
    subjects: list[_Subject] = []
    for index, choice in enumerate(choices):
        if choice.ticks in followed:
            subjects.append(followed[choice.ticks])
            continue
        # With nothing to follow, stay where the action was, or wait where it will be.
        coming = followed.get(choices[index + 1].ticks) if index + 1 < len(choices) else None
        if choice.held is not None:
            direction = choice.held
        elif subjects or coming:
            nearby = (
                coming.directions[0] if coming and not subjects else subjects[-1].directions[-1]
            )
            yaw, pitch = sphere.angles(nearby)
            direction = sphere.direction(yaw, pitch.clip(-20, 20))
        else:
            direction = stage.calm_direction(choice.ticks)
        count = len(choice.ticks)
        subjects.append(
            _Subject(choice, np.tile(direction, (count, 1)), np.full((count, 2), np.nan))
        )
    return subjects


def _followed(stage: Stage, choice: Choice) -> _Subject:
    """The subject, together with whoever is beside it and matters about as much."""
    assert choice.subject is not None
    directions, sizes = choice.subject.at(np.array(choice.ticks))
    if choice.pinned:
        return _Subject(choice, directions, sizes)
    rows = stage.rows(choice.ticks)
    rows = rows[(stage.attention.objects[rows] > 0.1) & ~np.isin(rows, choice.subject.rows)]
    rows = rows[
        (stage.objects["kind"][rows] == Kind.PERSON) & (stage.objects["unseen"][rows] < 1.1)
    ]
    at = stage.objects["tick"][rows] - choice.ticks.start
    own = np.interp(
        choice.ticks, choice.subject.ticks, stage.attention.objects[choice.subject.rows]
    )
    offsets = sphere.offsets(sphere.facing(directions)[at], stage.directions[rows])
    weights = np.minimum(stage.attention.objects[rows] / (own[at] + 0.1), 1)
    weights *= (3 - 2 * np.hypot(*offsets.T) / SHARED_VIEW_DEGREES).clip(0, 1)
    pull = np.stack([np.bincount(at, weights * side, len(own)) for side in offsets.T], -1)
    pull = gaussian_filter1d(pull / (1 + np.bincount(at, weights, len(own)))[:, None], 4, axis=0)
    return _Subject(
        choice, sphere.offset_by(sphere.facing(directions), pull), sizes + 2 * np.abs(pull) * [1, 0]
    )


def _takes(subjects: list[_Subject], framing: Framing) -> list[list[_Subject]]:
    """Pan to a subject that is near, and cut to one that is not."""
    takes = [[subjects[0]]]
    for subject in subjects[1:]:
        apart = sphere.separation(takes[-1][-1].directions[-1], subject.directions[0])
        if apart < LONGEST_PAN_SHARE * framing.calm_fov:
            takes[-1].append(subject)
        else:
            takes.append([subject])
    return takes


def _path(subjects: list[_Subject], framing: Framing) -> Floats:
    """Yaw, pitch and fov at each tick of one take."""
    directions = np.concatenate([subject.directions for subject in subjects])
    sizes = np.concatenate([subject.sizes for subject in subjects])
    count = len(directions)
    # A handover is a step in the target, which is to be eased across rather than hit.
    weights, handovers = np.ones(count), np.cumsum([len(s.directions) for s in subjects])[:-1]
    steps = sphere.offsets(sphere.facing(directions[:-1]), directions[1:])
    for tick in handovers:
        weights[max(tick - HANDOVER_TICKS, 0) : tick + HANDOVER_TICKS] = 0.05
        steps[tick - 1] = 0
    velocity = TICKS_PER_SECOND * gaussian_filter1d(
        np.vstack([steps, [[0, 0]]])[: max(count - 1, 1)], 5, axis=0
    )
    velocity = np.vstack([velocity, velocity[-1:]])[:count]

    empty = np.isnan(sizes[:, 0])
    sizes = np.nan_to_num(sizes)
    wanted = np.where(empty, framing.calm_fov, framing.fov(sizes, np.hypot(*velocity.T)))
    wanted = maximum_filter1d(wanted, TICKS_PER_SECOND)
    fov = smooth(wanted, np.ones(count), np.full(count, 20), ZOOM).clip(wanted.min(), wanted.max())

    aim = framing.aim(directions, sizes[:, 1], fov, velocity[:, 0])
    yaw, pitch = sphere.angles(sphere.unit(gaussian_filter1d(aim, 1, axis=0, mode="nearest")))
    leverage = yaw_leverage(pitch)
    tall = lens.scaled_fov(fov, 1 / framing.aspect)
    room = (np.column_stack([fov, tall]) - sizes).clip(min=0) / 2
    tolerance = np.maximum(0.5 * room, 0.08 * fov[:, None]) / weights[:, None]
    yaw = smooth(np.unwrap(yaw, period=360), weights * leverage**2, tolerance[:, 0] / leverage, PAN)
    pitch = smooth(pitch, weights, tolerance[:, 1], TILT).clip(-STEEPEST_PITCH, STEEPEST_PITCH)
    return np.column_stack([_settled(values) for values in (yaw, pitch, fov)])


def _settled(values: Floats) -> Floats:
    """The solver leaves a creep of a few pixels a minute in a hold; make it exact."""
    steps = np.diff(values)
    kept = np.where(np.abs(steps) < STILL_DEGREES_PER_TICK, 0, steps)
    # What is dropped is made up during the moves, so that it cannot add up over a long take.
    moved = np.cumsum(np.abs(kept))
    owed = np.cumsum(steps - kept)
    if not moved.any():
        return np.full(len(values), values.mean())
    marks = np.unique(np.r_[np.arange(0, moved[-1], 2.0), moved[-1]])
    repaid = np.interp(moved, marks, np.interp(marks, moved, owed) * (marks > 0))
    return np.asarray(values[0] + np.r_[0, np.cumsum(kept) + repaid])


def _per_frame(path: Floats, tick_frames: Floats, frames: range) -> Floats:
    if len(path) < 4:
        return np.tile(path[0], (len(frames), 1))
    # Ticks fall on whole frames, so are uneven at some rates, while the solver takes them as even.
    even = gaussian_filter1d(
        np.pad(tick_frames.astype(float), 8, "reflect", reflect_type="odd"), 2
    )[8:-8]
    curve = make_interp_spline(even, path, k=3)(frames)
    holding = PchipInterpolator(even, path)
    return np.where(holding(frames, 1) == 0, holding(frames), curve)


def _account(stage: Stage, choices: list[Choice]) -> tuple[str, float]:
    """The reason for most of a take, or for its pin, and how sure the choice of subject is."""
    lengths: Counter[str] = Counter()
    for choice in choices:
        if choice.subject is None:
            reason = reasons.PINNED_DIRECTION if choice.held is not None else reasons.NO_SUBJECT
        elif choice.pinned:
            reason = reasons.PINNED_SUBJECT
        else:
            reason = stage.describe(choice.subject.rows)
        lengths[reason] += len(choice.ticks) * (100 if choice.pinned else 1)
    sureness = [
        (1.0 if c.subject is not None else 0.5)
        if c.pinned
        else c.confidence * (1 if c.subject is not None else 0.3)
        for c in choices
    ]
    return lengths.most_common(1)[0][0], float(
        np.average(sureness, weights=[len(c.ticks) for c in choices])
    )
