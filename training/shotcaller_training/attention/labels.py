"""What the model is taught: the joint attention in people's gaze, or in an editor's shots."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt

from shotcaller.arrays import Floats, Ints
from shotcaller.multicam.observe.heads.tracks import RATE_HZ
from shotcaller.timeline.cast import SCREENS

TABLE, ELSEWHERE, UNLABELLED = -1, -2, -3
DECAY_SECONDS = 0.6


def joint_attention(gaze: Ints, extra_votes: Floats | float = 0.0) -> Floats:
    """Moments by targets: 1 for the one that two or more look at, and more than at any other."""
    targets = np.arange(gaze.shape[1] + len(SCREENS))
    votes = (gaze[..., None] == targets).sum(1) + extra_votes
    runner_up = np.sort(votes, axis=1)[:, -2:-1]
    labels: Floats = ((votes >= 2) & (votes > runner_up)).astype(np.float32)
    labels[(gaze == UNLABELLED).all(1)] = np.nan
    return labels


def latest_speaker(speech: Floats, lag_moments: int = 0) -> Ints:
    """For each moment, the last person who spoke alone."""
    moments = np.arange(len(speech))
    latest = np.maximum.accumulate(np.where((speech > 0.5).sum(1) == 1, moments, 0))
    return np.asarray(speech.argmax(1)[latest[(moments - lag_moments).clip(0)]])


@dataclass(frozen=True)
class Shot:
    start_moment: int
    end_moment: int
    targets: Sequence[int]


def shot_labels(shots: Sequence[Shot], target_count: int) -> Floats:
    """As in the paper: 1 for whatever is on screen, decaying exponentially before and after."""
    moments = max(1, *(shot.end_moment for shot in shots))
    shown, kept = np.zeros((moments, target_count), bool), np.zeros(moments, bool)
    for shot in shots:
        shown[shot.start_moment : shot.end_moment, shot.targets] = True
        kept[shot.start_moment : shot.end_moment] = True
    labels = np.zeros(shown.shape, np.float32)
    for target in np.flatnonzero(shown.any(0)):
        moments_away = np.asarray(distance_transform_edt(~shown[:, target]))
        labels[:, target] = np.exp(-moments_away / RATE_HZ / DECAY_SECONDS)
    labels[~kept] = np.nan
    return labels
