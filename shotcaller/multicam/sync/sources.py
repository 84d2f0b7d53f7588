"""From a set-up's files to the plan's sources."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from shotcaller.arrays import Bytes
from shotcaller.cache import fingerprint
from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.listening import listen
from shotcaller.multicam.observe.packets import scan_packets
from shotcaller.multicam.observe.slides import changes_in
from shotcaller.multicam.setup.footage import is_screen, said_to_show
from shotcaller.multicam.setup.names import file_label, unique
from shotcaller.multicam.setup.room import Room
from shotcaller.multicam.sync.clock import Piece, place
from shotcaller.overlap import mapped
from shotcaller.progress import Progress, reported
from shotcaller.timeline.cast import SLIDES
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.plan import Source
from shotcaller_inference.settings import core_count

MOST_SOURCES = 1024

logger = logging.getLogger(__name__)


def synced_sources(room: Room, files: Mapping[Path, Media], progress: Progress) -> list[Source]:
    """A source for each continuous piece. A file that nothing places is named in a notice and left
    out, unless the set-up gives it a part."""
    microphones = {path for path, media in files.items() if _is_microphone(room, media)}
    studied = mapped(partial(study, room), files.values(), core_count(), depth=len(files))
    heard = reported(studied, len(files), "Listening", progress)
    bands = {path: found for path, found in zip(files, heard, strict=True) if found is not None}
    placed = place(files, bands, microphones, room.timing, progress, synced=room.synced)
    if not room.synced:
        progress("Syncing", 1)
    _report_strays(room, files, placed)
    sources: dict[str, Source] = {}
    for path, pieces in placed.items():
        media = files[path]
        # A screen recorder writes no frames while nothing changes.
        if media.video and not is_screen(room, path):
            pieces = list(_between_gaps(pieces, media))
        for piece in pieces:
            source = _source(unique(file_label(path), sources), media, piece)
            sources[source.id] = source
    if len(sources) > MOST_SOURCES:
        raise InputError(f"the files break into more than the limit of {MOST_SOURCES} pieces")
    return list(sources.values())


def study(room: Room, media: Media) -> Bytes | None:
    """Read a file once for all but its heads. The result is its sound, if that is wanted."""
    microphone = _is_microphone(room, media)
    if media.video:
        scan_packets(media)
        if said_to_show(room, media.path) == {SLIDES}:
            changes_in(media)
    is_unheard = room.synced and room.sound_files and not room.files
    if not media.sounds or (is_unheard and not microphone):
        return None
    return listen(media, separate=microphone).bands


def _is_microphone(room: Room, media: Media) -> bool:
    """A camera's sound is one only where its channels are told apart."""
    wearers = [person for person in room.people.values() if media.path in person.microphone]
    return not media.video or len(wearers) > 1 or any(person.channel for person in wearers)


def _report_strays(
    room: Room, files: Mapping[Path, Media], placed: Mapping[Path, list[Piece]]
) -> None:
    strays = [path for path in files if path not in placed]
    usable = len(placed) > 1 and any(files[path].video for path in placed)
    for path in sorted(strays, key=lambda path: path in room.files):
        cause = "its sound matches no other file's" if files[path].sounds else "it has no sound"
        problem = f"{path}: cannot be synced: {cause}, and no timecode places it"
        advice = "Give it an offset, or say that all the files are synced."
        if path not in room.files or not usable:
            raise InputError(f"{problem}. {advice}")
        logger.warning(f"{problem}, so it is left out. {advice}")


def _between_gaps(pieces: list[Piece], media: Media) -> Iterator[Piece]:
    gaps = scan_packets(media).gaps.tolist()
    for piece in pieces:
        start = piece.start
        for lost, found in [*gaps, (piece.end, piece.end)]:
            if start < min(lost, piece.end):
                yield replace(piece, start=start, end=min(lost, piece.end))
            start = max(start, found)


def _source(name: str, media: Media, piece: Piece) -> Source:
    if max(-piece.offset, piece.recording_seconds(piece.end)) > LONGEST_RECORDING_SECONDS:
        raise InputError(f"{media.path}: takes the recording past the limit of 24 hours")
    whole = piece.start == 0 and piece.end == media.duration
    return Source(
        id=name,
        path=media.path,
        offset=round(piece.offset, 5) + 0.0,
        drift_ppm=round(piece.drift_ppm, 2) + 0.0,
        duration=round(media.duration, 6),
        span=None if whole else (round(piece.start, 4), round(piece.end, 4)),
        placed_by=piece.placed_by,
        projection="flat" if media.video else None,
        fingerprint=fingerprint(media.path),
    )
