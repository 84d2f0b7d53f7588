"""Lessons for the attention model: a conversation, and what people chose to show of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.cache import fingerprint
from shotcaller.errors import InputError
from shotcaller.multicam.attend.conversation import (
    STEPS_PER_MOMENT,
    Conversation,
    conversation_of,
    screens_of,
    seating_of,
)
from shotcaller.multicam.attend.faces import Faces, Watcher
from shotcaller.multicam.direct.worth import shown
from shotcaller.multicam.recording import Recording, reopen_recording
from shotcaller.multicam.setup.names import SOUND_SUFFIXES
from shotcaller.multicam.steps import STEP_RATE, steps
from shotcaller.progress import Progress
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.cast import SCREENS
from shotcaller.timeline.pins import Take
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import load_plan
from shotcaller.verbs.cut import cut
from shotcaller_inference.backend import Backend
from shotcaller_training.attention.meetings import Meeting
from shotcaller_training.pilot.labels import VIDEO_SUFFIXES
from shotcaller_training.teaching.cmx import Event, read_edl
from shotcaller_training.teaching.conforming import Stretch, conform

UNKNOWN = -1
WATCHED_SECONDS = 15
"""On each side of a pin. Corrections alone would teach that the director is always wrong."""
FOOTAGE_SUFFIXES = *VIDEO_SUFFIXES, *SOUND_SUFFIXES


@dataclass(frozen=True)
class Heard:
    """A recording, and all that was observed in it."""

    recording: Recording
    conversation: Conversation
    faces: Faces
    fingerprints: frozenset[str]

    @classmethod
    def of(cls, plan: Plan, backend: Backend, progress: Progress) -> Self:
        assert plan.cast
        recording = reopen_recording(plan, plan.cast)
        conversation = conversation_of(recording, backend, progress, online=False)
        watcher = Watcher(recording.footage, recording.step_count, backend)
        # Not the slides or a jingle, which two meetings may share.
        others = {None, *(camera.name for camera in plan.cast.cameras if not camera.people)}
        own = [source for source in plan.sources if source.camera not in others] or plan.sources
        files = frozenset(fingerprint(source.path) for source in own)
        return cls(recording, conversation, watcher.people(plan.cast, plan.sources), files)


@dataclass(frozen=True)
class MeetingLesson:
    name: str
    heard: Heard
    cameras: Ints
    """For each step, the one that was chosen, or `UNKNOWN`."""
    targets: Bools
    """Steps by people and then screens: what was meant to be seen."""
    paced: bool
    """It is an editor's cut, so the lengths of its shots mean something."""

    @property
    def fingerprints(self) -> frozenset[str]:
        return self.heard.fingerprints

    @property
    def times(self) -> Floats:
        labelled = np.flatnonzero(self.cameras[::STEPS_PER_MOMENT] != UNKNOWN)
        return labelled * STEPS_PER_MOMENT / STEP_RATE

    @property
    def seconds(self) -> float:
        return len(self.times) * STEPS_PER_MOMENT / STEP_RATE

    def within(self, start_seconds: float, end_seconds: float) -> Self:
        times = np.arange(len(self.cameras)) / STEP_RATE
        inside = (times >= start_seconds) & (times < end_seconds)
        return replace(self, cameras=np.where(inside, self.cameras, UNKNOWN))

    @cached_property
    def meeting(self) -> Meeting:
        cast, every = self.heard.recording.cast, slice(None, None, STEPS_PER_MOMENT)
        # Not decayed as in the paper: the director reads scores as chances, and the tails of
        # several people's labels would add up to a group shot.
        labels = self.targets[every].astype(np.float32)
        labels[self.cameras[every] == UNKNOWN] = np.nan
        speech = self.heard.conversation.speech[every].astype(np.float32)
        heads, screens = self.heard.faces.angles_degrees[every], tuple(screens_of(cast))
        people = tuple(cast.names)
        return Meeting(self.name, people, speech, heads, seating_of(cast), labels, None, screens)


def lesson_of(
    name: str, heard: Heard, stretches: Sequence[Stretch], *, of_targets: bool = False, paced: bool
) -> MeetingLesson:
    """Where stretches overlap, the later holds. A target is scored by its closest camera."""
    cast, count = heard.recording.cast, heard.recording.step_count
    sees = shown(cast)
    cameras, targets = np.full(count, UNKNOWN), np.zeros((count, sees.shape[1]), bool)
    names = [*cast.names, *SCREENS] if of_targets else [camera.name for camera in cast.cameras]
    for stretch in (stretch for stretch in stretches if stretch.name in names):
        index = names.index(stretch.name)
        during = slice(max(steps(stretch.start), 0), max(steps(stretch.end), 0))
        if not of_targets:
            cameras[during], targets[during] = index, sees[index]
        elif sees[:, index].any():
            cameras[during] = np.argmax(sees[:, index] / sees.sum(axis=1).clip(min=1))
            targets[during] = np.arange(sees.shape[1]) == index
    return MeetingLesson(name, heard, cameras, targets, paced)


def edited_lesson(
    name: str, heard: Heard, lists: Sequence[tuple[str, list[Event]]]
) -> MeetingLesson:
    """From the events of one or more EDLs of a recording, each with its file's name."""
    recording = heard.recording
    stretches = [
        stretch
        for file, events in lists
        for stretch in conform(events, recording.sources, recording.footage, recording.rate, file)
    ]
    return lesson_of(name, heard, stretches, paced=True)


def pinned_lesson(name: str, heard: Heard, plan: Plan) -> MeetingLesson:
    """The pinned cameras, and the shots round them that the reviewer saw and left."""
    rate = float(plan.rate)
    shots = [Stretch(s.start / rate, s.end / rate, camera_of(plan, s) or "") for s in plan.shots]
    lesson = lesson_of(name, heard, shots, paced=False)
    watched = np.zeros(len(lesson.cameras), bool)
    for pin in (pin for pin in plan.pins if isinstance(pin, Take)):
        start, end = pin.start / rate - WATCHED_SECONDS, pin.end / rate + WATCHED_SECONDS
        watched[max(steps(start), 0) : steps(end)] = True
    return replace(lesson, cameras=np.where(watched, lesson.cameras, UNKNOWN))


def lessons_from(
    cuts: Sequence[tuple[Path, Path]], backend: Backend, progress: Progress, *, heads: bool = True
) -> list[MeetingLesson]:
    """From EDLs, each with its footage: a plan of it, a `room.toml`, or a folder of the files."""
    shoots: dict[Path, list[tuple[str, list[Event]]]] = {}
    for edl, footage in cuts:
        shoots.setdefault(footage.resolve(), []).append((str(edl), read_edl(edl)))
    return [
        edited_lesson(
            Path(lists[0][0]).name,
            Heard.of(_plan_of(footage, backend, progress, heads), backend, progress),
            lists,
        )
        for footage, lists in shoots.items()
    ]


def _plan_of(footage: Path, backend: Backend, progress: Progress, heads: bool) -> Plan:
    if not footage.exists():
        raise InputError(f"{footage}: no such file or folder")
    described = (path for name in ("plan.json", "room.toml") if (path := footage / name).is_file())
    footage = next(described, footage)
    if footage.suffix.lower() == ".toml":
        return cut(room=footage, heads=heads, backend=backend, progress=progress)
    if footage.is_file():
        if (plan := load_plan(footage)).cast is None:
            raise InputError(f"{footage}: not the plan of a multi-camera edit")
        return plan
    files = sorted(p for p in footage.rglob("[!.]*") if p.suffix.lower() in FOOTAGE_SUFFIXES)
    if not files:
        raise InputError(f"{footage}: holds no footage, plan.json or room.toml")
    return cut(files, heads=heads, backend=backend, progress=progress)
