"""Whose voice it is among distant microphones, such as cameras' own, that all hear everyone."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.multicam.attend.speech.bleed import Calibration
from shotcaller.multicam.attend.speech.levels import Levels
from shotcaller.multicam.series import means_around
from shotcaller.multicam.steps import window

WINDOW_SECONDS = 0.4
"""Echo favours some pitches at each microphone, which takes a few syllables to even out."""
SPREAD_DB = 2.0
LOWEST_SCORE = -1.5


def nearness(levels: Levels, calibration: Calibration, *, online: bool) -> Floats:
    """Steps by distant microphones: 0 for the talker whose pattern fits best, less for others."""
    group = calibration.distant
    present = levels.present[:, group]
    power = 10 ** (levels.decibels[:, group].astype(float) / 10)
    power = means_around(power, *window(WINDOW_SECONDS, online=online))
    decibels = 10 * np.log10(np.maximum(power, 1e-12))
    count = np.maximum(present.sum(axis=1), 1)
    misfits = []
    for pattern in calibration.bleed_db[np.ix_(group, group)]:
        errors = (decibels - pattern) * present
        misfits.append((errors**2).sum(axis=1) - errors.sum(axis=1) ** 2 / count)
    scores = (np.min(misfits, axis=0) - misfits).T / (2 * SPREAD_DB**2)
    return np.asarray(np.maximum(scores, LOWEST_SCORE))
