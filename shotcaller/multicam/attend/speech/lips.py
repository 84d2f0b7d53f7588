"""Whose voice it is in a mixed track, by whose lips move."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.series import means_around, spans, steadiest
from shotcaller.multicam.steps import STEP_RATE, steps, window

WINDOW_SECONDS = 0.8
RESTING_MOUTH = 0.5
"""The most that lips at rest are taken to move, in the unit of `HeadTracks.mouth`."""
UNSEEN_SCORE = 0.3
"""What a hidden mouth scores, so that the voice is its owner's when all the others are still."""
SWITCH_COST = 1.5
TALKING_ACTIVITY = 0.7
"""Above this, lips are moving as in speech."""
LEAST_OWN_SHARE = 0.25
"""Of the voice heard while lips move. With less, they may be chewing or laughing."""


def lip_activity(mouth: Floats, *, online: bool = False) -> Floats:
    """Steps by people: 0 at rest, about 1 in speech, and NaN where the lips are not seen."""
    moving = _smoothed(mouth, online)
    rest = np.array([RESTING_MOUTH if online else _rest(column) for column in moving.T])
    return np.asarray(np.log((moving + 0.1) / (np.minimum(rest, RESTING_MOUTH) + 0.1)).clip(0, 2))


def picture_activity(movement: Floats, voice: Bools) -> Floats:
    """The like from whole pictures, for close-ups in which no face is found.

    It is all NaN unless the pictures move with the voice, since much else can move them.
    """
    moving = _smoothed(movement, online=False)
    activity: Floats = np.clip(moving - [_rest(column) for column in moving.T], 0, 2)
    if correlation(np.nan_to_num(activity).max(axis=1), voice) < 0.15:
        activity[:] = np.nan
    return activity


def speaking_by_lips(activity: Floats, voice: Bools, *, online: bool = False) -> Bools:
    """Steps by people: the voice, shared out to one person at a time."""
    heard = np.flatnonzero(voice & ~np.isnan(activity).all(axis=1))
    scores = np.nan_to_num(activity[heard], nan=UNSEEN_SCORE)
    speech = np.zeros(activity.shape, bool)
    speech[heard, steadiest(scores, SWITCH_COST, online=online)] = True
    return speech


def carried_on(speech: Bools, activity: Floats, voice: Bools) -> Bools:
    """A speaker whose lips keep moving is still speaking while someone else talks over them."""
    carried = speech.copy()
    for person, moving in enumerate(activity.T > TALKING_ACTIVITY):
        for start, end in spans(moving):
            own, heard = speech[start:end, person], voice[start:end]
            if own.sum() >= max(steps(0.5), LEAST_OWN_SHARE * heard.sum()):
                carried[start:end, person] |= heard
    return carried


def correlation(signal: Floats, speech: Bools) -> float:
    """How surely a signal rises with speech: their correlation, less what chance would give."""
    known = ~np.isnan(signal)
    if known.sum() < 2 or not signal[known].std() or not speech[known].std():
        return 0.0
    chance = 1.2 / np.sqrt(known.sum() / STEP_RATE)
    return max(float(np.corrcoef(signal[known], speech[known])[0, 1] - chance), 0.0)


def _smoothed(values: Floats, online: bool) -> Floats:
    return means_around(values, *window(WINDOW_SECONDS, online=online))


def _rest(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.percentile(known, 10)) if len(known) else 0.0
