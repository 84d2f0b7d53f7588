"""Opening a set-up's files, and refusing a set-up that cannot work before any slow work."""

from collections.abc import Mapping
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.media.probe import Media, probe
from shotcaller.media.sound import channel_count
from shotcaller.multicam.setup.names import EVERYONE, folded, role_by_name
from shotcaller.multicam.setup.room import Room
from shotcaller.timeline.cast import SCREENS

MOST_CHANNELS = 32


def open_files(room: Room) -> dict[Path, Media]:
    if not room.all_files:
        raise InputError("give the cameras' and microphones' files, or a room.toml that names them")
    files = {path: probe(path) for path in room.all_files}
    for path in room.timing.keys() - files.keys():
        raise InputError(f"{path}: has an offset or a trim, but is not among the footage")
    for path in room.picture_files:
        if not files[path].video:
            raise InputError(f"{path}: given as a camera, but it has no video")
        if room.picture_files.count(path) > 1:
            raise InputError(f"{path}: given as more than one camera; list who it shows in one")
    for path in room.sound_files:
        if not files[path].sounds:
            raise InputError(f"{path}: given as a microphone, but it has no sound")
    for path, media in files.items():
        if channel_count(media) > MOST_CHANNELS:
            raise InputError(f"{path}: more than the limit of {MOST_CHANNELS} sound channels")
    for name, person in room.people.items():
        for path in person.microphone:
            if (person.channel or 1) > (count := channel_count(files[path])):
                raise InputError(
                    f"{path}: has {count} channels, so {name}'s {person.channel} is not one"
                )
    first = room.all_files[0]
    if not room.picture_files and not any(files[path].video for path in room.files):
        raise InputError(f"{first}: there is no camera among the files")
    if not any(media.sounds for media in files.values()):
        raise InputError(f"{first}: none of the files has sound, so nobody can be heard")
    return files


def watched_files(room: Room, files: Mapping[Path, Media]) -> list[Path]:
    """Those in which heads may be wanted: all cameras but the wide ones and the screens."""
    cameras = {*room.picture_files, *room.files}
    return [
        path
        for path, media in files.items()
        if media.video
        and path in cameras
        and EVERYONE not in said_to_show(room, path)
        and not is_screen(room, path)
    ]


def said_to_show(room: Room, path: Path) -> set[str]:
    """By the set-up's list of cameras or, for a file that has no part, by its name."""
    if path in room.files and (role := role_by_name(path, room.all_files)):
        return {role}
    return {folded(name) for camera in room.cameras if path in camera.file for name in camera.shows}


def is_screen(room: Room, path: Path) -> bool:
    return set() < said_to_show(room, path) <= set(SCREENS)
