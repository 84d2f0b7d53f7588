"""Lessons for the pilot: a 360° recording, and where to look in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.cache import fingerprint
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller.piloting.recording import open_recording, reopen_recording
from shotcaller.progress import Progress, silent
from shotcaller.timeline.pins import Follow, Pin, View
from shotcaller.timeline.plan import Style
from shotcaller.timeline.plan_file import load_plan
from shotcaller_inference.backend import Backend
from shotcaller_training.pilot.labels import Labels, labelled_clips, read_labels

LABEL_REACH_SECONDS = 0.25
"""A label speaks for the ticks this near to it."""
MARGIN_DEGREES = 8.0
"""A label this far outside a box still means it."""
TIE_DEGREES = 4.0
FOLLOWED_SECONDS = 10
"""Of a pinned subject. Whoever set the pin is taken to have watched this much."""


@dataclass(frozen=True)
class Example:
    """A lesson in the selector's own terms."""

    observations: Observations
    right: Bools
    """For each row of the objects: it is the labelled subject."""
    nobody: Bools
    """For each tick: it is labelled as having nothing to look at."""
    ticks: Ints
    """Those that teach something."""


@dataclass(frozen=True)
class SphereLesson:
    name: str
    job: PilotJob
    labels: Labels
    """In order of frame, on the sphere as a player shows it."""
    empty_frames: Ints = field(default_factory=lambda: np.zeros(0, int))

    @cached_property
    def fingerprints(self) -> frozenset[str]:
        return frozenset(fingerprint(source.path) for source in self.job.recording.sources)

    @property
    def times(self) -> Floats:
        return self.labels.frames / float(self.job.recording.rate)

    @cached_property
    def seconds(self) -> float:
        return int((self._nearest(self.labels.frames) >= 0).sum()) / TICKS_PER_SECOND

    def within(self, start_seconds: float, end_seconds: float) -> Self:
        def inside(frames: Ints) -> Bools:
            times = frames / float(self.job.recording.rate)
            return (times >= start_seconds) & (times < end_seconds)

        kept = inside(self.labels.frames)
        labels = Labels(self.labels.frames[kept], self.labels.directions[kept])
        return replace(
            self, labels=labels, empty_frames=self.empty_frames[inside(self.empty_frames)]
        )

    @cached_property
    def example(self) -> Example:
        """A label that points at nothing tracked teaches nothing: the subject was missed."""
        observations, nearest = self.job.observations, self._nearest(self.labels.frames)
        objects, turns = observations.objects, self.job.recording.levelling(self.labels.frames)
        level = np.einsum("nij,nj->ni", turns, self.labels.directions)
        label = nearest[objects["tick"]]
        misses = sphere.separation(objects["direction"].astype(float), level[label])
        reach = objects["size"].astype(float).max(axis=1) / 2 + MARGIN_DEGREES
        misses[(misses > reach) | (label < 0) | ~objects["attended"]] = np.inf
        least = np.full(len(nearest), np.inf)
        np.minimum.at(least, objects["tick"], misses)
        right = misses < least[objects["tick"]] + TIE_DEGREES
        nobody = (self._nearest(self.empty_frames) >= 0) & (nearest < 0)
        return Example(observations, right, nobody, np.flatnonzero(nobody | np.isfinite(least)))

    def _nearest(self, frames: Ints) -> Ints:
        """For each tick, which of these frames speaks for it, or -1."""
        ticks = self.job.observations.tick_frames
        if not len(frames):
            return np.full(len(ticks), -1)
        nearest = np.interp(ticks, frames, np.arange(len(frames))).round().astype(int)
        reach = LABEL_REACH_SECONDS * float(self.job.recording.rate)
        return np.where(np.abs(frames[nearest] - ticks) <= reach, nearest, -1)


def pinned_lesson(name: str, job: PilotJob, pins: Sequence[Pin]) -> SphereLesson:
    """A view labels its own frame. A follow pin labels its subject until the next such pin."""
    stage, marks = job.stage(Style(), list(pins)), dict[int, Floats]()
    follows, frames = stage.pins_by_tick(Follow), stage.observations.tick_frames
    for (tick, pin), until in zip(follows.items(), [*list(follows)[1:], len(frames)], strict=False):
        if (row := stage.pinned_row(pin, stage.rows(range(tick, tick + 1)))) is None:
            continue
        end = min(until, tick + FOLLOWED_SECONDS * TICKS_PER_SECOND)
        later: Objects = stage.objects[stage.rows(range(tick, end))]
        later = later[later["track"] == stage.objects["track"][row]]
        at = frames[later["tick"]]
        shown = np.einsum("nji,nj->ni", job.recording.levelling(at), later["direction"])
        marks |= zip(at.tolist(), shown, strict=True)
    marks |= {p.frame: sphere.direction(p.yaw, p.pitch) for p in pins if isinstance(p, View)}
    order = sorted(marks)
    directions = np.array([marks[frame] for frame in order]).reshape(-1, 3)
    return SphereLesson(name, job, Labels(np.array(order, int), directions))


def lessons_in(paths: Sequence[Path], backend: Backend, progress: Progress) -> list[SphereLesson]:
    """From folders of clips with label CSVs, and plans with pins. All is read, then watched."""
    lessons, plans = list[SphereLesson](), []
    for path in paths:
        if path.is_file() or (path / "plan.json").is_file():
            if (plan := load_plan(path)).job != "pilot":
                raise InputError(f"{path}: not a plan of the pilot's")
            plans.append((str(path), PilotJob(reopen_recording(plan), backend, silent), plan.pins))
            continue
        for clip, table in labelled_clips(path):
            recording = open_recording([clip])
            labels = read_labels(table, recording.frame_count)
            order = labels.frames.argsort()
            labels = Labels(labels.frames[order], labels.directions[order])
            name = clip.relative_to(path).as_posix()
            lessons.append(SphereLesson(name, PilotJob(recording, backend, silent), labels))
    _watch([*(lesson.job for lesson in lessons), *(job for _, job, _ in plans)], progress)
    return lessons + [pinned_lesson(*pinned) for pinned in plans]


def _watch(jobs: list[PilotJob], progress: Progress) -> None:
    for index, job in enumerate(jobs):

        def report(stage: str, share: float, done: int = index) -> None:
            progress(stage, (done + share) / len(jobs))

        job.progress = report
        _ = job.observations
