"""Who is who as a flat list of files and their parts, to be shown, corrected and given back."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller.multicam.setup.names import EVERYONE
from shotcaller.multicam.setup.room import Label, Room
from shotcaller.timeline.cast import SCREENS, Cast, Evidence
from shotcaller.timeline.fields import Record, Seconds
from shotcaller.timeline.plan import Placement, Source

Role = Literal[
    "camera", "wide", "sphere", "crop", "slides", "whiteboard", "microphone", "mixed", "unused"
]
TABLE_EVIDENCE = ["order", "faces", "lips", "given"]
"""The weakest first."""


class Part(Record):
    """What one file, or one channel of it, is for."""

    file: Path
    role: Role
    people: list[Label] = []
    """A camera's, from left to right, or the wearer of a microphone."""
    channel: Annotated[int, Field(ge=1)] | None = None
    """Of a microphone's file, counted from 1."""
    evidence: Evidence = "given"
    offset: Seconds | None = None
    """The recording second at which the file starts. Absent: nothing placed it."""
    drift_ppm: float = 0.0
    placed_by: Placement | None = None
    """Set it to `given` to impose `offset` and `drift_ppm`. Otherwise they are found again."""


class Proposal(Record):
    parts: list[Part]

    def as_room(self, base: Room | None = None) -> Room:
        """A set-up with nothing left to guess. `base` gives its seats, trims and style."""
        room = (base or Room()).model_dump(exclude={"cameras", "mixed", "files"})
        table = room["table"] = room["table"] | {"sphere": [], "crop": []}
        seats, people = room["people"], dict[str, dict[str, Any]]()
        cameras, mixed = [], []
        # People come in the order of their microphones, as they did in the guess.
        for part in sorted(self.parts, key=lambda part: part.role != "microphone"):
            if part.role == "unused":
                room["timing"].pop(part.file, None)
                continue
            if part.role in ("camera", "microphone") and not part.people:
                raise InputError(f"{part.file}: say whose {part.role} this is")
            if part.placed_by == "given":
                timing = {"offset": part.offset, "drift_ppm": part.drift_ppm}
                room["timing"][part.file] = timing
            for name in part.people:
                person = people.setdefault(
                    name, seats.get(name, {}) | {"camera": [], "microphone": []}
                )
                if part.role == "microphone":
                    person["microphone"].append(part.file)
                    person["channel"] = part.channel
            if part.role == "mixed":
                mixed.append(part.file)
            elif part.role in ("sphere", "crop"):
                table[part.role].append(part.file)
                if part.people and (part.evidence == "given" or not table["people"]):
                    table["people"] = part.people
            elif part.role == "camera" and len(part.people) == 1:
                people[part.people[0]]["camera"].append(part.file)
            elif part.role != "microphone":
                shows = {"camera": part.people, "wide": [EVERYONE]}.get(part.role, [part.role])
                cameras.append({"file": part.file, "shows": shows})
        try:
            return Room.model_validate(
                room | {"people": people, "cameras": cameras, "mixed": mixed}
            )
        except ValidationError as error:
            raise InputError(first_problem(error)) from error


def proposal_of(cast: Cast, sources: Sequence[Source], files: Sequence[Path] = ()) -> Proposal:
    """Those of `files` that the cast has no use for come last."""
    parts: dict[object, Part] = {}
    for source, part in _parts(cast, sources):
        placed = source.model_dump(include={"offset", "drift_ppm", "placed_by"})
        key = source.path, part["role"], part.get("channel"), *part.get("people", ())
        parts.setdefault(key, Part(file=source.path, **part, **placed))
    used = {part.file for part in parts.values()}
    unused = [
        Part(file=path, role="unused", evidence="sound") for path in files if path not in used
    ]
    return Proposal(parts=[*parts.values(), *unused])


def _strength(evidence: Evidence) -> int:
    return TABLE_EVIDENCE.index(evidence) if evidence in TABLE_EVIDENCE else -1


def _parts(cast: Cast, sources: Sequence[Source]) -> Iterator[tuple[Source, dict[str, Any]]]:
    by_id = {source.id: source for source in sources}
    close_ups = [camera for camera in cast.cameras if camera.spot and camera.people]
    close_ups.sort(key=lambda camera: camera.spot.yaw if camera.spot else 0)
    table = [source for source in sources if any(c.within == source.camera for c in close_ups)]
    for source in table:
        role = "crop" if source.projection == "flat" else "sphere"
        weakest = min((camera.evidence for camera in close_ups), key=_strength)
        people = [camera.people[0] for camera in close_ups]
        yield source, {"role": role, "people": people, "evidence": weakest}
    for camera in (camera for camera in cast.cameras if not camera.within):
        part: dict[str, Any] = {"role": "camera", "people": camera.people}
        if camera.wide or not camera.people:
            part = {"role": "wide" if camera.wide else min(camera.shows, key=SCREENS.index)}
        for source in sources:
            if source.camera == camera.name:
                yield source, part | {"evidence": camera.evidence}
    for person in cast.people:
        for feed in person.microphone:
            channel = None if feed.channel is None else feed.channel + 1
            part = {"role": "microphone", "people": [person.name], "channel": channel}
            yield by_id[feed.source], part | {"evidence": person.evidence}
    for feed in (feed for feed in cast.mixed if by_id[feed.source] not in table):
        yield by_id[feed.source], {"role": "mixed", "evidence": "sound"}
