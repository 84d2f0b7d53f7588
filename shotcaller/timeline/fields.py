"""The value types that a plan is made of, with their limits."""

import os
import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from shotcaller.timeline.rates import HIGHEST_RATE

LONGEST_RECORDING_SECONDS = 24 * 3600
LAST_FRAME = LONGEST_RECORDING_SECONDS * int(HIGHEST_RATE)
LARGEST_OUTPUT_SIDE = 8192
LONGEST_PATH, LONGEST_FILE_NAME = 4000, 255
T = TypeVar("T")


class Record(BaseModel):
    """A misspelt key is an error, not a silently ignored wish."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


def _rate(value: object) -> Fraction:
    if not re.fullmatch(r"\d{1,9}(/[1-9]\d{0,8}|\.0)?", str(value)):
        raise ValueError("a rate is a whole number or a fraction, such as 25 or 30000/1001")
    rate = Fraction(str(value))
    if not 1 <= rate <= HIGHEST_RATE:
        raise ValueError(f"a rate lies between 1 and {HIGHEST_RATE} frames a second")
    return rate


def _even(value: int) -> int:
    if value % 2:
        raise ValueError("H.264 needs an even width and height")
    return value


def _nameable(path: Path) -> Path:
    text = str(path)
    if "\0" in text:
        raise ValueError("not a file's name")
    names = re.split(rb"[/\\]", os.fsencode(text))
    if sum(map(len, names)) + len(names) > LONGEST_PATH or max(map(len, names)) > LONGEST_FILE_NAME:
        raise ValueError("too long for a file's name")
    return path


Items = Annotated[list[T], Field(fail_fast=True)]
"""Only the first fault is looked for: a million of them would take gigabytes to describe."""
FilePath = Annotated[Path, AfterValidator(_nameable)]
Rate = Annotated[
    Fraction,
    PlainValidator(_rate),
    PlainSerializer(lambda rate: f"{rate.numerator}/{rate.denominator}"),
    WithJsonSchema({"type": "string", "examples": ["30000/1001"]}),
]
Frame = Annotated[int, Field(ge=0, le=LAST_FRAME)]
Seconds = Annotated[float, Field(ge=-LONGEST_RECORDING_SECONDS, le=LONGEST_RECORDING_SECONDS)]
DriftPpm = Annotated[float, Field(ge=-10_000, le=10_000)]
Channel = Annotated[int, Field(ge=0, lt=1024)]
Reason = Annotated[str, Field(max_length=1000)]
Name = Annotated[str, Field(min_length=1, max_length=255)]
Share = Annotated[float, Field(ge=0, le=1)]
Yaw = Annotated[float, Field(ge=-1e6, le=1e6)]
Pitch = Annotated[float, Field(ge=-90, le=90)]
NARROWEST_FOV, WIDEST_FOV = 5, 160
Fov = Annotated[float, Field(ge=NARROWEST_FOV, le=WIDEST_FOV)]
Decibels = Annotated[float, Field(ge=-120, le=60)]
Side = Annotated[int, Field(ge=16, le=LARGEST_OUTPUT_SIDE), AfterValidator(_even)]
Size = tuple[Side, Side]
