"""The footage of a plan, and where each piece lies on the recording's clock."""

from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shotcaller.timeline.fields import (
    LONGEST_RECORDING_SECONDS,
    DriftPpm,
    FilePath,
    Name,
    Pitch,
    Record,
    Seconds,
)
from shotcaller.timeline.lenses import Lenses

SphereProjection = Literal[
    "equirectangular",
    "top-bottom",
    "side-by-side",
    "cubemap",
    "cubemap-turned",
    "eac",
    "gopro-max",
    "dual-fisheye",
]
Projection = Literal["flat", SphereProjection]
Level = tuple[Pitch, Annotated[float, Field(ge=-180, le=180)]]
Placement = Literal["reference", "sound", "timecode", "given"]


class Source(Record):
    """One continuous piece of picture or sound."""

    id: Name
    path: FilePath
    """Absolute, or relative to the plan's folder."""
    offset: Seconds = 0.0
    """The recording second at which the source starts."""
    drift_ppm: DriftPpm = 0.0
    """How much faster than the recording's clock the source's clock runs."""
    duration: Annotated[float, Field(gt=0, le=LONGEST_RECORDING_SECONDS)] | None = None
    """Of the whole file, in its own seconds."""
    span: tuple[Seconds, Seconds] | None = None
    """The file's seconds that are this piece, where a file has a break in it. Absent: all."""
    placed_by: Placement | None = None
    camera: Name | None = None
    """Shared by the pieces of one camera."""
    projection: Projection | None = None
    """`top-bottom` and `side-by-side` are stereo panoramas. Absent: recognised from the file."""
    lenses: Lenses | None = None
    """Of a dual fisheye picture. Absent: estimated from the file."""
    level: Level | None = None
    """How far the camera was pitched up and rolled clockwise. The pilot's views undo it."""
    fingerprint: str | None = None
    """A hash of the file's content when the plan was made."""

    @model_validator(mode="after")
    def _span_runs_forward(self) -> Self:
        if self.span and self.span[1] < self.span[0]:
            raise ValueError("the span ends before it starts")
        return self

    @property
    def speed(self) -> float:
        return 1 + self.drift_ppm / 1e6

    def recording_seconds(self, own_seconds: float) -> float:
        return self.offset + own_seconds / self.speed

    def seconds_at(self, frame: int, rate: Fraction) -> float:
        """The source's own time at the start of a frame of the recording."""
        return (frame * rate.denominator / rate.numerator - self.offset) * self.speed
