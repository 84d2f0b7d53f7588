"""CSV tables, as programs write them and as spreadsheets save them again."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.timeline.text_files import read_text

MOST_TITLE_ROWS = 20
MOST_ROWS = 5_200_000
"""A row for each frame of 24 hours at 60 a second."""
MOST_CELLS = 32_000_000
MOST_COLUMNS = 256
DELIMITERS = ",;\t|"
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
"""Three decimals, or a mark for thousands."""
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
"""What no plain number looks like: `1,499.48`, `1.499,48` or `1 499`."""
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]$)")
"""A spreadsheet's `#N/A` or `#REF!` is a value gone wrong."""
Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    path: Path
    lines: list[int]
    columns: dict[str, list[str]]
    thousands_mark: str = ","
    """The one that is not its decimal mark, as far as the table shows."""

    def numbers(self, name: str, low: float = -1e9, high: float = 1e9) -> Floats:
        """With a decimal point or a decimal comma."""
        cells = self.columns[name]
        values = np.array([_number(cell) for cell in cells])
        for row in np.flatnonzero((low / 1000 <= values) & (values <= high / 1000)).tolist():
            if self.thousands_mark in cells[row] and _GROUPED.fullmatch(cells[row]):
                raise self.fault(row, name, "is ambiguous; write it with no mark for thousands")
        if len(faults := np.flatnonzero(~((values >= low) & (values <= high)))):
            within = "" if np.isnan(values[faults[0]]) else f" from {low:g} to {high:g}"
            raise self.fault(faults[0], name, f"is not a number{within}")
        return values

    def frames(self) -> Ints:
        """The `frame` column: whole numbers, each at most once."""
        for row, cell in enumerate(self.columns["frame"]):
            if _GROUPED.fullmatch(cell):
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
    line_count = text.count("\n")
    if line_count > MOST_ROWS:
        raise InputError(f"{path}: more than the limit of {MOST_ROWS:,} rows")
    _check_cells(path, sum(map(text.count, DELIMITERS)))
    stream = io.StringIO(text)
    for delimiter in DELIMITERS:
        stream.seek(0)
        for line, cells in islice(_rows(path, stream, delimiter, 0), MOST_TITLE_ROWS):
            header = [cell.lower() for cell in cells]
            if set(required) <= set(header):
                _check_cells(path, line_count * len(header))
                return _table(path, header, _rows(path, stream, delimiter, line), delimiter)
    raise InputError(f"{path}: no header row with the columns {', '.join(required)}")


def _check_cells(path: Path, count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(f"{path}: more than the limit of {MOST_CELLS:,} cells")


def _rows(path: Path, stream: Iterable[str], delimiter: str, header_line: int) -> Rows:
    """Under the header, a quote that is never closed is a fault: it would swallow the rest."""
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=header_line > 0)
    line = header_line
    try:
        for row in reader:
            line, cells = header_line + reader.line_num, [cell.strip() for cell in row]
            if any(cells) and not _COMMENT.match(cells[0]):
                yield line, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {line + 1}: not CSV; check its quotes ({error})") from error


def _table(path: Path, header: list[str], rows: Rows, delimiter: str) -> Table:
    while not header[-1]:
        header.pop()
    if len(header) > MOST_COLUMNS:
        raise InputError(f"{path}: more than the limit of {MOST_COLUMNS} columns")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path}: the column {twice[0]!r} appears twice")
    lines, flat, width = list[int](), list[str](), len(header)
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(f"{path}, line {line}: more cells than the header has columns")
        lines.append(line)
        flat += cells[:width] + [""] * (width - len(cells))
    if not lines:
        raise InputError(f"{path}: there are no rows under the header")
    columns = {name: flat[index::width] for index, name in enumerate(header) if name}
    commas = not _has_decimals(flat, ".") and (delimiter == ";" or _has_decimals(flat, ","))
    return Table(path, lines, columns, "." if commas else ",")


def _has_decimals(cells: list[str], mark: str) -> bool:
    decimal = re.compile(rf"[-+−]?[^{mark}a-zA-Z]*\d[{mark}]\d+°?").fullmatch
    return any(mark in cell and decimal(cell) and not _GROUPED.fullmatch(cell) for cell in cells)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        found = _THOUSANDS.fullmatch(cell)
        return _number(cell.replace(found[1], "")) if found else math.nan
