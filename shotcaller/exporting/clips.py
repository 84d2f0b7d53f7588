"""Laying a source along the timeline's frames.

Editors play a clip at its nominal speed, so a drifting source becomes several clips: a new one
starts wherever it has slipped half a frame. That is where the render repeats or skips a frame.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from shotcaller.exporting.levels import Keyframe, Levels
from shotcaller.exporting.reels import Reel
from shotcaller.timeline.plan import Source
from shotcaller.timeline.rates import NEAREST, frame_at


@dataclass(frozen=True)
class Placement:
    """A source on the clock of a timeline."""

    source: Source
    reel: Reel
    rate: Fraction
    levels: Levels | None = None

    def file_frame(self, frame: int, rate: Fraction) -> int:
        """The file's frame, counted at `rate`, that is nearest to a frame of the recording."""
        return math.floor(self.source.seconds_at(frame, self.rate) * float(rate) + NEAREST)

    @property
    def frames(self) -> range:
        """The frames of the recording that this piece of the file covers."""
        count = self.reel.frame_count(self.rate)
        own = [frame_at(seconds, self.rate) for seconds in self.source.span or ()] or [0, count]
        beyond = range(max(math.ceil(self.source.offset * self.rate), 0) + 2 * count + 2)
        start, end = (
            bisect_left(beyond, limit, key=lambda frame: self.file_frame(frame, self.rate))
            for limit in (max(own[0], 0), min(own[1], count))
        )
        return range(start, end)

    def clips(self, start: int, end: int) -> Iterator["Clip"]:
        last = self.reel.frame_count(self.rate) - 1
        while start < end:
            first = self.file_frame(start, self.rate)
            if 0 <= first <= last:
                length = self._steady_length(start, min(end - start, last + 1 - first))
            else:  # A shot may overhang its file by a frame, and the render holds the picture.
                first, length = min(max(first, 0), last), 1
            yield Clip(self, start, length, first, record=start)
            start += length

    def _steady_length(self, start: int, most: int) -> int:
        first = self.file_frame(start, self.rate)
        return bisect_left(
            range(most),
            True,
            key=lambda step: self.file_frame(start + step, self.rate) != first + step,
        )


class Clip(NamedTuple):
    """An unbroken stretch of one file. All four numbers are frames at the timeline's rate."""

    placement: Placement
    start: int
    """In the recording."""
    length: int
    source_in: int
    """From the start of the file."""
    record: int
    """In the programme."""

    @property
    def reel(self) -> Reel:
        return self.placement.reel

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def levels(self) -> list[Keyframe]:
        levels = self.placement.levels
        return levels.between(self.start, self.end) if levels else [(0, 0.0)]

    def source_in_at(self, rate: Fraction) -> int:
        """The in point on a finer or a foreign grid: the file's own frames, or its samples."""
        source, timeline_rate = self.placement.source, self.placement.rate
        if rate == timeline_rate:
            return self.source_in
        # Anchored at the clip's middle, so that drift is shared between its two ends.
        seconds = source.seconds_at(self.start, timeline_rate)
        seconds += (source.speed - 1) * (self.length - 1) / 2 / timeline_rate
        latest = (self.reel.media.duration - self.length / timeline_rate) * rate
        return max(math.floor(min(seconds * rate + NEAREST, latest + 0.01)), 0)
