"""Corrections to who is who, the seating and the sync. Each touches only what it names."""

from collections.abc import Mapping
from typing import Any

from shotcaller.errors import InputError
from shotcaller.timeline.cast import SCREENS, Cast, Feed, Position
from shotcaller.timeline.pins import Pin, Take
from shotcaller.timeline.plan import Source

Document = dict[str, Any]


def recast(
    cast: Cast,
    *,
    shows: Mapping[str, list[str]],
    microphones: Mapping[str, list[Feed]],
    seats: Mapping[str, Position | None],
    names: Mapping[str, str],
) -> Cast:
    """Everything goes by its present name. A camera that is named after a person is renamed too."""
    changed = cast.model_dump()
    people, cameras = ({e["name"]: e for e in changed[key]} for key in ("people", "cameras"))
    for name, shown in shows.items():
        _named(cameras, name, "camera").update(shows=shown, evidence="given")
    for name, feeds in microphones.items():
        person, wanted = _named(people, name, "person"), [feed.model_dump() for feed in feeds]
        # One microphone cannot tell two people apart, so its owner gets this person's in exchange.
        for other in people.values():
            if other is not person and any(feed in other["microphone"] for feed in wanted):
                other["microphone"] = person["microphone"]
        person.update(microphone=wanted, evidence="given")
    for name, place in seats.items():
        if name in SCREENS:
            changed[name] = place
        else:
            _named(people, name, "person")["seat"] = place
    for name in names:
        _named(people, name, "person")
    for entry in (*people.values(), *cameras.values()):
        entry["name"] = names.get(entry["name"], entry["name"])
    for camera in cameras.values():
        camera["shows"] = [names.get(name, name) for name in camera["shows"]]
        camera["within"] = names.get(camera["within"], camera["within"])
    return Cast.model_validate(changed)


def resynced(
    sources: list[Source], offsets: Mapping[str, float], names: Mapping[str, str]
) -> list[Source]:
    changed = {source.id: source.model_dump() for source in sources}
    for name, offset in offsets.items():
        _named(changed, name, "source").update(offset=offset, placed_by="given")
    for source in changed.values():
        source["camera"] = names.get(source["camera"], source["camera"])
    return [Source.model_validate(source) for source in changed.values()]


def renamed(pins: list[Pin], names: Mapping[str, str]) -> list[Pin]:
    return [
        pin.model_copy(update={"camera": names[pin.camera]})
        if isinstance(pin, Take) and pin.camera in names
        else pin
        for pin in pins
    ]


def _named(entries: Mapping[str, Document], name: str, noun: str) -> Document:
    if name not in entries:
        raise InputError(f"there is no {noun} {name!r}; use one of {', '.join(entries)}")
    return entries[name]
