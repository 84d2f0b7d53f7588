"""Labels as CSV and JSON. A 360° clip's are by frame, and a meeting's by stretches of seconds."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.multicam.setup.names import folded
from shotcaller.timeline.tables import Table, read_table
from shotcaller.timeline.text_files import read_text
from shotcaller_annotation.marks import NOTHING, Mark, stretches_of

SPHERE_COLUMNS = ("frame", "yaw", "pitch")
NAME_COLUMNS = ("camera", "target")
MOST_ROWS = 1_000_000
"""Over four hours at 60 frames a second. A longer recording takes several files."""
FORMULA = "[=+@\t\r-]"
Row = Sequence[object]


def sphere_rows(marks: Sequence[Mark]) -> list[Row]:
    return [
        (frame, *(mark if isinstance(mark, list) else (None, None)))
        for frame, mark in enumerate(marks)
        if mark is not None
    ]


def meeting_rows(marks: Sequence[Mark], choices: Sequence[str], rate: Fraction) -> list[Row]:
    fps = float(rate)
    return [
        (round(a / fps, 4), round(b / fps, 4), choices[mark] if isinstance(mark, int) else None)
        for a, b, mark in stretches_of(marks)
    ]


def as_json(columns: Sequence[str], rows: Iterable[Row], **about: object) -> str:
    labels = [dict(zip(columns, row, strict=True)) for row in rows]
    return json.dumps({"version": 1, **about, "labels": labels}, ensure_ascii=False)


def as_csv(columns: Sequence[str], rows: Iterable[Row]) -> str:
    """A name that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.StringIO()
    for row in (columns, *rows):
        csv.writer(text).writerow(
            f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell
            for cell in row
        )
    return text.getvalue()


def table_in(content: bytes, required: Sequence[str]) -> Table:
    """JSON is read as the table that it stands for, so both have the same rules and messages."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "labels")).write_bytes(content)
        try:
            text = read_text(path)
            is_json = text.lstrip().startswith(("{", "["))
            # Counted before parsing, after which each costs a hundred times its length.
            if sum(map(text.count, "{[" if is_json else "\n")) > MOST_ROWS:
                raise InputError(f"labels: more than the limit of {MOST_ROWS:,} rows")
            table = _json_table(text, required) if is_json else _csv_table(path, required)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from error
    return replace(table, path=Path("labels"))


def sphere_marks(table: Table, frame_count: int) -> list[Mark]:
    """A row with neither angle says that there is nothing to look at."""
    frames, cells = table.frames(), table.columns
    if frames.max() > frame_count:
        raise table.fault(int(frames.argmax()), "frame", f"is past the clip's {frame_count} frames")
    empty = [not yaw and not pitch for yaw, pitch in zip(cells["yaw"], cells["pitch"], strict=True)]
    for row in np.flatnonzero(empty):
        cells["yaw"][row] = cells["pitch"][row] = "0"
    angles = [sphere.wrap(table.numbers("yaw", -360, 360)), table.numbers("pitch", -90, 90)]
    marks: list[Mark] = [None] * (frames.max() + 1)
    for frame, is_empty, at in zip(frames, empty, np.round(angles, 2).T.tolist(), strict=True):
        marks[frame] = NOTHING if is_empty else at
    # Decoders differ by one on how many frames a file has.
    return marks[:frame_count]


def meeting_marks(
    table: Table, column: str, choices: Sequence[str], rate: Fraction, frame_count: int
) -> list[Mark]:
    fps = float(rate)
    longest = frame_count / fps + 1
    starts, ends = (table.numbers(name, 0, longest) for name in ("start", "end"))
    numbers: dict[str, Mark] = {folded(name): number for number, name in enumerate(choices)}
    marks: list[Mark] = []
    for row in np.argsort(starts, kind="stable"):
        name = re.sub(f"^'(?={FORMULA})", "", table.columns[column][row])
        if name and folded(name) not in numbers:
            raise table.fault(row, column, f"is not one of {', '.join(choices)}")
        if ends[row] <= starts[row]:
            raise table.fault(row, "end", "is not after the start")
        start, end = round(starts[row] * fps), round(ends[row] * fps)
        if start < len(marks):
            raise table.fault(row, "start", "is inside another row's stretch")
        mark = choices.index(name) if name in choices else numbers.get(folded(name), NOTHING)
        marks += [None] * (start - len(marks)) + [mark] * (end - start)
    return marks[:frame_count]


def _csv_table(path: Path, required: Sequence[str]) -> Table:
    """An empty cell says "nothing here", but a whole column of them is a slip."""
    table = read_table(path, required)
    for name in (*required, *NAME_COLUMNS):
        if name in table.columns and not any(table.columns[name]):
            raise InputError(f"labels: the column {name} is empty")
    return table


def _json_table(text: str, required: Sequence[str]) -> Table:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"labels: not usable JSON ({error})") from error
    rows = document.get("labels") if isinstance(document, dict) else document
    if isinstance(document, dict) and str(document.get("version", 1)) != "1":
        raise InputError("labels: the file is from a later Shotcaller; upgrade this one")
    if not isinstance(rows, list) or not rows or not all(isinstance(row, dict) for row in rows):
        raise InputError('labels: the JSON has no list of objects under "labels"')
    names = [*required, *(name for name in NAME_COLUMNS if name in rows[0])]
    for number, row in enumerate(rows, 1):
        for name in names:
            if isinstance(row.get(name, []), list | dict):
                raise InputError(f"labels, line {number}: it has no {name}")
    columns = {
        name: ["" if row[name] is None else str(row[name]) for row in rows] for name in names
    }
    return Table(Path("labels"), list(range(1, len(rows) + 1)), columns)
