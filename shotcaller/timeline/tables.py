"""CSV tables, as programs write them and as spreadsheets save them again."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.timeline.text_files import read_text

MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Table:
    path: Path
    lines: list[int]
    columns: dict[str, list[str]]

    def numbers(self, name: str, low: float = -1e9, high: float = 1e9) -> Floats:
        values = np.array([_number(cell) for cell in self.columns[name]])
        if len(faults := np.flatnonzero(~((values >= low) & (values <= high)))):
            within = "" if np.isnan(values[faults[0]]) else f" from {low:g} to {high:g}"
            raise self.fault(faults[0], name, f"is not a number{within}")
        return values

    def frames(self) -> Ints:
        """The `frame` column: whole numbers, each at most once."""
        for row, cell in enumerate(self.columns["frame"]):
            if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
                raise self.fault(row, "frame", "is ambiguous; write frames as plain digits")
        values = self.numbers("frame", 0, 1e8)
        if len(faults := np.flatnonzero(values % 1)):
            raise self.fault(faults[0], "frame", "is not a whole number")
        order = np.argsort(values, kind="stable")
        if len(faults := order[1:][np.diff(values[order]) == 0]):
            raise self.fault(faults[0], "frame", "appears twice")
        return values.astype(int)

    def fault(self, row: int, name: str, problem: str) -> InputError:
        cell = self.columns[name][row][:40]
        return InputError(f"{self.path}, line {self.lines[row]}: {name} {cell!r} {problem}")


def read_table(path: Path, required: Sequence[str]) -> Table:
    """The rows under the first line that names the required columns, in any order or case."""
    text = read_text(path)
    try:
        for delimiter in ",;\t|":
            rows = _rows(text, delimiter)
            for _, cells in islice(rows, MOST_TITLE_ROWS):
                header = [cell.lower() for cell in cells]
                if set(required) <= set(header):
                    return _table(path, header, list(rows))
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV file ({error})") from error
    raise InputError(f"{path}: no header row with the columns {', '.join(required)}")


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells) and not cells[0].startswith("#"):
            yield reader.line_num, cells


def _table(path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> Table:
    if not rows:
        raise InputError(f"{path}: there are no rows under the header")
    if len(header) > 256:
        raise InputError(f"{path}: more than the limit of 256 columns")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path}: the column {twice[0]!r} appears twice")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"{path}, line {line}: more cells than the header has columns")
    columns = {
        name: [cells[index] if index < len(cells) else "" for _, cells in rows]
        for index, name in enumerate(header)
        if name
    }
    return Table(path, [line for line, _ in rows], columns)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        return math.nan
