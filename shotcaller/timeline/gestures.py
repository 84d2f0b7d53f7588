"""Adding and removing pins. A gesture is an editor's act that comes down to pins."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from shotcaller.errors import InputError
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS, Frame
from shotcaller.timeline.pins import (
    FORMS,
    MOMENT,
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
from shotcaller.timeline.plan import Plan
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


def pinned(plan: Plan, pins: list[Pin], gesture: Gesture) -> list[Pin]:
    """`pins` after a gesture on the shots of `plan`. New pins go last, where they win."""
    added: Iterable[Pin]
    if isinstance(gesture, Trim):
        end = int(LONGEST_RECORDING_SECONDS * plan.rate)
        edge, removed = (
            (0, (0, gesture.frame)) if gesture.kind == "in" else (end, (gesture.frame, end))
        )
        pins = [p for p in pins if not (isinstance(p, Remove) and edge in (p.start, p.end))]
        added = [Remove(start=removed[0], end=removed[1])] if removed[0] < removed[1] else []
    elif isinstance(gesture, Lock):
        if not plan.cast:
            raise InputError("a 360° edit has no cameras to lock; use follow or view")
        added = _takes(plan, gesture.start, gesture.end)
    elif isinstance(gesture, Move):
        pins, added = _moved(plan, pins, gesture)
    else:
        added = [gesture]
    for pin in added:
        pins = [*(old for old in pins if not _replaces(pin, old, plan.rate)), pin]
    return pins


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
    return [pin for pin in pins if pin != unwanted]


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


def _replaces(new: Pin, old: Pin, rate: Fraction) -> bool:
    if isinstance(new, Take) and isinstance(old, Take):
        return new.start <= old.start and old.end <= new.end
    if isinstance(new, Moment) and isinstance(old, Moment) and new.frame == old.frame:
        return new.kind == old.kind or {new.kind, old.kind} == {"cut", "join"}
    return new == old


def _takes(plan: Plan, start: int, end: int) -> Iterator[Take]:
    for shot in plan.shots:
        if start < shot.end and shot.start < end and (camera := camera_of(plan, shot)):
            yield Take(start=max(start, shot.start), end=min(end, shot.end), camera=camera)


def _moved(plan: Plan, pins: list[Pin], move: Move) -> tuple[list[Pin], list[Pin]]:
    """The pins that stay, and those to add."""
    pairs = [(a, b) for a, b in zip(plan.shots, plan.shots[1:], strict=False) if a.end == b.start]
    near = [pair for pair in pairs if abs(pair[0].end - move.frame) <= TYPED_SECONDS * plan.rate]
    if not near:
        raise InputError(f"there is no cut at {float(move.frame / plan.rate):.2f} s to move")
    before, after = min(near, key=lambda pair: abs(pair[0].end - move.frame))
    if not before.start < move.to < after.end:
        first, last = (float(frame / plan.rate) for frame in (before.start, after.end))
        raise InputError(f"that cut can move only between {first:.2f} and {last:.2f} s")
    if (left := camera_of(plan, before)) and (right := camera_of(plan, after)):
        return pins, [
            Take(start=before.start, end=move.to, camera=left),
            Take(start=move.to, end=after.end, camera=right),
        ]
    own = [pin for pin in pins if isinstance(pin, Cut | Follow) and pin.frame == after.start]
    # Unless the later shot's subject is followed from the new cut, that cut changes nothing.
    key = after.view[0]
    for later in after.view:
        key = later if later.frame <= move.to else key
    added: list[Pin] = [Join(frame=after.start), Cut(frame=move.to)]
    added.append(Follow(frame=move.to, yaw=key.yaw, pitch=key.pitch))
    return [pin for pin in pins if pin not in own], added
