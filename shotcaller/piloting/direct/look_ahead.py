"""The default director, which knows what comes next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.direct import stage as reasons
from shotcaller.piloting.direct.candidates import Candidates
from shotcaller.piloting.direct.framing import Framing
from shotcaller.piloting.direct.paths import per_frame, solve_path
from shotcaller.piloting.direct.stage import Stage, Take
from shotcaller.piloting.direct.subjects import SHARED_VIEW_DEGREES, Choice, choose
from shotcaller.piloting.observe.objects import Kind
from shotcaller.timeline.pins import Cut


@dataclass(frozen=True)
class _Subject:
    """What there is to frame during one choice."""

    choice: Choice
    directions: Floats
    sizes: Floats
    """NaN where there is no subject."""


def direct(stage: Stage, candidates: Candidates, framing: Framing) -> Iterator[Take]:
    scenes = stage.observations.scenes
    in_scene = np.searchsorted([scene.stop for scene in scenes], candidates.ticks, side="right")
    order = np.argsort(in_scene, kind="stable")
    parts = np.split(order, in_scene[order].searchsorted(np.arange(1, len(scenes))))
    for scene, part in zip(scenes, parts, strict=True):
        found = candidates[part]
        for subjects in _takes(stage, _subjects(stage, scene, found), framing):
            ticks = range(subjects[0].choice.ticks.start, subjects[-1].choice.ticks.stop)
            path = solve_path(
                np.concatenate([subject.directions for subject in subjects]),
                np.concatenate([subject.sizes for subject in subjects]),
                np.array([subject.choice.ticks.start for subject in subjects[1:]]) - ticks.start,
                framing,
            )
            frames = stage.frames_of(ticks)
            path = per_frame(path, stage.observations.tick_frames[ticks], frames)
            yield Take(frames, path, *_account(stage, found, [each.choice for each in subjects]))


def _subjects(stage: Stage, scene: range, found: Candidates) -> list[_Subject]:
    choices = choose(stage, scene, found)
    followed = {
        choice.ticks: _followed(stage, choice, found.one(choice.subject))
        for choice in choices
        if choice.subject is not None
    }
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
            near = coming.directions[0] if coming and not subjects else subjects[-1].directions[-1]
            yaw, pitch = sphere.angles(near)
            direction = sphere.direction(yaw, pitch.clip(-20, 20))
        else:
            direction = stage.calm_direction(choice.ticks)
        count = len(choice.ticks)
        subjects.append(
            _Subject(choice, np.tile(direction, (count, 1)), np.full((count, 2), np.nan))
        )
    return subjects


def _followed(stage: Stage, choice: Choice, subject: Candidates) -> _Subject:
    """The subject, together with whoever is beside it and matters about as much."""
    directions, sizes = subject.at(int(subject.owners[0]), np.array(choice.ticks))
    if choice.pinned:
        return _Subject(choice, directions, sizes)
    rows, attention = stage.rows(choice.ticks), stage.attention.objects
    rows = rows[(attention[rows] > 0.1) & ~np.isin(rows, subject.rows)]
    rows = rows[
        (stage.objects["kind"][rows] == Kind.PERSON) & (stage.objects["unseen"][rows] < 1.1)
    ]
    if not len(rows):
        return _Subject(choice, directions, sizes)
    at = stage.objects["tick"][rows] - choice.ticks.start
    own = np.interp(choice.ticks, subject.ticks, attention[subject.rows])
    offsets = sphere.offsets(sphere.facing(directions[at]), stage.directions[rows])
    weights = np.minimum(attention[rows] / (own[at] + 0.1), 1)
    weights *= (3 - 2 * np.hypot(*offsets.T) / SHARED_VIEW_DEGREES).clip(0, 1)
    pulls = np.stack([np.bincount(at, weights * side, len(own)) for side in offsets.T], -1)
    pull = gaussian_filter1d(pulls / (1 + np.bincount(at, weights, len(own)))[:, None], 4, axis=0)
    middle = sphere.offset_by(sphere.facing(directions), pull)
    return _Subject(choice, middle, sizes + 2 * np.abs(pull) * [1, 0])


def _takes(stage: Stage, subjects: list[_Subject], framing: Framing) -> list[list[_Subject]]:
    """Pan to a subject that is near, and cut to one that is not."""
    takes, cuts = [[subjects[0]]], stage.pins_by_tick(Cut)
    for subject in subjects[1:]:
        tick = subject.choice.ticks.start
        apart = sphere.separation(takes[-1][-1].directions[-1], subject.directions[0])
        if tick in cuts or (apart > framing.longest_pan and stage.may_cut(tick)):
            takes.append([])
        takes[-1].append(subject)
    return takes


def _account(stage: Stage, found: Candidates, choices: list[Choice]) -> tuple[str, float]:
    """The reason for most of a take, or for its pin, and how sure the choice of subject is."""
    lengths: Counter[int | str] = Counter()
    sureness = []
    for choice in choices:
        if choice.subject is None:
            reason = reasons.PINNED_DIRECTION if choice.pinned else reasons.NO_SUBJECT
            lengths[reason] += len(choice.ticks) * (100 if choice.pinned else 1)
            sureness.append(0.5 if choice.pinned else 0.3 * choice.confidence)
        elif choice.pinned:
            lengths[reasons.PINNED_SUBJECT] += 100 * len(choice.ticks)
            sureness.append(1)
        else:
            lengths[choice.subject] += len(choice.ticks)
            sureness.append(choice.confidence)
    ((main, _),) = lengths.most_common(1)
    return (
        main if isinstance(main, str) else stage.describe(found.one(main).rows),
        float(np.average(sureness, weights=[len(choice.ticks) for choice in choices])),
    )
