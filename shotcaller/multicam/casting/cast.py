"""From a set-up and its synced sources to the cast, guessing whatever was not given."""

import logging

from shotcaller.errors import InputError
from shotcaller.multicam.attend.faces import Watcher
from shotcaller.multicam.casting.cameras import guess_cameras
from shotcaller.multicam.casting.clues import Clues
from shotcaller.multicam.casting.draft import Angle, as_given
from shotcaller.multicam.casting.microphones import guess_microphones, make_do_with_cameras
from shotcaller.multicam.casting.table import seat_people
from shotcaller.multicam.setup.names import EVERYONE, folded, unique
from shotcaller.multicam.setup.room import Room
from shotcaller.multicam.setup.seating import PRESETS, Seating
from shotcaller.timeline.cast import MOST_PEOPLE, SCREENS, Camera, Cast, Person
from shotcaller.timeline.plan import Source

logger = logging.getLogger(__name__)


def cast_of(
    room: Room, sources: list[Source], watcher: Watcher, *, heads: bool
) -> tuple[Cast, list[Source]]:
    """The cast, and the sources with their cameras' names."""
    draft = as_given(room, sources, watcher.footage)
    clues = Clues(draft, watcher, heads)
    bare = [source for source in draft.pieces(room.files) if not watcher.footage[source.id].video]
    guess_microphones(draft, clues, bare)
    guess_cameras(draft, clues)
    table = seat_people(draft, clues, room.table) if room.table.files else None
    if not draft.people:
        draft.known_as("Speaker")
    make_do_with_cameras(draft, clues)
    names = list(draft.people)
    if len(names) > MOST_PEOPLE:
        raise InputError(f"{sources[0].path}: the files hold more than {MOST_PEOPLE} people")
    seating = _seating(room, names)
    cameras: dict[str, Camera] = {}
    owners: dict[str, str] = {}
    for angle in draft.angles:
        camera = _camera(angle, names, seating)
        camera = camera.model_copy(update={"name": unique(camera.name, cameras)})
        cameras[camera.name] = camera
        owners |= {piece.id: camera.name for piece in angle.pieces}
    if table:
        for camera in table.cameras(position=None if seating.seats else (0, 0)):
            name = unique(camera.name, cameras)
            cameras[name] = camera.model_copy(update={"name": name})
        owners |= dict.fromkeys((piece.id for piece in table.pieces), table.name)
        seating = table.seating(seating)
    people = [
        Person(
            name=name,
            microphone=voice.feeds if voice else [],
            evidence=voice.evidence if voice else "lips",
            seat=seating.seats.get(name),
        )
        for name, voice in draft.people.items()
    ]
    cast = Cast(
        people=people,
        cameras=list(cameras.values()),
        mixed=draft.mixed,
        slides=seating.slides,
        whiteboard=seating.whiteboard,
        heads=heads,
    )
    used = owners.keys() | {feed.source for feed in cast.feeds}
    for path in dict.fromkeys(source.path for source in sources if source.id not in used):
        logger.warning(f"{path}: holds nobody's own voice, so it is left out.")
    return cast, [
        s.model_copy(update={"camera": owners.get(s.id)}) for s in sources if s.id in used
    ]


def preset_of(room: Room) -> Seating:
    if room.preset is None:
        return Seating({})
    if folded(room.preset) not in PRESETS:
        raise InputError(f"preset {room.preset!r}: use one of {', '.join(PRESETS)}")
    return PRESETS[folded(room.preset)]


def _camera(angle: Angle, names: list[str], seating: Seating) -> Camera:
    wide = EVERYONE in angle.shows
    screens = [name for name in angle.shows if name in SCREENS]
    whole = wide or 2 < len(names) == len(angle.shows) - len(screens)
    return Camera(
        name=angle.name or ("wide" if whole else "+".join(angle.shows)[:200]),
        shows=[*names, *screens] if wide else angle.shows,
        wide=wide,
        evidence=angle.evidence,
        position=angle.position or seating.cameras.get("+".join(angle.shows)),
    )


def _seating(room: Room, names: list[str]) -> Seating:
    """In a preset, people take the seat that they name, or that has their name, or the next."""
    preset = preset_of(room)
    wishes = {name: room.people[name].seat if name in room.people else None for name in names}
    free, taken = {folded(seat): seat for seat in preset.seats}, {}
    for name, wish in wishes.items():
        if isinstance(wish, str):
            if folded(wish) not in free:
                raise InputError(f"{name}'s seat {wish!r} is not a free seat of the room's preset")
            taken[free.pop(folded(wish))] = name
    for name in sorted(names, key=lambda name: folded(name) not in free):
        if wishes[name] is None and free:
            taken[free.pop(folded(name) if folded(name) in free else next(iter(free)))] = name
    seated = preset.renamed(taken)
    placed = {name: wish for name, wish in wishes.items() if isinstance(wish, tuple)}
    return Seating(
        {**seated.seats, **placed},
        seated.cameras,
        room.slides or preset.slides,
        room.whiteboard or preset.whiteboard,
    )
