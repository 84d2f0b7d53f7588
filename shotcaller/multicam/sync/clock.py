"""Where each file lies in the recording: as given, by its sound, or else by its timecode.

Second 0 of the recording is the start of the first microphone, or of the first camera if there
are no microphones.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from shotcaller.arrays import Bytes
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.listening import RATE
from shotcaller.multicam.setup.room import Timing
from shotcaller.multicam.sync.by_sound import place_by_sound
from shotcaller.multicam.sync.matching import Match
from shotcaller.multicam.sync.onsets import Line
from shotcaller.multicam.sync.recorders import levelled, merged, recorders
from shotcaller.multicam.sync.waveform import Device, found_whole, sharpened
from shotcaller.progress import Progress
from shotcaller.timeline.plan import Placement
from shotcaller.timeline.timecode import Timecode

DAY_SECONDS = 24 * 3600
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
        placed = _by_sound(files, heard, microphones, fixed, progress) | placed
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


def _by_sound(
    files: Mapping[Path, Media],
    bands: Mapping[Path, Bytes],
    microphones: Collection[Path],
    fixed: Mapping[Path, Piece],
    progress: Progress,
) -> dict[Path, list[Piece]]:
    free = [path for path in bands if path in microphones and path not in fixed]
    tracks = {group[0]: group for group in recorders(free, files, bands)}
    tracks = {
        path: tracks.get(path, [path]) for path in bands if path in tracks or path not in free
    }
    lines = {path: _line(piece) for path, piece in fixed.items() if path in bands}
    heard = {path: merged(tracks[path], bands) for path in tracks}

    def device_of(first: Path, pieces: Sequence[Match]) -> Device:
        peaks = (bands[path].max(axis=1) for path in tracks[first])
        media = [files[path] for path in tracks[first]]
        return Device(media, heard[first], [levelled(each, each) for each in peaks], pieces)

    devices: dict[Path, Device] = {}
    for first, matches in place_by_sound(heard, lines, progress).items():
        device, others = device_of(first, matches), list(devices.values())
        is_clock = not others or first in lines
        devices[first] = device if is_clock else sharpened(device, others)
    for first in [path for path in heard if path not in devices]:
        if found := found_whole(device_of(first, []), list(devices.values())):
            devices[first] = found
    placed: dict[Path, list[Piece]] = {}
    for first, device in devices.items():
        for path in tracks[first]:
            placed[path] = [
                Piece(
                    offset=match.line.shift / RATE,
                    drift_ppm=(1 / (1 + match.line.slope) - 1) * 1e6,
                    start=match.start / RATE,
                    end=min(match.stop / RATE, files[path].duration),
                    placed_by="sound" if lines or placed else "reference",
                )
                for match in device.pieces
            ]
    return placed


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
