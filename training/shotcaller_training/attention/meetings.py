"""Labelled meetings, read from a folder of `turns/`, `pose/`, `cameras.csv` and the labels."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.multicam.heads.tracks import RATE_HZ
from shotcaller.multicam.seating import FIXTURES, PRESETS, Seating
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.tables import Table, read_table
from shotcaller_training.attention.labels import (
    ELSEWHERE,
    TABLE,
    UNLABELLED,
    Shot,
    joint_attention,
    shot_labels,
)

AMI_SEATS = {"Closeup1": "A", "Closeup2": "B", "Closeup3": "C", "Closeup4": "D"}
MOST_PEOPLE = 16


@dataclass(frozen=True)
class Meeting:
    """The first axis of each array is the moments. Targets are the people, then `FIXTURES`."""

    name: str
    people: tuple[str, ...]
    speech: Floats
    heads: Floats
    seating: Seating | None
    labels: Floats
    """By targets, from 0 to 1. NaN where nothing is known."""
    gaze: Ints | None
    """By people: a target, `TABLE`, `ELSEWHERE` or `UNLABELLED`. None for an editor's cut."""
    fixtures: tuple[str, ...] = FIXTURES

    @property
    def group(self) -> str:
        """AMI's IS1008a to IS1008d are four meetings of the same people, IS1008."""
        return re.sub(r"(?<=\d)[a-z]$", "", self.name)


def read_meetings(folder: Path, *, cuts: bool = True) -> list[Meeting]:
    """Every meeting that has a file in `gaze/` and, if `cuts`, each that has one in `cuts/`."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    paths = sorted(folder.glob("gaze/*.csv"))
    if cuts:
        paths += sorted([*folder.glob("cuts/*.csv"), *folder.glob("cuts/*.json")])
    if not paths:
        raise InputError(f"{folder}: there are no labels in gaze/{' or cuts/' * cuts}")
    cameras = read_table(folder / "cameras.csv", ["meeting", "person", "camera"])
    return [_meeting(folder, path, cameras) for path in paths]


def _meeting(folder: Path, path: Path, cameras: Table) -> Meeting:
    name = path.stem
    rows = zip(
        *(cameras.columns[column] for column in ("meeting", "camera", "person")), strict=True
    )
    shown = sorted((camera, target) for meeting, camera, target in rows if meeting == name)
    people = tuple(dict.fromkeys(target for _, target in shown if target not in FIXTURES))
    if not 0 < len(people) <= MOST_PEOPLE:
        raise InputError(f"{cameras.path}: must list 1 to {MOST_PEOPLE} people for {name}")
    targets = (*people, *FIXTURES)
    if path.parent.name == "gaze":
        gaze = _gaze(path, people)
        labels, fixtures = joint_attention(gaze), FIXTURES
    else:
        shots = [
            Shot(start, end, [targets.index(target) for on, target in shown if on == camera])
            for start, end, camera in _shots(path)
        ]
        if not any(shot.targets for shot in shots):
            raise InputError(f"{path}: none of its cameras is listed for {name} in cameras.csv")
        gaze, labels = None, shot_labels(shots, len(targets))
        fixtures = tuple(target for target in FIXTURES if any(target == on for _, on in shown))
    seats = {AMI_SEATS[camera]: person for camera, person in shown if camera in AMI_SEATS}
    seating = PRESETS["ami"].renamed(seats) if set(seats.values()) == set(people) else None
    speech = _speech(folder / "turns" / f"{name}.csv", people, len(labels))
    heads = _heads(folder / "pose" / f"{name}.csv", people, len(labels))
    return Meeting(name, people, speech, heads, seating, labels, gaze, fixtures)


def _first_moment(seconds: float) -> int:
    """The first at or after this time, allowing for times that were rounded when written."""
    return math.ceil(seconds * RATE_HZ - 1e-6)


def _spans(table: Table) -> list[tuple[int, int]]:
    """One that ends before it starts, as a few of AMI's do, covers no moment."""
    starts, ends = (table.numbers(name, 0, LONGEST_RECORDING_SECONDS) for name in ("start", "end"))
    return [(_first_moment(a), _first_moment(b)) for a, b in zip(starts, ends, strict=True)]


def _indices(table: Table, column: str, names: Sequence[str], codes: Sequence[int] = ()) -> Ints:
    known = dict(zip(names, codes or range(len(names)), strict=True))
    for row, cell in enumerate(table.columns[column]):
        if cell not in known:
            raise table.fault(row, column, f"is not one of {', '.join(names)}")
    return np.array([known[cell] for cell in table.columns[column]])


def _gaze(path: Path, people: Sequence[str]) -> Ints:
    table = read_table(path, ["person", "start", "end", "target"])
    names = [*people, *FIXTURES, "table", "elsewhere"]
    targets = _indices(table, "target", names, [*range(len(names) - 2), TABLE, ELSEWHERE])
    spans = _spans(table)
    gaze = np.full((max(1, *(end for _, end in spans)), len(people)), UNLABELLED)
    for row, person in enumerate(_indices(table, "person", people)):
        gaze[slice(*spans[row]), person] = ELSEWHERE if targets[row] == person else targets[row]
    return gaze


def _shots(path: Path) -> list[tuple[int, int, str]]:
    if path.suffix == ".csv":
        table = read_table(path, ["start", "end", "camera"])
        return [
            (*span, on) for span, on in zip(_spans(table), table.columns["camera"], strict=True)
        ]
    from shotcaller.timeline.plan_file import load_plan

    plan = load_plan(path)
    return [
        (
            _first_moment(float(shot.start / plan.rate)),
            _first_moment(float(shot.end / plan.rate)),
            plan.source(shot.source).camera or shot.source,
        )
        for shot in plan.shots
    ]


def _speech(path: Path, people: Sequence[str], moments: int) -> Floats:
    table = read_table(path, ["person", "start", "end"])
    speech = np.zeros((moments, len(people)), np.float32)
    for person, (start, end) in zip(_indices(table, "person", people), _spans(table), strict=True):
        speech[start:end, person] = 1
    return speech


def _heads(path: Path, people: Sequence[str], moments: int) -> Floats:
    """A missing row is a head that was not seen, and a missing file a meeting with no pictures."""
    heads = np.full((moments, len(people), 2), np.nan, np.float32)
    if path.exists():
        table = read_table(path, ["person", "time", "yaw", "pitch"])
        at = np.rint(table.numbers("time", 0, LONGEST_RECORDING_SECONDS) * RATE_HZ).astype(int)
        angles = np.stack([table.numbers(name, -360, 360) for name in ("yaw", "pitch")], axis=-1)
        inside = at < moments
        heads[at[inside], _indices(table, "person", people)[inside]] = angles[inside]
    return heads
