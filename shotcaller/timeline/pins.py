"""Pins: a person's corrections, in frames of the recording, which the director solves around."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.fields import Fov, Frame, Name, Pitch, Record, Yaw
from shotcaller.timeline.rates import frame_at

MOST_PINS = 10_000


class Span(Record):
    start: Frame
    end: Frame
    """Exclusive."""

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.end <= self.start:
            raise ValueError(f"the end ({self.end}) must come after the start ({self.start})")
        return self


class Moment(Record):
    """The pins of a 360° edit each stand at one frame."""

    frame: Frame


class Follow(Moment):
    """Follow whoever is in this direction, from this frame on."""

    kind: Literal["follow"] = "follow"
    yaw: Yaw
    pitch: Pitch


class View(Moment):
    """Look exactly this way in this frame."""

    kind: Literal["view"] = "view"
    yaw: Yaw
    pitch: Pitch
    fov: Fov | None = None
    """Absent: the director's own zoom."""


class Cut(Moment):
    """Start a new shot at this frame."""

    kind: Literal["cut"] = "cut"


class Join(Moment):
    """Pan rather than cut within a second of this frame. A cut in the footage itself stays."""

    kind: Literal["join"] = "join"


class Remove(Span):
    """Leave this range out of the programme."""

    kind: Literal["remove"] = "remove"


class Take(Span):
    """Show this camera throughout the range. Where two overlap, the later pin wins."""

    kind: Literal["camera"] = "camera"
    camera: Name


Pin = Annotated[Follow | View | Cut | Join | Remove | Take, Field(discriminator="kind")]

SECONDS = r"\s*\d{1,9}(?:\.\d*)?\s*"
_ANGLE = r"\s*[-+]?\d{1,9}(?:\.\d*)?\s*"
RANGE = rf"(?P<start>{SECONDS})-(?P<end>{SECONDS})"
MOMENT = rf"(?P<frame>{SECONDS})"
_DIRECTION = rf"{MOMENT}:(?P<yaw>{_ANGLE}),(?P<pitch>{_ANGLE})"
FORMS = {
    "follow": ("SECONDS:YAW,PITCH", _DIRECTION),
    "view": ("SECONDS:YAW,PITCH[,FOV]", rf"{_DIRECTION}(?:,(?P<fov>{_ANGLE}))?"),
    "cut": ("SECONDS", MOMENT),
    "join": ("SECONDS", MOMENT),
    "remove": ("START-END", RANGE),
    "camera": ("START-END:NAME", rf"{RANGE}:(?P<camera>.+)"),
}
_TIMES = "frame", "start", "end", "to"
_PINS: TypeAdapter[Pin] = TypeAdapter(Pin)
Parsed = TypeVar("Parsed")


def parse_pin(text: str, rate: Fraction) -> Pin:
    """A pin as people type it, with times in seconds: `remove=4-9.5` or `camera=4-9.5:Ana`."""
    return parse_form(text, rate, FORMS, _PINS)


def parse_form(
    text: str, rate: Fraction, forms: Mapping[str, tuple[str, str]], model: TypeAdapter[Parsed]
) -> Parsed:
    kind, _, value = text.partition("=")
    if (kind := kind.strip().lower()) not in forms:
        known = " or ".join(f"{name}={form}" for name, (form, _) in forms.items())
        raise InputError(f"pin {text!r}: write {known}")
    form, pattern = forms[kind]
    if not (match := re.fullmatch(pattern, value)):
        raise InputError(f"{kind} {value!r}: write {form}")
    fields = {
        name: frame_at(float(part), rate) if name in _TIMES else part.strip()
        for name, part in match.groupdict().items()
        if part
    }
    try:
        return model.validate_python({"kind": kind, **fields})
    except ValidationError as error:
        raise InputError(f"pin {text!r}: {first_problem(error)}") from error


def as_pins(pins: Iterable[Pin | str], rate: Fraction) -> list[Pin]:
    return [parse_pin(pin, rate) if isinstance(pin, str) else pin for pin in pins]


def check_within(pins: Iterable[Pin], frame_count: int, rate: Fraction) -> None:
    for pin in pins:
        first = pin.start if isinstance(pin, Span) else pin.frame
        if first >= frame_count:
            raise InputError(
                f"the {pin.kind} pin at {float(first / rate):g} s lies past the end of the "
                f"footage ({float(frame_count / rate):.2f} s)"
            )
