"""A correction: what a person changes, in a form that applies to any version of an edit."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.timeline.cast import Feed, Position
from shotcaller.timeline.fields import Name, Record, Seconds, Size
from shotcaller.timeline.gestures import Gesture, Move, as_gestures, pinned, unpinned
from shotcaller.timeline.pins import MOST_PINS, Pin, Span, Take
from shotcaller.timeline.plan import Plan, Style
from shotcaller.timeline.recasting import recast, renamed, resynced
from shotcaller.verbs.arguments import as_size

Control = Literal["fov", "shortest_shot", "longest_shot", "wide"]
ACTS = {
    "follow": "Followed a subject",
    "view": "Pinned a view",
    "cut": "Added a cut",
    "join": "Removed a cut",
    "remove": "Removed a range",
    "lock": "Locked a range",
    "move": "Moved a cut",
    "in": "Set the in point",
    "out": "Set the out point",
}


class Correction(Record):
    """Whatever it leaves out stays as it is."""

    pins: Annotated[list[Gesture | Name], Field(max_length=MOST_PINS)] = []
    """To add. As in a plan, or with seconds as on the command line: `camera=4-9:Ana`."""
    unpin: Annotated[list[Pin | Span | Name], Field(max_length=MOST_PINS)] = []
    """To remove first: a pin, or a range that is to hold none."""
    size: Name | Size | None = None
    """`1280x720`, or a shape such as `9:16`."""
    style: Name | None = None
    """A newly named style comes without the controls that adjusted the old one."""
    controls: dict[Control, float | None] = {}
    """Of the style. Null gives one back to the director."""
    shows: dict[Name, list[Name]] = {}
    """By camera, whom it shows from left to right."""
    microphones: dict[Name, list[Feed]] = {}
    """By person. Whoever had that microphone gets this person's in exchange."""
    seats: dict[Name, Position | None] = {}
    """By person, `slides` or `whiteboard`: metres on the floor plan."""
    names: dict[Name, Name] = {}
    """By person, a new name."""
    offsets: dict[Name, Seconds] = {}
    """By source, the recording second at which it starts."""


def corrected(plan: Plan, correction: Correction) -> Plan:
    """The plan with its pins and settings changed. Its shots are still to be solved."""
    if plan.job is None:
        raise InputError("not made by a director, so there is nothing to solve again")
    pins, cast, names = plan.pins, plan.cast, correction.names
    for unwanted in correction.unpin:
        pins = unpinned(pins, unwanted, plan.rate)
    pins = pinned(plan, pins, *as_gestures(correction.pins, plan.rate))
    roles = {key: getattr(correction, key) for key in ("shows", "microphones", "seats", "names")}
    if cast is None and (any(roles.values()) or correction.offsets):
        raise InputError("only a multi-camera edit has people, seats and sync to correct")
    try:
        return plan.with_settings(
            pins=renamed(pins, names),
            size=as_size(correction.size, plan.size),
            style=_restyled(plan, correction),
            cast=cast and recast(cast, **roles),
            sources=resynced(plan.sources, correction.offsets, names),
        )
    except ValidationError as error:
        raise InputError(first_problem(error)) from error


def _restyled(plan: Plan, correction: Correction) -> Style:
    style = plan.style
    if correction.style and correction.style != style.name:
        style = Style(name=correction.style, online=style.online, house=style.house)
    for control, value in correction.controls.items():
        if value is not None and (control == "fov") != (plan.job == "pilot"):
            kind = "a 360° edit" if control == "fov" else "a multi-camera edit"
            raise InputError(f"{control} is a control of {kind}")
    return Style.model_validate(style.model_dump() | correction.controls)


def described(correction: Correction, rate: Fraction) -> str:
    """In a few words, for a list of versions."""
    acts = list(dict.fromkeys(_acts(correction, rate))) or ["Solved again"]
    return acts[0] if len(acts) == 1 else f"{acts[0]}, and {len(acts) - 1} more"


def _acts(correction: Correction, rate: Fraction) -> Iterator[str]:
    gestures = as_gestures(correction.pins, rate)
    # Beside another gesture, a lock only holds its edge.
    for gesture in [one for one in gestures if one.kind != "lock"] or gestures:
        frame = gesture.start if isinstance(gesture, Span) else gesture.frame
        minutes, seconds = divmod(
            int((gesture.to if isinstance(gesture, Move) else frame) / rate), 60
        )
        time = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        act = f"Took {gesture.camera}" if isinstance(gesture, Take) else ACTS[gesture.kind]
        yield f"{act} at {time}:{seconds:02}"
    others = {
        "Removed a pin": correction.unpin,
        "Changed the shape": correction.size,
        f"Chose the style {correction.style}": correction.style,
        "Adjusted the style": correction.controls,
        "Corrected who is who": correction.shows or correction.microphones or correction.names,
        "Corrected the seating": correction.seats,
        "Corrected the sync": correction.offsets,
    }
    yield from (act for act, given in others.items() if given)
