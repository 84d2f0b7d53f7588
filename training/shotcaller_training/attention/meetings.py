"""Labelled meetings, read from a folder of `turns/`, `pose/`, `cameras.csv` and the labels."""

import re
from dataclasses import dataclass
from pathlib import Path

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.multicam.setup.names import folded
from shotcaller.multicam.setup.seating import PRESETS, Seating
from shotcaller.timeline.cast import SCREENS
from shotcaller.timeline.tables import read_table
from shotcaller_training.attention import files
from shotcaller_training.attention.labels import Shot, joint_attention, shot_labels

AMI_SEATS = {"closeup1": "A", "closeup2": "B", "closeup3": "C", "closeup4": "D"}
MOST_PEOPLE = 16


@dataclass(frozen=True)
class Meeting:
    """The first axis of each array is the moments. Targets are the people, then `SCREENS`."""

    name: str
    people: tuple[str, ...]
    speech: Floats
    heads: Floats
    seating: Seating | None
    labels: Floats
    """By targets, from 0 to 1. NaN where nothing is known."""
    gaze: Ints | None
    """By people: a target, `TABLE`, `ELSEWHERE` or `UNLABELLED`. None for an editor's cut."""
    screens: tuple[str, ...] = SCREENS


def group_of(name: str) -> str:
    """AMI's IS1008a to IS1008d are four meetings of the same people, IS1008."""
    return re.sub(r"(?<=\d)[a-z]$", "", folded(name))


def read_meetings(
    folder: Path, *, group: str | None = None, leave_out: str | None = None
) -> list[Meeting]:
    """Every meeting that has a file in `gaze/` or `cuts/`. Where it has both, gaze is the label."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    labels = files.listed(folder / "cuts", ".csv", ".json") | files.listed(folder / "gaze", ".csv")
    if not labels:
        raise InputError(f"{folder}: there are no labels in gaze/ or cuts/")
    groups = {group_of(name) for name in labels}
    for named in (group, leave_out):
        if named and folded(named) not in groups:
            raise InputError(f"{folder}: no group {named!r}; there are {', '.join(sorted(groups))}")
    wanted = ({folded(group)} if group else groups) - {folded(leave_out or "")}
    if not wanted:
        raise InputError(f"{folder}: no meeting is left without the group {leave_out}")
    cameras = read_table(folder / "cameras.csv", ["meeting", "person", "camera"])
    columns = (files.names(cameras, column) for column in ("meeting", "camera", "person"))
    rows = sorted(zip(*columns, strict=True))
    turns, poses = (files.listed(folder / kind, ".csv") for kind in ("turns", "pose"))
    return [
        _meeting(
            path,
            turns.get(name, folder / "turns" / f"{path.stem}.csv"),
            poses.get(name),
            [(camera, target) for meeting, camera, target in rows if meeting == name],
        )
        for name, path in sorted(labels.items())
        if group_of(name) in wanted
    ]


def _meeting(path: Path, turns: Path, pose: Path | None, shown: list[tuple[str, str]]) -> Meeting:
    """`shown` pairs each camera with each target in its picture."""
    name = path.stem
    people = tuple(dict.fromkeys(target for _, target in shown if target not in SCREENS))
    if not 0 < len(people) <= MOST_PEOPLE:
        raise InputError(f"{path}: cameras.csv must list 1 to {MOST_PEOPLE} people for {name}")
    targets = (*people, *SCREENS)
    screens: tuple[str, ...] = SCREENS
    if path.parent.name == "gaze":
        gaze = files.read_gaze(path, people)
        labels = joint_attention(gaze)
    else:
        shots = [
            Shot(start, end, [targets.index(target) for on, target in shown if on == camera])
            for start, end, camera in files.read_shots(path)
        ]
        if not any(shot.targets for shot in shots):
            raise InputError(f"{path}: none of its cameras is listed for {name} in cameras.csv")
        gaze, labels = None, shot_labels(shots, len(targets))
        screens = tuple(target for target in SCREENS if any(target == on for _, on in shown))
    seats = {AMI_SEATS[camera]: person for camera, person in shown if camera in AMI_SEATS}
    seating = PRESETS["ami"].renamed(seats) if set(seats.values()) == set(people) else None
    speech = files.read_speech(turns, people, len(labels))
    heads = files.read_heads(pose, people, len(labels))
    return Meeting(name, people, speech, heads, seating, labels, gaze, screens)
