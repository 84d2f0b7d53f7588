"""The recording in tenths of a second, at which speech is judged and shots are weighed."""

from fractions import Fraction

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.timeline.plan import Source
from shotcaller.timeline.rates import frame_at

STEP_RATE = 10


def steps(seconds: float) -> int:
    return round(seconds * STEP_RATE)


def window(seconds: float, *, online: bool) -> tuple[int, int]:
    """The steps before and after a moment that span this long. Online, all are before it."""
    width = steps(seconds)
    return (width, 0) if online else (width // 2, width // 2)


def own_span(source: Source) -> tuple[float, float]:
    """The file's seconds that a piece covers."""
    return source.span or (0.0, source.duration or 0.0)


def extent(source: Source) -> tuple[float, float]:
    """The recording's seconds that a piece covers."""
    start, end = own_span(source)
    return source.recording_seconds(start), source.recording_seconds(end)


def own_seconds(source: Source, count: int) -> tuple[Floats, Bools]:
    """The file's time in the middle of each step, and whether the piece covers it."""
    seconds = ((np.arange(count) + 0.5) / STEP_RATE - source.offset) * source.speed
    start, end = own_span(source)
    return seconds, (seconds >= start) & (seconds < end)


def on_clock(values: Floats, rate: float, source: Source, target: Floats) -> None:
    """Fill the steps of `target` that a piece covers with its latest value, of `rate` a second."""
    seconds, covered = own_seconds(source, len(target))
    target[covered] = values[np.minimum((seconds[covered] * rate).astype(int), len(values) - 1)]


def covered_frames(source: Source, rate: Fraction) -> range:
    """The recording's frames that a piece covers."""
    start, end = (frame_at(seconds, rate) for seconds in extent(source))
    return range(max(start, 0), max(end, 0))
