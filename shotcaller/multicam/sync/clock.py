"""Where each file lies in the recording: as given, by its sound, or else by its timecode.

Second 0 of the recording is the start of the first microphone, or of the first camera if there
are no microphones.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from shotcaller.arrays import Bytes
from shotcaller.media.probe import Media
from shotcaller.multicam.listening import RATE
from shotcaller.multicam.setup.room import Timing
from shotcaller.multicam.sync.by_sound import place_by_sound
from shotcaller.multicam.sync.matching import Match
from shotcaller.multicam.sync.onsets import Line
from shotcaller.progress import Progress
from shotcaller.timeline.plan import Placement
from shotcaller.timeline.timecode import Timecode

DAY_SECONDS = 24 * 3600
SAME_RECORDER_SECONDS = 0.025
"""Microphones of one length that match this closely are one recorder's tracks, and differ only by
the time that sound takes to cross the table."""
LONGEST_TIMECODE_GAP_SECONDS = 600.0
"""A timecode further than this from all the other footage is taken to be unset."""


@dataclass(frozen=True)
class Piece:
    """The file's seconds from `start` to `end`, placed as a `Source` is."""

    offset: float
    drift_ppm: float
    start: float
    end: float
    placed_by: Placement

    def recording_seconds(self, own_seconds: float) -> float:
        return self.offset + own_seconds / (1 + self.drift_ppm / 1e6)


def place(
    files: Mapping[Path, Media],
    bands: Mapping[Path, Bytes],
    microphones: Collection[Path],
    timings: Mapping[Path, Timing],
    progress: Progress,
    *,
    synced: bool = False,
) -> dict[Path, list[Piece]]:
    """The pieces of every file that can be placed. `bands` are of those that have sound."""
    given = {
        path: [Piece(timing.offset or 0.0, timing.drift_ppm, 0, media.duration, "given")]
        for path, media in files.items()
        if (timing := timings.get(path, Timing())).offset is not None or synced
    }
    leaders = [path for path in files if path in microphones] or list(bands) or list(files)
    fixed = {path: given[path][0] for path in leaders if path in given}
    order = sorted(files, key=lambda path: (path not in leaders, -round(files[path].duration)))
    heard = {
        path: bands[path] for path in order if path in bands and path not in given.keys() - fixed
    }
    placed = {path: [piece] for path, piece in fixed.items()}
    if heard.keys() - fixed.keys() and (not fixed or heard.keys() & fixed.keys()):
        lines = {path: _line(piece) for path, piece in fixed.items() if path in heard}
        found = place_by_sound(heard, lines, progress)
        placed = _from_matches(found, files, microphones, has_reference=not lines) | placed
    if not placed:
        placed[order[0]] = [Piece(0, 0, 0, files[order[0]].duration, "reference")]
    _add_by_timecode(placed, {path: files[path] for path in order if path not in given})
    starts = [placed[path][0].offset for path in leaders if path in placed]
    zero = min(starts) if starts and not fixed else 0.0
    placed = {path: _moved(pieces, -zero) for path, pieces in placed.items()} | given
    _add_by_timecode(placed, files)
    return {
        path: _moved(placed[path], timings.get(path, Timing()).trim)
        for path in files
        if path in placed
    }


def _line(piece: Piece) -> Line:
    return Line(piece.offset * RATE, 1 / (1 + piece.drift_ppm / 1e6) - 1)


def _moved(pieces: list[Piece], seconds: float) -> list[Piece]:
    return [replace(piece, offset=piece.offset + seconds) for piece in pieces]


def _from_matches(
    found: Mapping[Path, list[Match]],
    files: Mapping[Path, Media],
    microphones: Collection[Path],
    has_reference: bool,
) -> dict[Path, list[Piece]]:
    placed: dict[Path, list[Piece]] = {}
    for path, matches in found.items():
        pieces = [
            Piece(
                offset=match.line.shift / RATE,
                drift_ppm=(1 / (1 + match.line.slope) - 1) * 1e6,
                start=match.start / RATE,
                end=min(match.stop / RATE, files[path].duration),
                placed_by="reference" if has_reference and not placed else "sound",
            )
            for match in matches
        ]
        for other in placed:
            if path in microphones and other in microphones and _together(pieces, placed[other]):
                pieces = [replace(placed[other][0], placed_by="sound")]
        placed[path] = pieces
    return placed


def _together(one: list[Piece], other: list[Piece]) -> bool:
    return (
        len(one) == len(other) == 1
        and abs(one[0].end - other[0].end) < 1e-3
        and all(
            abs(one[0].recording_seconds(own) - other[0].recording_seconds(own))
            < SAME_RECORDER_SECONDS
            for own in (0, one[0].end)
        )
    )


def _add_by_timecode(placed: dict[Path, list[Piece]], files: Mapping[Path, Media]) -> None:
    stamps = {path: stamp for path, media in files.items() if (stamp := _stamp(media)) is not None}
    for path in sorted(stamps.keys() - placed.keys(), key=stamps.__getitem__):
        # Many cameras stamp every clip with zero, which says nothing where the sound disagrees.
        if stamps[path] == 0 and files[path].sounds:
            continue
        for other in [other for other in placed if other in stamps]:
            later = (stamps[path] - stamps[other] + DAY_SECONDS / 2) % DAY_SECONDS - DAY_SECONDS / 2
            apart = max(later - files[other].duration, -later - files[path].duration)
            if apart < LONGEST_TIMECODE_GAP_SECONDS:
                offset = placed[other][0].recording_seconds(later)
                placed[path] = [Piece(offset, 0, 0, files[path].duration, "timecode")]
                break


def _stamp(media: Media) -> float | None:
    """The time of day at which a file starts, in seconds."""
    if media.video and (timecode := Timecode.parse(media.timecode or "", media.video.rate)):
        return float(timecode.seconds)
    return None if media.time_reference_seconds is None else float(media.time_reference_seconds)
