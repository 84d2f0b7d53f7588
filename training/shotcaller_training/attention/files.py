"""The files of a labelled meeting, each read into moments. Names match in any letter case."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.multicam.observe.heads.tracks import RATE_HZ
from shotcaller.multicam.setup.names import folded
from shotcaller.timeline.cast import SCREENS
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.plan_file import load_plan
from shotcaller.timeline.tables import Table, read_table
from shotcaller_training.attention.labels import ELSEWHERE, TABLE, UNLABELLED

NOT_SEEN = ("", "nan", "na", "n/a", "#n/a")


def listed(folder: Path, *suffixes: str) -> dict[str, Path]:
    """By meeting, without the companions that macOS and spreadsheets leave beside a file."""
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.~]*")):
        if path.suffix.lower() not in suffixes:
            continue
        if (first := found.setdefault(folded(path.stem), path)) != path:
            raise InputError(f"{path}: {first.name} is a file for the same meeting")
    return found


def names(table: Table, column: str) -> list[str]:
    return [folded(cell) for cell in table.columns[column]]


def read_gaze(path: Path, people: Sequence[str]) -> Ints:
    table = read_table(path, ["person", "start", "end", "target"])
    others = {"table": TABLE, "elsewhere": ELSEWHERE}
    targets = _codes(table, "target", others | _numbered([*people, *SCREENS]))
    spans = _spans(table)
    gaze = np.full((max(1, *(end for _, end in spans)), len(people)), UNLABELLED)
    for row, person in enumerate(_codes(table, "person", _numbered(people))):
        gaze[slice(*spans[row]), person] = ELSEWHERE if targets[row] == person else targets[row]
    return gaze


def read_shots(path: Path) -> list[tuple[int, int, str]]:
    """Each one's first moment, its end and its camera, from a table or a plan."""
    if path.suffix.lower() == ".csv":
        table = read_table(path, ["start", "end", "camera"])
        return [(*span, on) for span, on in zip(_spans(table), names(table, "camera"), strict=True)]
    plan = load_plan(path)
    return [
        (
            _first_moment(float(shot.start / plan.rate)),
            _first_moment(float(shot.end / plan.rate)),
            folded(shot.camera or plan.source(shot.source).camera or shot.source),
        )
        for shot in plan.shots
    ]


def read_speech(path: Path, people: Sequence[str], moments: int) -> Floats:
    table = read_table(path, ["person", "start", "end"])
    speech = np.zeros((moments, len(people)), np.float32)
    for person, span in zip(_codes(table, "person", _numbered(people)), _spans(table), strict=True):
        speech[slice(*span), person] = 1
    return speech


def read_heads(path: Path | None, people: Sequence[str], moments: int) -> Floats:
    """A missing row or angle is a head that was not seen. Each moment takes its nearest row."""
    heads = np.full((moments, len(people), 2), np.nan, np.float32)
    if path is None:
        return heads
    table = read_table(path, ["person", "time", "yaw", "pitch"])
    times = table.numbers("time", 0, LONGEST_RECORDING_SECONDS) * RATE_HZ
    at, who = np.rint(times).astype(int), _codes(table, "person", _numbered(people))
    angles = np.stack([_angles(table, column) for column in ("yaw", "pitch")], axis=-1)
    rows = np.argsort(-np.abs(times - at), kind="stable")
    rows = rows[(at[rows] < moments) & ~np.isnan(angles[rows]).any(1)]
    heads[at[rows], who[rows]] = angles[rows]
    return heads


def _angles(table: Table, column: str) -> Floats:
    cells = table.columns[column]
    known = ["0" if cell.lower() in NOT_SEEN else cell for cell in cells]
    angles = replace(table, columns={column: known}).numbers(column, -360, 360)
    return np.where([a != b for a, b in zip(cells, known, strict=True)], np.nan, angles)


def _first_moment(seconds: float) -> int:
    """The first at or after this time, allowing for times that were rounded when written."""
    return math.ceil(seconds * RATE_HZ - 1e-6)


def _spans(table: Table) -> list[tuple[int, int]]:
    """One that ends before it starts, as a few of AMI's do, covers no moment."""
    starts, ends = (table.numbers(name, 0, LONGEST_RECORDING_SECONDS) for name in ("start", "end"))
    return [(_first_moment(a), _first_moment(b)) for a, b in zip(starts, ends, strict=True)]


def _numbered(known: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(known)}


def _codes(table: Table, column: str, known: Mapping[str, int]) -> Ints:
    cells = names(table, column)
    for row, cell in enumerate(cells):
        if cell not in known:
            problem = f"is not one of {', '.join(known)} (people are listed in cameras.csv)"
            raise table.fault(row, column, problem)
    return np.array([known[cell] for cell in cells])
