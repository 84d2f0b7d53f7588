"""The value types that a plan is made of, with their limits."""

import re
from fractions import Fraction
from typing import Annotated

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
LARGEST_OUTPUT_SIDE = 8192


class Record(BaseModel):
    """A misspelt key is an error, not a silently ignored wish."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


def _rate(value: object) -> Fraction:
    if not re.fullmatch(r"\d{1,9}(/[1-9]\d{0,8})?", str(value)):
        raise ValueError("a rate is a whole number or a fraction, such as 25 or 30000/1001")
    rate = Fraction(str(value))
    if not 1 <= rate <= HIGHEST_RATE:
        raise ValueError(f"a rate lies between 1 and {HIGHEST_RATE} frames a second")
    return rate


def _even(value: int) -> int:
    if value % 2:
        raise ValueError("H.264 needs an even width and height")
    return value


Rate = Annotated[
    Fraction,
    PlainValidator(_rate),
    PlainSerializer(lambda rate: f"{rate.numerator}/{rate.denominator}"),
    WithJsonSchema({"type": "string", "examples": ["30000/1001"]}),
]
Frame = Annotated[int, Field(ge=0, le=LONGEST_RECORDING_SECONDS * int(HIGHEST_RATE))]
Seconds = Annotated[float, Field(ge=-LONGEST_RECORDING_SECONDS, le=LONGEST_RECORDING_SECONDS)]
Name = Annotated[str, Field(min_length=1, max_length=255)]
Share = Annotated[float, Field(ge=0, le=1)]
Yaw = Annotated[float, Field(ge=-1e6, le=1e6)]
Pitch = Annotated[float, Field(ge=-90, le=90)]
NARROWEST_FOV, WIDEST_FOV = 5, 160
Fov = Annotated[float, Field(ge=NARROWEST_FOV, le=WIDEST_FOV)]
Decibels = Annotated[float, Field(ge=-120, le=60)]
Side = Annotated[int, Field(ge=16, le=LARGEST_OUTPUT_SIDE), AfterValidator(_even)]
Size = tuple[Side, Side]
