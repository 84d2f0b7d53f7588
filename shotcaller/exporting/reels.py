"""The files that a timeline refers to, each with what an editor needs to relink it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, count
from pathlib import Path, PurePath

from shotcaller.exporting.locations import locations
from shotcaller.exporting.text import one_line
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count
from shotcaller.timeline.timecode import Timecode

NAME_LENGTH = 8
GENERATED_REELS = ("BL", "BLK", "BLACK", "BARS")
RESERVED_NAMES = ("AX", "AUX", *GENERATED_REELS)
"""To the reader of an EDL, these stand for no file."""


@dataclass(frozen=True, eq=False)
class Reel:
    name: str
    """Unique in the timeline, and fit for an EDL."""
    location: PurePath
    media: Media
    timecode: Timecode
    """Of the first frame, at the picture's own rate; for sound alone, at the timeline's."""

    @cached_property
    def file_name(self) -> str:
        return one_line(self.location.name)

    @property
    def rate(self) -> Fraction:
        return self.timecode.rate

    @property
    def channel_count(self) -> int:
        return channel_count(self.media)

    def frame_count(self, rate: Fraction) -> int:
        """How many whole frames of a timeline at this rate the file can fill."""
        # Containers round a picture's length, while sound may really stop in mid-frame.
        rounding = 0.5 if self.media.video and rate == self.rate else 0.01
        return max(int(self.media.duration * rate + rounding), 1)


def embedded_timecode(media: Media, timeline_rate: Fraction) -> Timecode | None:
    rate = media.video.rate if media.video else timeline_rate
    return Timecode.parse(media.timecode or "", rate)


def reels_of(footage: Iterable[Media], start: Timecode, media_root: str | None) -> dict[Path, Reel]:
    """One reel for each file. `start` is the timeline's, whose counting files without one share."""
    files = {media.path: media for media in footage}
    reels, taken = {}, set(RESERVED_NAMES)
    for path, location in locations(files, media_root).items():
        media = files[path]
        name = _unique_name(media.tags.get("reel_name") or path.stem, taken)
        taken.add(name)
        reels[path] = Reel(name, location, media, _timecode(media, start))
    return reels


def _timecode(media: Media, start: Timecode) -> Timecode:
    if media.time_reference_seconds is None and (found := embedded_timecode(media, start.rate)):
        return found
    rate = media.video.rate if media.video else start.rate
    frame = round((media.time_reference_seconds or 0) * rate)
    return Timecode(frame, rate, start.drop_frame and rate == start.rate)


def _unique_name(wish: str, taken: set[str]) -> str:
    letters = re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKD", wish).upper()) or "REEL"
    endings = chain([""], (f"_{number}" for number in count(2)))
    names = (letters[: NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)
