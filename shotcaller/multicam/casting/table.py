"""From the faces round a table to its people, their seats and their virtual cameras."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.media.sound_field import tracks_of
from shotcaller.multicam.attend.people import FLAT_FOV, Presence, people_in
from shotcaller.multicam.attend.speech.lips import TALKING_ACTIVITY, correlation, lip_activity
from shotcaller.multicam.attend.speech.voices import speaking
from shotcaller.multicam.casting.clues import Clues, paired
from shotcaller.multicam.casting.devices import devices
from shotcaller.multicam.casting.draft import Draft
from shotcaller.multicam.setup.names import unique
from shotcaller.multicam.setup.room import RoomTable
from shotcaller.multicam.setup.seating import Seating
from shotcaller.timeline.cast import SCREENS, Camera, Evidence, Feed, Position, Spot
from shotcaller.timeline.plan import Source

FACE_METRES, SCREEN_METRES = 0.19, 2.5
"""A face's height, from which its distance follows; and how far off a screen is taken to be."""
FARTHEST_NEIGHBOUR_DEGREES = 125.0


@dataclass(frozen=True)
class Table:
    name: str
    """The `camera` of its sources."""
    pieces: list[Source]
    faces: dict[str, tuple[Spot, Evidence]]
    """By person, from left to right."""
    screens: dict[str, Spot]

    def cameras(self, position: Position | None) -> Iterator[Camera]:
        """A close-up each, two-shots of neighbours, the group, and each screen."""
        names, camera = list(self.faces), partial(Camera, within=self.name, position=position)
        for name, (spot, why) in self.faces.items():
            yield camera(name=name, shows=[name], spot=spot, evidence=why)
        for pair in pairwise([*names, names[0]] if len(names) > 2 else []):
            left, right = (self.faces[name][0].yaw for name in pair)
            if (right - left) % 360 < FARTHEST_NEIGHBOUR_DEGREES:
                yield camera(name="+".join(pair), shows=[*pair], evidence="faces")
        if len(names) > 1:
            yield camera(name="group", shows=names, wide=True, evidence="faces")
        for name, spot in self.screens.items():
            yield camera(name=name, shows=[name], spot=spot)

    def seating(self, given: Seating) -> Seating:
        """The camera is at the origin, unless the set-up has a floor plan of its own."""
        if given.seats:
            return given
        seats = {
            name: _position(spot, FACE_METRES / 2 / math.tan(math.radians(spot.height / 2)))
            for name, (spot, _) in self.faces.items()
        }
        screens = {name: _position(spot, SCREEN_METRES) for name, spot in self.screens.items()}
        return replace(given, seats=seats, **screens)  # type: ignore[arg-type]


def seat_people(draft: Draft, clues: Clues, given: RoomTable) -> Table:
    """Adds to the draft whoever it lacks, and the camera's own sound if someone needs it."""
    pieces, watcher = draft.pieces(given.files), clues.watcher
    for second, *_ in devices(pieces)[1:]:
        raise InputError(
            f"{second.path}: virtual cameras are cut from one camera, and this is a second"
        )
    screens = {
        name: _screen(name, mark, given, draft.footage[pieces[0].id])
        for name in SCREENS
        if (mark := getattr(given, name))
    }
    found = people_in(pieces, draft.footage, watcher.steps, watcher.backend, [*screens.values()])
    if not found:
        raise InputError(f"{pieces[0].path}: no face was found in it, so nobody can be framed")
    # A face that the set-up counts is a person's, however still it keeps.
    if len(given.people or draft.people) != len(found):
        found = [one for one in found if not one.is_a_picture] or found
    if given.people and len(given.people) != len(found):
        raise InputError(
            f"{pieces[0].path}: {len(found)} people were found in it, "
            f"but {len(given.people)} are named"
        )
    named: list[tuple[str, Evidence]] = [(draft.known_as(name), "given") for name in given.people]
    named = named or list(_named_by_lips(draft, clues, found))
    if not draft.mixed and not all(draft.people.values()):
        draft.mixed = [*_own_sound(pieces, draft)]
    faces = {name: (one.spot, why) for one, (name, why) in zip(found, named, strict=True)}
    taken = {*draft.people, *(angle.name or "" for angle in draft.angles)}
    return Table(unique("table", taken), pieces, faces, screens)


def _named_by_lips(
    draft: Draft, clues: Clues, found: Sequence[Presence]
) -> Iterator[tuple[str, Evidence]]:
    voices = {name: voice.feeds for name, voice in draft.people.items() if voice}
    talk: dict[str, Bools] = {}
    if voices:
        talk = dict(zip(voices, speaking(clues.levels([*voices.values()])).T, strict=True))
    for name in draft.people:
        if name not in talk and (angle := draft.close_up(name)):
            talk[name] = lip_activity(clues.faces(angle).mouth)[:, 0] > TALKING_ACTIVITY
    names, silence = list(draft.people), np.zeros(clues.watcher.steps, bool)
    lips = lip_activity(np.column_stack([person.mouth for person in found]))
    weights = [[correlation(face, talk.get(name, silence)) for name in names] for face in lips.T]
    pairs = paired({"lips": np.reshape(weights, (len(found), len(names)))})
    for face in range(len(found)):
        if face in pairs:
            yield names[pairs[face][0]], pairs[face][1]
        else:
            yield draft.new_person(), "faces"


def _own_sound(pieces: Sequence[Source], draft: Draft) -> Iterator[Feed]:
    """Of a sound field, the channel that hears all round: a fold of its four would not."""
    for piece in pieces:
        for track in tracks_of(piece.id, draft.footage[piece.id])[:1]:
            field = track.ambisonic and piece.projection != "flat"
            yield Feed(source=piece.id, channel=track.channels[0] if field else None)


def _screen(name: str, mark: Sequence[float], given: RoomTable, media: Media) -> Spot:
    x, y, width, height = mark
    if given.sphere and abs(y) <= 90 and min(width, height) >= 1 and max(width, height) <= 150:
        return Spot(yaw=x, pitch=y, width=width, height=height)
    if not given.sphere and min(x, y) >= 0 and min(width, height) >= 0.01 and max(mark) <= 1:
        tall = FLAT_FOV / media.picture.aspect
        yaw, pitch = FLAT_FOV * (x - 0.5), tall * (0.5 - y)
        return Spot(yaw=yaw, pitch=pitch, width=FLAT_FOV * width, height=tall * height)
    units = "degrees, with sides from 1 to 150" if given.sphere else "shares of it, from 0 to 1"
    raise InputError(f"{media.path}: mark the {name} by its centre, width and height, in {units}")


def _position(spot: Spot, metres: float) -> Position:
    yaw, reach = math.radians(spot.yaw), metres * math.cos(math.radians(spot.pitch))
    return round(reach * math.sin(yaw), 2), round(reach * math.cos(yaw), 2)
