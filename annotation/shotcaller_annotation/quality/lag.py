"""People react late. What they mark while the video plays belongs to a slightly earlier frame."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from shotcaller_annotation.marks import Mark
from shotcaller_annotation.quality.trails import POINTED, Trail
from shotcaller_annotation.tracks import Tracks

LAGS_SECONDS = np.arange(17) / 20
USUAL_LAG_SECONDS = 0.25
DOUBT_DEGREES = 1
"""What a lag that is a second from the usual must gain in fit, so that noise does not pick it."""
UNRELATED_DEGREES = 20
"""A mark further off than this is on something else, and says nothing of the lag."""


def on_time(answer: dict[str, Any], lag_seconds: float, fps: float, tracks: Tracks) -> list[Mark]:
    """Slow motion shortens the lag, in frames. A followed object is late only in being chosen.

    A mark that was made on a still picture is exact, and none is moved back across it.
    """
    marks, speeds = answer["marks"], np.array(answer["speeds"])
    frames, stills = np.arange(len(marks)), np.append(np.flatnonzero(speeds == 0), len(marks))
    later = frames + np.round(lag_seconds * fps * speeds).astype(int)
    later = np.minimum(later, stills[stills.searchsorted(frames, "right")] - 1)
    return tracks.resolved([marks[frame] for frame in later])


def lag_costs(
    answer: dict[str, Any], fps: float, tracks: Tracks, gold: Trail | None
) -> list[float]:
    """For each lag, the mean miss in degrees: of the gold if there is any, or else of the tracks.

    Other people's answers would not do, since all of them are late.
    """
    costs = []
    for lag in LAGS_SECONDS:
        trail = Trail.of(on_time(answer, lag, fps, tracks))
        if gold:
            misses = trail.degrees_from(gold)[gold.marked]
        else:
            nearest = tracks.degrees_to_nearest(trail.directions)
            misses = np.where(trail.kinds == POINTED, nearest, UNRELATED_DEGREES)
        costs.append(round(float(misses.clip(max=UNRELATED_DEGREES).mean()), 3))
    return costs


def likeliest_lag(costs: Iterable[list[float]]) -> float:
    doubt = DOUBT_DEGREES * np.abs(LAGS_SECONDS - USUAL_LAG_SECONDS)
    return float(LAGS_SECONDS[np.vstack([doubt, *costs]).sum(0).argmin()])
