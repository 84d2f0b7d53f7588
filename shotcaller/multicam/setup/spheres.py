"""The files of the one camera from which virtual ones are cut."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from shotcaller.errors import InputError
from shotcaller.media.chapters import in_order
from shotcaller.media.panorama import lenses_of, recognise_panorama
from shotcaller.media.probe import Media
from shotcaller.media.spheres import check_projection
from shotcaller.media.unstitched import is_gopro_max
from shotcaller.multicam.setup.room import Room, RoomTable, Timing
from shotcaller.timeline.plan import Source


def with_spheres(room: Room, files: Mapping[Path, Media]) -> Room:
    """A 360° file that was given no part is the camera on the table."""
    found = [path for path in room.files if path in files and _holds_a_sphere(files[path])]
    if not found:
        return room
    if room.table.crop:
        raise InputError(f"{found[0]}: a 360° video, but close-ups are already cut from a flat one")
    table = room.table.model_copy(update={"sphere": [*room.table.sphere, *found]})
    others = [path for path in room.files if path not in found]
    return room.model_copy(update={"table": table, "files": others})


def check_table(room: Room, *, heads: bool) -> None:
    if room.table.files and not heads:
        raise InputError(f"{room.table.files[0]}: heads must be watched, to find the people in it")
    if not room.table.files and room.table != RoomTable():
        raise InputError("marks, a projection and people's order need a sphere, or a shot to crop")


def with_chapters(room: Room, files: Mapping[Path, Media]) -> Room:
    """Chapters share no sound with each other, so where nothing else can place them they are laid
    end to end."""
    paths = room.table.files
    if len(paths) < 2 or not (room.synced or len(files) == len(paths)):
        return room
    timings = {path: room.timing.get(path, Timing()) for path in paths}
    if any(timing.offset is not None for timing in timings.values()):
        return room
    clips = in_order([files[path] for path in paths])
    for clip, start in zip(
        clips, accumulate((c.duration for c in clips), initial=0.0), strict=False
    ):
        timings[clip.path] = timings[clip.path].model_copy(update={"offset": start})
    return room.model_copy(update={"timing": room.timing | timings})


def spheres_in(room: Room, files: Mapping[Path, Media]) -> dict[Path, dict[str, object]]:
    """By file, the fields of a source that say how it holds its sphere."""
    found: dict[Path, dict[str, object]] = {}
    for path in (path for path in room.table.sphere if path in files):
        projection = room.table.projection or recognise_panorama(files[path], trust_shape=True)
        check_projection(files[path], projection)
        lenses = lenses_of(files[path]) if projection == "dual-fisheye" else None
        found[path] = {"projection": projection, "lenses": lenses}
    return found


def projected(source: Source, spheres: Mapping[Path, dict[str, object]]) -> Source:
    return source.model_copy(update=spheres[source.path]) if source.path in spheres else source


def _holds_a_sphere(media: Media) -> bool:
    """Only a file that says so or has the shape is looked into, so other cameras cost nothing."""
    if media.video is None:
        return False
    if media.video.spherical_tag is not None or is_gopro_max(media):
        return True
    with suppress(InputError):
        return abs(media.video.aspect - 2) < 0.01 and bool(recognise_panorama(media))
    return False


def is_sphere(source: Source) -> bool:
    return source.projection not in (None, "flat")
