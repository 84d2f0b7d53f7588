"""Finding an EDL's events in a synced recording: which camera, and when."""

import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Self

from shotcaller.errors import InputError
from shotcaller.exporting.reels import Reel, reels_of
from shotcaller.media.probe import Media
from shotcaller.multicam.setup.names import folded
from shotcaller.timeline.plan import Source
from shotcaller.timeline.timecode import Timecode, can_drop_frames, timebase
from shotcaller_training.teaching.cmx import Clock, Event

TIMEBASES = (24, 25, 30, 48, 50, 60, 100, 120, 1000)
EVENTS_THAT_TELL_THE_RATE = 30
SLACK_SECONDS = 0.5
DAY_FIELDS = (24, 0, 0, 0)
UNREAD = "\ufffd"
"""What each letter beyond ASCII becomes when an EDL is in one of the older code pages."""

logger = logging.getLogger("shotcaller.teaching")


@dataclass(frozen=True)
class Stretch:
    """In the recording's seconds."""

    start: float
    end: float
    name: str
    """Of a camera, or of a person or a screen."""


def conform(
    events: Sequence[Event],
    sources: Sequence[Source],
    footage: Mapping[str, Media],
    rate: Fraction,
    name: str,
) -> list[Stretch]:
    """By source timecode, so the cut may leave things out or reorder them. `footage` is by source.

    Events of other footage, such as titles, are left out with a notice.
    """
    cameras = [source for source in sources if source.camera]
    reels = reels_of([footage[source.id] for source in cameras], Timecode(0, rate), None)
    pieces = {path: [s for s in cameras if footage[s.id].path == path] for path in reels}
    base, by_file, strangers = _timebase(events, rate), dict[Path, list[Event]](), list[Event]()
    known = {path: _Names.of(reels[path], pieces[path]) for path in reels}
    named = cache(lambda reel, *names: _files_named(reel, names, known))
    for event in events:
        files = named(event.reel, *event.names)
        if len(files) > 1:
            files = [f for f in files if _span(event, reels[f], reels[f].timecode, base)] or files
        if len(files) > 1:
            raise InputError(
                f"{name}: line {event.line} could be {files[0].name} of "
                f"{pieces[files[0]][0].camera} or {files[1].name} of {pieces[files[1]][0].camera}; "
                "give the files different names or reels"
            )
        (by_file.setdefault(files[0], []) if files else strangers).append(event)
    if not by_file:
        raise InputError(
            f"{name}: none of its clips, such as {_called(strangers[0])!r}, is a camera's file "
            f"({', '.join(path.name for path in reels)}); flatten a multicam clip before exporting"
        )
    if strangers:
        logger.warning(
            f"{name}: {len(strangers)} of {len(events)} events are left out, since their clips, "
            f"such as {_called(strangers[0])!r}, are not the cameras' files."
        )
    found = [
        (event.record_in, stretch)
        for path, own in by_file.items()
        for event, span in zip(own, _spans(own, reels[path], base, name), strict=True)
        for piece in pieces[path]
        if (stretch := _placed(span, piece))
    ]
    return [stretch for _, stretch in sorted(found, key=lambda pair: pair[0])]


def _called(event: Event) -> str:
    return [*event.names, event.reel][0][:100]


def _timebase(events: Sequence[Event], rate: Fraction) -> int:
    """An EDL does not say. It is the recording's, unless the frame numbers show otherwise."""
    highest = max(clock[3] for event in events for clock in (event.source_in, event.source_out))
    least = next(base for base in TIMEBASES if base > highest)
    is_slower = len(events) >= EVENTS_THAT_TELL_THE_RATE and 2 * least <= timebase(rate)
    if is_slower:
        return timebase(rate) // 2
    return least if highest >= timebase(rate) else timebase(rate)


@dataclass(frozen=True)
class _Names:
    """What an EDL may call a file."""

    paths: list[tuple[str, ...]]
    stems: set[str]
    cameras: set[str]
    reels: set[str]
    letters: str

    @classmethod
    def of(cls, reel: Reel, pieces: list[Source]) -> Self:
        path = reel.media.path
        paths = [PurePosixPath(text) for text in _spellings(path.as_posix())]
        cameras = {text for piece in pieces for text in _spellings(piece.camera or "")}
        wishes = reel.name, reel.media.tags.get("reel_name", ""), path.stem, path.name
        reels = {_letters(wish) for wish in wishes}
        stems = {each.stem for each in paths}
        return cls([each.parts for each in paths], stems, cameras, reels, _letters(path.name))

    def depth(self, said: PurePosixPath) -> int:
        """How much of a path fits. A proxy has its original's name with another suffix."""
        for own in self.paths:
            if said.name == own[-1]:
                pairs = zip(reversed(said.parts), reversed(own), strict=False)
                return 1 + [*(one == other for one, other in pairs), False].index(False)
        return int(said.name in self.stems or said.name in self.cameras or said.stem in self.stems)


def _spellings(name: str) -> list[str]:
    return [folded(name), folded(re.sub(r"[^\0-\x7f]", UNREAD, unicodedata.normalize("NFC", name)))]


def _files_named(reel: str, names: Sequence[str], known: Mapping[Path, _Names]) -> list[Path]:
    """Those that fit an event's names best: by path, then by name, then by reel."""
    said = [PurePosixPath(folded(name).replace("\\", "/")) for name in names]
    letters = _letters(reel)

    def fit(own: _Names) -> tuple[int, bool]:
        by_reel = letters in own.reels or (len(reel) >= 8 and own.letters.startswith(letters))
        return max(map(own.depth, said), default=0), by_reel and bool(letters)

    fits = {path: fit(own) for path, own in known.items()}
    best = max(fits.values(), default=(0, False))
    return [path for path, each in fits.items() if each == best and any(each)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


def _spans(events: list[Event], reel: Reel, base: int, name: str) -> list[tuple[float, float]]:
    """In the file's own seconds. A program that finds no timecode counts from 0 or from 1 hour."""
    drop_frame = events[0].drop_frame and can_drop_frames(reel.rate)
    origins = [Timecode.of((hour, 0, 0, 0), reel.rate, drop_frame) for hour in (0, 1)]
    origins = [reel.timecode, *origins] if reel.timecode.frame else origins
    tries = [[_span(event, reel, origin, base) for event in events] for origin in origins]
    best = min(tries, key=lambda spans: spans.count(None))
    if None in best:
        raise InputError(
            f"{name}: line {events[best.index(None)].line} lies outside {reel.file_name}, which "
            f"starts at {reel.timecode} and lasts {reel.media.duration:.0f} s"
        )
    return [span for span in best if span]


def _span(event: Event, reel: Reel, origin: Timecode, base: int) -> tuple[float, float] | None:
    def seconds(clock: Clock) -> float:
        whole = Timecode.of((*clock[:3], clock[3] * timebase(reel.rate) // base), *counting).frame
        day = Timecode.of(DAY_FIELDS, *counting).frame
        early = timebase(reel.rate)
        return float(((whole - origin.frame + early) % day - early) / reel.rate)

    counting = reel.rate, origin.drop_frame
    start, end = seconds(event.source_in), seconds(event.source_out)
    fits = -SLACK_SECONDS <= start <= end <= reel.media.duration + SLACK_SECONDS
    return (start, end) if fits else None


def _placed(span: tuple[float, float], piece: Source) -> Stretch | None:
    first, last = piece.span or span
    start, end = max(span[0], first), min(span[1], last)
    if start >= end:
        return None
    return Stretch(piece.recording_seconds(start), piece.recording_seconds(end), piece.camera or "")
