"""The timeline that every format is written from.

Angles and sound lie on the recording's clock, as in a multicam clip. Cuts pick from them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shotcaller.exporting.clips import Clip
from shotcaller.exporting.reels import Reel
from shotcaller.timeline.timecode import Timecode


@dataclass(frozen=True)
class Span:
    """Frames of the recording, and the frame of the programme at which they play."""

    start: int
    end: int
    record: int


@dataclass(frozen=True, eq=False)
class Lane:
    """One camera or one microphone: clips in order, which never overlap."""

    name: str
    clips: list[Clip]
    channels: tuple[int, ...] = ()
    """For sound, counted from 0 through all of a file's streams."""

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        return [clip.start for clip in self.clips], [clip.end for clip in self.clips]

    def during(self, span: Span) -> list[Clip]:
        """What lies in a span of the recording, at its place in the programme."""
        starts, ends = self._edges
        parts = []
        for index in range(bisect_right(ends, span.start), bisect_left(starts, span.end)):
            placement, first, _, source_in, _ = self.clips[index]
            start = max(span.start, first)
            length, record = min(span.end, ends[index]) - start, span.record + start - span.start
            parts.append(Clip(placement, start, length, source_in + start - first, record))
        return parts


@dataclass(frozen=True)
class Cut(Span):
    angle: Lane
    reason: str


@dataclass(frozen=True)
class Timeline:
    title: str
    start: Timecode
    size: tuple[int, int]
    reels: list[Reel]
    angles: list[Lane]
    sounds: list[Lane]
    cuts: list[Cut]
    sound_spans: list[Span]
    """The stretches through which sound runs on, whatever the picture does."""
    is_render: bool
    """The one reel is the plan's render, not its footage."""

    @property
    def rate(self) -> Fraction:
        return self.start.rate

    @property
    def frame_count(self) -> int:
        return sum(cut.end - cut.start for cut in self.cuts)

    def shown(self) -> Iterator[tuple[Cut, Clip]]:
        return ((cut, clip) for cut in self.cuts for clip in cut.angle.during(cut))

    def heard(self, lane: Lane) -> list[Clip]:
        return [clip for span in self.sound_spans for clip in lane.during(span)]
