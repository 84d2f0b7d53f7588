"""The recording in tenths of a second, at which speech is judged and shots are weighed."""

import numpy as np

from shotcaller.arrays import Bools, Bytes, Floats, runs
from shotcaller.multicam.observe import listening
from shotcaller.timeline.plan import Source

STEP_RATE = 10


def steps(seconds: float) -> int:
    return round(seconds * STEP_RATE)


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


def by_step(values: Floats | Bytes, source: Source, count: int) -> Floats:
    """The mean of a file's sound measurements in each step, and 0 where it has none."""
    seconds, covered = own_seconds(source, count)
    width = listening.RATE // STEP_RATE
    first = np.round(seconds[covered] * listening.RATE - width / 2).astype(int)
    means = np.zeros(count, np.float32)
    means[covered] = values.take(first[:, None] + np.arange(width), mode="clip").mean(axis=1)
    return means


def spans(mask: Bools) -> list[tuple[int, int]]:
    """The start and exclusive end of each true stretch."""
    return [(start, end) for start, end in runs(mask) if mask[start]]


def bridged(mask: Bools, longest_gap: int) -> Bools:
    """With the short gaps between true stretches filled."""
    filled = mask.copy()
    for start, end in spans(~mask):
        if start > 0 and end < len(mask) and end - start <= longest_gap:
            filled[start:end] = True
    return filled


def without_short(mask: Bools, shortest: int) -> Bools:
    kept = mask.copy()
    for start, end in spans(mask):
        if end - start < shortest:
            kept[start:end] = False
    return kept


def sums_around(values: Floats | Bools, before: int, after: int = 0) -> Floats:
    """For each row, the sum of itself, `before` earlier rows and `after` later ones."""
    totals = np.cumsum(np.concatenate([np.zeros_like(values[:1]), values]), axis=0, dtype=float)
    rows = np.arange(len(values))
    sums = totals[np.minimum(rows + after + 1, len(values))]
    return np.asarray(sums - totals[np.maximum(rows - before, 0)])


def held(mask: Bools) -> Bools:
    """Steps by people, with each empty step taking the last one that had somebody."""
    rows = np.arange(len(mask))
    return mask[np.maximum.accumulate(np.where(mask.any(axis=1), rows, 0))]


def on_clock(values: Floats, rate: float, source: Source, target: Floats) -> None:
    """Fill the steps of `target` that a piece covers with its latest value, of `rate` a second."""
    seconds, covered = own_seconds(source, len(target))
    target[covered] = values[np.minimum((seconds[covered] * rate).astype(int), len(values) - 1)]


def means_around(values: Floats, before: int, after: int = 0) -> Floats:
    """Like `sums_around`, of the values that are not NaN. It is NaN where there are none."""
    counts = sums_around(~np.isnan(values), before, after)
    return sums_around(np.nan_to_num(values), before, after) / np.where(counts, counts, np.nan)
