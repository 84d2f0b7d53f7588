"""Operations on arrays whose first axis is time."""

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints, runs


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


def means_around(values: Floats, before: int, after: int = 0) -> Floats:
    """Like `sums_around`, of the values that are not NaN. It is NaN where there are none."""
    counts = sums_around(~np.isnan(values), before, after)
    return sums_around(np.nan_to_num(values), before, after) / np.where(counts, counts, np.nan)


def held(mask: Bools) -> Bools:
    """Steps by people, with each empty step taking the last one that had somebody."""
    rows = np.arange(len(mask))
    return mask[np.maximum.accumulate(np.where(mask.any(axis=1), rows, 0))]


def steadiest(scores: Floats, switch_cost: float, *, online: bool = False) -> Ints:
    """A column for each row, with the greatest total less a cost for each change (Viterbi).

    `online` gives the end of the best path so far, and so never looks ahead.
    """
    totals = np.zeros(scores.shape[1])
    leaders, stays = np.zeros(len(scores), int), np.zeros(scores.shape, bool)
    for step, row in enumerate(scores):
        floor = totals.max() - switch_cost
        stays[step] = totals >= floor
        totals = np.maximum(totals, floor) + row
        leaders[step] = totals.argmax()
    if not online:
        for step in range(len(scores) - 1, 0, -1):
            if stays[step, leaders[step]]:
                leaders[step - 1] = leaders[step]
    return leaders
