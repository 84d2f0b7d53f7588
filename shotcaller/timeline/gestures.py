"""Adding and removing pins. A gesture is an editor's act that comes down to pins."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from shotcaller.errors import InputError
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS, Frame
from shotcaller.timeline.pins import (
    FORMS,
    MOMENT,
    MOST_PINS,
    RANGE,
    SECONDS,
    Cut,
    Follow,
    Join,
    Moment,
    Pin,
    Remove,
    Span,
    Take,
    parse_form,
    parse_pin,
)
from shotcaller.timeline.plan import Plan, Shot
from shotcaller.timeline.rates import frame_at


class Lock(Span):
    """Keep the cameras of this range as they are now."""

    kind: Literal["lock"] = "lock"


class Move(Moment):
    """Move the cut at this frame to another, within the shots on either side."""

    kind: Literal["move"] = "move"
    to: Frame


class Trim(Moment):
    """Start the programme at this frame, or end it just before."""

    kind: Literal["in", "out"]


Gesture = Annotated[Pin | Lock | Move | Trim, Field(discriminator="kind")]
_GESTURES: TypeAdapter[Gesture] = TypeAdapter(Gesture)
_FORMS = FORMS | {
    "lock": ("START-END", RANGE),
    "move": ("SECONDS:SECONDS", rf"{MOMENT}:(?P<to>{SECONDS})"),
    "in": ("SECONDS", MOMENT),
    "out": ("SECONDS", MOMENT),
}
TYPED_SECONDS = 0.1
"""A cut may lie this far from the time that names it, which people copy to one decimal."""


def as_gestures(given: Iterable[Gesture | str], rate: Fraction) -> list[Gesture]:
    return [parse_form(g, rate, _FORMS, _GESTURES) if isinstance(g, str) else g for g in given]


def pinned(plan: Plan, pins: list[Pin], *gestures: Gesture) -> list[Pin]:
    """`pins` after gestures on the shots of `plan`. New pins go last, where they win."""
    pins, end = list(pins), int(LONGEST_RECORDING_SECONDS * plan.rate)
    trims = {gesture.kind: gesture for gesture in gestures if isinstance(gesture, Trim)}
    for gesture in gestures:
        if isinstance(gesture, Trim):
            if gesture is trims[gesture.kind]:
                pins = _trimmed(pins, gesture, end)
        elif isinstance(gesture, Lock):
            if not plan.cast:
                raise InputError("a 360° edit has no cameras to lock; use follow or view")
            pins += _takes(plan, gesture.start, gesture.end)
        elif isinstance(gesture, Move):
            pins = _moved(plan, pins, gesture)
        else:
            pins.append(gesture)
        if len(pins) > 2 * MOST_PINS:
            pins = _unreplaced(pins)
    return _unreplaced(pins)


def unpinned(pins: list[Pin], unwanted: Pin | Span | str, rate: Fraction) -> list[Pin]:
    """Without one pin, or with none in a range. A pin that someone else removed first is no fault.

    Text is a pin as it was typed, `SECONDS` for the pins there, `START-END`, or `all`.
    """
    if isinstance(unwanted, str):
        if (left := _without_typed(pins, unwanted.strip(), rate)) == pins:
            raise InputError(f"unpin {unwanted!r}: the plan has no such pin")
        return left
    if type(unwanted) is Span:
        return [part for pin in pins for part in _outside(pin, unwanted.start, unwanted.end)]
    fields = vars(unwanted)  # Ten times as quick to compare as the models.
    return [pin for pin in pins if vars(pin) != fields]


def _without_typed(pins: list[Pin], text: str, rate: Fraction) -> list[Pin]:
    if text.lower() == "all":
        return []
    if "=" in text:
        return unpinned(pins, parse_pin(text, rate), rate)
    if re.fullmatch(RANGE, text):
        start, end = (frame_at(float(part), rate) for part in text.split("-"))
        return [part for pin in pins for part in _outside(pin, start, max(start, end))]
    if not re.fullmatch(MOMENT, text):
        raise InputError(f"unpin {text!r}: write a pin, SECONDS, START-END or all")
    frame = frame_at(float(text), rate)
    return [
        pin
        for pin in pins
        if not (
            pin.start <= frame < pin.end
            if isinstance(pin, Span)
            else abs(pin.frame - frame) <= TYPED_SECONDS * rate
        )
    ]


def _outside(pin: Pin, start: int, end: int) -> list[Pin]:
    if isinstance(pin, Moment):
        return [] if start <= pin.frame < end else [pin]
    if start == end or end <= pin.start or pin.end <= start:
        return [pin]
    sides = (pin.start, start), (end, pin.end)
    return [pin.model_copy(update={"start": a, "end": b}) for a, b in sides if a < b]


def _unreplaced(pins: list[Pin]) -> list[Pin]:
    """Less those that a later one repeats, covers or contradicts."""
    kept, seen = list[Pin](), set[object]()
    # Of the later takes, those that no other covers. Both lists rise.
    starts, ends = list[int](), list[int]()
    for pin in reversed(pins):
        if isinstance(pin, Take):
            if (before := bisect_right(starts, pin.start)) and pin.end <= ends[before - 1]:
                continue
            covered = slice(bisect_left(starts, pin.start), bisect_right(ends, pin.end))
            starts[covered], ends[covered] = [pin.start], [pin.end]
        else:
            kind = "cut" if isinstance(pin, Join) else pin.kind
            if (key := (kind, pin.frame) if isinstance(pin, Moment) else pin) in seen:
                continue
            seen.add(key)
        kept.append(pin)
    if len(kept) > MOST_PINS:
        raise InputError(f"an edit holds at most {MOST_PINS:,} pins")
    return kept[::-1]


def _trimmed(pins: list[Pin], trim: Trim, last: int) -> list[Pin]:
    edge, start, end = (0, 0, trim.frame) if trim.kind == "in" else (last, trim.frame, last)
    others = [pin for pin in pins if not (isinstance(pin, Remove) and edge in (pin.start, pin.end))]
    return [*others, Remove(start=start, end=end)] if start < end else others


def _shots_during(plan: Plan, start: float, end: float) -> list[Shot]:
    first = bisect_right(plan.shots, start, key=lambda shot: shot.end)
    return plan.shots[first : bisect_left(plan.shots, end, key=lambda shot: shot.start)]


def _takes(plan: Plan, start: int, end: int) -> Iterator[Take]:
    for shot in _shots_during(plan, start, end):
        if camera := camera_of(plan, shot):
            yield Take(start=max(start, shot.start), end=min(end, shot.end), camera=camera)


def _moved(plan: Plan, pins: list[Pin], move: Move) -> list[Pin]:
    reach = int(TYPED_SECONDS * plan.rate) + 1
    shots = _shots_during(plan, move.frame - reach, move.frame + reach)
    if not (near := [(a, b) for a, b in pairwise(shots) if a.end == b.start]):
        raise InputError(f"there is no cut at {float(move.frame / plan.rate):.2f} s to move")
    before, after = min(near, key=lambda pair: abs(pair[0].end - move.frame))
    if not before.start < move.to < after.end:
        first, last = (float(frame / plan.rate) for frame in (before.start, after.end))
        raise InputError(f"that cut can move only between {first:.2f} and {last:.2f} s")
    if (left := camera_of(plan, before)) and (right := camera_of(plan, after)):
        return [
            *pins,
            Take(start=before.start, end=move.to, camera=left),
            Take(start=move.to, end=after.end, camera=right),
        ]
    if not after.view:
        raise InputError("that cut cannot move: the shot after it has no camera and no view")
    # Unless the later shot's subject is followed from the new cut, that cut changes nothing.
    key = after.during(move.to, move.to + 1).view[0]
    return [
        *(pin for pin in pins if pin.kind != "follow" or pin.frame != after.start),
        Join(frame=after.start),
        Cut(frame=move.to),
        Follow(frame=move.to, yaw=key.yaw, pitch=key.pitch),
    ]
