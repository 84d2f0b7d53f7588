"""The forms in which callers give paths, sizes and plans."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.fields import Size
from shotcaller.timeline.plan import DEFAULT_SIZE, Level, Plan
from shotcaller.timeline.plan_file import load_plan

PathLike = str | os.PathLike[str]
SizeLike = str | tuple[int, int] | None
LevelLike = str | tuple[float, float] | None


def as_paths(paths: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def as_plan(plan: Plan | PathLike) -> Plan:
    return plan if isinstance(plan, Plan) else load_plan(Path(plan))


def as_size(size: SizeLike, default: tuple[int, int] = DEFAULT_SIZE) -> tuple[int, int]:
    """`1280x720`, a pair, or a shape such as `9:16`, whose shorter side becomes 1080."""
    sides = size or default
    if isinstance(sides, str):
        if not (match := re.fullmatch(r"([1-9]\d{0,5})([x×:])([1-9]\d{0,5})", sides.lower())):
            raise InputError(f"size {size!r}: write WxH, as in 1920x1080, or a shape, as in 9:16")
        sides = int(match[1]), int(match[3])
        if match[2] == ":":
            scale = min(DEFAULT_SIZE) / min(sides)
            sides = 2 * round(sides[0] * scale / 2), 2 * round(sides[1] * scale / 2)
    try:
        return TypeAdapter[tuple[int, int]](Size).validate_python(sides)
    except ValidationError as error:
        raise InputError(f"size {size!r}: {first_problem(error).partition(': ')[2]}") from error


def as_level(level: LevelLike) -> Level | None:
    """`PITCH,ROLL` or a pair, in degrees."""
    angles = level.split(",") if isinstance(level, str) else level
    try:
        pitch, roll = TypeAdapter[Level](Level).validate_python(angles or (0, 0))
    except ValidationError as error:
        advice = "write PITCH,ROLL in degrees, within ±90 and ±180, as in 5,-12"
        raise InputError(f"level {level!r}: {advice}") from error
    return (pitch, roll) if pitch or roll else None
