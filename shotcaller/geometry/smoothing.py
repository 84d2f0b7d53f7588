"""The path that an operator would take: still while that is good enough, and eased otherwise."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solveh_banded

from shotcaller.arrays import Floats

ITERATIONS = 25
CREEP_PER_TICK = 1e-4


@dataclass(frozen=True)
class Operator:
    """Costs for each tick, against a squared miss of the target that costs 1."""

    moving: float
    """Of each unit moved slowly. Being linear, it makes wanderings not worth following at all."""
    brisk: float
    """The speed from which moving faster costs little more, so that a real move is not lagged."""
    accelerating: float
    """Of squared acceleration. More gives longer eases and cuts more corners."""
    jerking: float
    """Of squared jerk, which rounds off the start and end of an ease."""


def smooth(targets: Floats, weights: Floats, tolerance: Floats, operator: Operator) -> Floats:
    """Minimise the operator's costs. A miss beyond `tolerance` grows far dearer."""
    count = len(targets)
    if count < 4:
        return np.full(count, np.average(targets, weights=weights))
    stiffness = operator.accelerating * _bands(np.ones(count - 2), (1, -2, 1))
    stiffness += operator.jerking * _bands(np.ones(count - 3), (1, -3, 3, -1))
    path, speeds, urgency = targets, np.ones(count - 1), np.ones(count)
    # Iteratively reweighted least squares: each pass is one banded solve, so time is linear.
    for _ in range(ITERATIONS):
        system = stiffness + _bands(
            operator.moving / (2 * speeds * (1 + speeds / operator.brisk)), (1, -1)
        )
        system[0] += weights * urgency
        path = solveh_banded(system, weights * urgency * targets, lower=True)
        speeds = np.abs(np.diff(path)) + CREEP_PER_TICK
        excess = (np.abs(path - targets) / tolerance - 1).clip(0, 2)
        urgency += 0.3 * (1 + 6 * excess - urgency)
    return path


def _bands(weights: Floats, stencil: tuple[int, ...]) -> Floats:
    """The lower bands of DᵀWD, where each row of D applies the stencil one tick further on."""
    bands = np.zeros((4, len(weights) + len(stencil) - 1))
    for low, first in enumerate(stencil):
        for high, second in enumerate(stencil[low:], low):
            bands[high - low, low : low + len(weights)] += first * second * weights
    return bands
