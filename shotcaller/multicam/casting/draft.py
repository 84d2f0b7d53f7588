"""A cast in the making: what the user gave, with room for the guesses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count
from shotcaller.multicam.casting.devices import devices, picture_likeness
from shotcaller.multicam.setup.names import folded, role_by_name
from shotcaller.multicam.setup.room import RESERVED_NAMES, Room, RoomCamera
from shotcaller.timeline.cast import MOST_CAMERAS, Evidence, Feed, Position
from shotcaller.timeline.plan import Source


@dataclass(eq=False)
class Angle:
    """One camera."""

    pieces: list[Source]
    shows: list[str] = field(default_factory=list)
    """Empty until it is known."""
    evidence: Evidence = "given"
    name: str | None = None
    position: Position | None = None


@dataclass(eq=False)
class Voice:
    """One microphone."""

    feeds: list[Feed]
    label: str
    """Its file's name, or its owner's."""
    evidence: Evidence = "given"


@dataclass
class Draft:
    sources: list[Source]
    footage: Mapping[str, Media]
    people: dict[str, Voice | None] = field(default_factory=dict)
    angles: list[Angle] = field(default_factory=list)
    mixed: list[Feed] = field(default_factory=list)
    numbered: list[str] = field(default_factory=list)
    """The people for whom no name was found."""

    def pieces(self, paths: Sequence[Path]) -> list[Source]:
        return [source for path in paths for source in self.sources if source.path == path]

    def close_up(self, name: str) -> Angle | None:
        return next((angle for angle in self.angles if angle.shows == [name]), None)

    def known_as(self, name: str) -> str:
        """A person's name as it was first spelt. A new one joins the people."""
        if folded(name) in RESERVED_NAMES:
            return folded(name)
        name = next((known for known in self.people if folded(known) == folded(name)), name)
        self.people.setdefault(name)
        return name

    def new_person(self, wish: str = "") -> str:
        if not self._is_free(wish):
            numbers = count(len(self.people) + 1)
            wish = next(filter(self._is_free, (f"Speaker {number}" for number in numbers)))
            self.numbered.append(wish)
        return self.known_as(wish)

    def rename(self, name: str, wish: str) -> None:
        if self._is_free(wish):
            self.people = {wish if n == name else n: voice for n, voice in self.people.items()}
            for angle in self.angles:
                angle.shows = [wish if shown == name else shown for shown in angle.shows]

    def _is_free(self, name: str) -> bool:
        return folded(name) not in {*map(folded, self.people), *RESERVED_NAMES, ""}


def as_given(room: Room, sources: list[Source], footage: Mapping[str, Media]) -> Draft:
    draft = Draft(sources, footage, people=dict.fromkeys(room.people))
    _add_cameras(draft, room)
    _add_microphones(draft, room)
    return draft


def _add_cameras(draft: Draft, room: Room) -> None:
    close_ups = [
        RoomCamera(file=person.camera, shows=[name], position=person.camera_position)
        for name, person in room.people.items()
    ]
    alike: dict[tuple[tuple[str, ...], str | None, Position | None], list[Path]] = {}
    for camera in [*close_ups, *room.cameras]:
        shows = tuple(dict.fromkeys(map(draft.known_as, camera.shows)))
        alike.setdefault((shows, camera.name, camera.position), []).extend(camera.file)
    for (shows, name, position), paths in alike.items():
        for pieces in devices(draft.pieces(paths)):
            draft.angles.append(Angle(pieces, list(shows), "given", name, position))
    bare = [source for source in draft.pieces(room.files) if draft.footage[source.id].video]
    for pieces in devices(
        bare, lambda *pair: picture_likeness(*(draft.footage[s.id] for s in pair))
    ):
        role = role_by_name(pieces[0].path, room.all_files)
        draft.angles.append(Angle(pieces, [role] if role else [], "name"))
    if len(draft.angles) > MOST_CAMERAS:
        path = draft.angles[MOST_CAMERAS].pieces[0].path
        raise InputError(f"{path}: one camera more than the limit of {MOST_CAMERAS}")


def _add_microphones(draft: Draft, room: Room) -> None:
    """People who name one file take its channels in turn; if it has too few, it is a mix."""
    draft.mixed = [Feed(source=piece.id) for piece in draft.pieces(room.mixed)]
    for name, person in room.people.items():
        feeds = []
        for piece in draft.pieces(person.microphone):
            sharers = [
                other
                for other, entry in room.people.items()
                if piece.path in entry.microphone and entry.channel == person.channel
            ]
            channel = None if person.channel is None else person.channel - 1
            if len(sharers) == 1:
                feeds.append(Feed(source=piece.id, channel=channel))
            elif channel is None and len(sharers) <= channel_count(draft.footage[piece.id]):
                feeds.append(Feed(source=piece.id, channel=sharers.index(name)))
            elif name == sharers[0]:
                draft.mixed.append(Feed(source=piece.id, channel=channel))
        draft.people[name] = Voice(feeds, name) if feeds else None
