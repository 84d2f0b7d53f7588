"""The best sequence of shots for an unbroken stretch: over the whole of it, or as it arrives."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats, Ints
from shotcaller.multicam.direct.styles import Taste

FORBIDDEN = 1e6
TOO_SHORT_COST = 500.0
TOO_LONG_COST = 60.0
COMFORTABLE_SECONDS = 3.5
BRISK_COST = 0.8
"""For a shot of no length, in cuts. It falls to nothing at `COMFORTABLE_SECONDS`."""
MONOTONY_COST = 2.0
"""For a shot of the longest length. It starts to grow at half of that."""
ONLINE_PATIENCE = 0.45
"""The share of a cut's cost that another camera must have gained before an online cut."""


@dataclass(frozen=True)
class Stretch:
    seconds: Floats
    """The edges of its slots."""
    worth: Floats
    """Slots by cameras, for the whole of each slot."""
    allowed: Bools
    awkwardness: Floats
    """The extra cost of cutting at each edge."""
    opening_costs: Floats
    """By camera."""


def best_cameras(stretch: Stretch, cut_costs: Floats, taste: Taste) -> Ints:
    """The camera in each slot, by dynamic programming over whole shots."""
    seconds, cameras = stretch.seconds, len(cut_costs)
    gains = np.where(stretch.allowed, _exact(stretch.worth), -FORBIDDEN)
    totals = np.vstack([np.zeros(cameras), gains.cumsum(axis=0)])
    # Following a shot with the same camera is how it outlasts the limit where it has to.
    costs = np.where(np.eye(cameras), TOO_LONG_COST, _exact(cut_costs))
    ticks = np.round(seconds * 1000).astype(int)
    length_costs = _length_costs(np.arange(round(taste.longest_seconds * 1000) + 2) / 1000, taste)
    earliest = np.searchsorted(seconds, seconds - taste.longest_seconds - 1e-6)
    earliest = np.minimum(earliest, np.arange(len(seconds)) - 1).tolist()
    # Rows are cameras, since reducing along the last axis is several times quicker.
    starting, ending = np.zeros((2, cameras, len(seconds)))
    starting[:, 0] = -stretch.opening_costs
    sunk = totals + _exact(stretch.awkwardness)[:, None]

    def shots_to(end: int) -> Floats:
        first = earliest[end]
        lengths = length_costs.take(ticks[end] - ticks[first:end], mode="clip")
        values: Floats = starting[:, first:end] - lengths
        return values

    for edge in range(1, len(seconds)):
        ending[:, edge] = best = shots_to(edge).max(axis=1) + totals[edge]
        starting[:, edge] = (best - costs.T).max(axis=1) - sunk[edge]
    chosen, end = np.zeros(len(gains), int), len(gains)
    camera = int(ending[:, end].argmax())
    while end > 0:
        start = earliest[end] + int(shots_to(end)[camera].argmax())
        chosen[start:end] = camera
        camera, end = int((ending[:, start] - costs[:, camera]).argmax()), start
    return chosen


def _length_costs(seconds: Floats, taste: Taste) -> Floats:
    brisk = BRISK_COST * taste.cut_cost * np.maximum(1 - seconds / COMFORTABLE_SECONDS, 0)
    monotony = MONOTONY_COST * np.maximum(2 * seconds / taste.longest_seconds - 1, 0) ** 2
    shortfall = np.maximum(1 - (seconds + 1e-6) / taste.shortest_seconds, 0)
    return _exact(brisk + monotony + TOO_SHORT_COST * (shortfall + (shortfall > 0)))


def _exact(values: Floats) -> Floats:
    """Sums of these have no rounding, so a pin cannot tip a tie that lies far away from it."""
    return np.round(values * 4096) / 4096


class Switcher:
    """Chooses a camera slot by slot, from that slot and earlier ones.

    Each other camera keeps a tally of what it would have gained lately, and takes over once that
    repays the cut.
    """

    def __init__(self, cut_costs: Floats, taste: Taste) -> None:
        self._cut_costs, self._taste = cut_costs, taste
        self._camera, self._since = -1, 0.0
        self._tally: Floats = np.zeros(len(cut_costs))

    def choose(self, start: float, end: float, worth: Floats, allowed: Bools, lasts: Bools) -> int:
        """The slot is in seconds. `lasts` says which cameras can be held for a whole shot."""
        camera, tally, taste = self._camera, self._tally, self._taste
        if camera < 0 or not allowed[camera]:
            following = int((tally + worth + FORBIDDEN * (1.0 * allowed + lasts)).argmax())
        else:
            tally = np.clip(tally + worth - worth[camera], 0, 2 * self._cut_costs[camera])
            tally[worth <= worth[camera]] *= 0.7
            margins = tally - ONLINE_PATIENCE * self._cut_costs[camera]
            if end - self._since > taste.longest_seconds:
                margins = worth + TOO_LONG_COST
            margins[~lasts | (np.arange(len(tally)) == camera)] = -np.inf
            ready = start - self._since + 1e-6 >= taste.shortest_seconds and margins.max() > 0
            following = int(margins.argmax()) if ready else camera
        if following != camera:
            self._camera, self._since, tally = following, start, np.zeros(len(tally))
        self._tally = tally
        return following


def cameras_so_far(stretch: Stretch, cut_costs: Floats, taste: Taste) -> Ints:
    """The camera in each slot. Only where pictures and pins end is known ahead."""
    seconds, switcher = stretch.seconds, Switcher(cut_costs, taste)
    lasts = _lasts(stretch, taste.shortest_seconds)
    slots = zip(seconds[:-1], seconds[1:], stretch.worth, stretch.allowed, lasts, strict=True)
    return np.array([switcher.choose(*slot) for slot in slots], int)


def _lasts(stretch: Stretch, seconds: float) -> Bools:
    """Slots by cameras: whether the camera may be shown for this long from there."""
    edges = stretch.seconds
    ends = np.searchsorted(edges, edges[:-1] + seconds - 1e-6)
    barred = np.vstack([~stretch.allowed, np.ones_like(stretch.allowed[:1])])
    counts = np.vstack([np.zeros(barred.shape[1]), barred.cumsum(axis=0)])
    lasts: Bools = counts[ends] == counts[: len(ends)]
    return lasts
