"""The steadiest reading of noisy scores."""

import numpy as np

from shotcaller.arrays import Floats, Ints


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
