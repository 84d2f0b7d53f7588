"""From a microphone's own sound to speech: no coughs, knocks or typing."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.attend.speech.bleed import Calibration, calibrate, own_sound
from shotcaller.multicam.attend.speech.levels import VOICED, Levels
from shotcaller.multicam.attend.speech.lips import UNSEEN_SCORE
from shotcaller.multicam.attend.speech.nearness import nearness
from shotcaller.multicam.series import bridged, steadiest, sums_around
from shotcaller.multicam.steps import steps

NEAR_PITCH_SECONDS = 0.4
LONGEST_STOP_SECONDS = 0.3
ECHO_SECONDS = 1.0
RECALIBRATION_GROWTH = 1.15
SWITCH_COST = 3.5


def speaking(levels: Levels, lips: Floats | None = None, *, online: bool = False) -> Bools:
    """Steps by microphones: whether its own talker is speaking.

    `lips`, from `lip_activity`, help to tell the talkers of distant microphones apart.
    """
    lips = (
        np.zeros(levels.decibels.shape) if lips is None else np.nan_to_num(lips, nan=UNSEEN_SCORE)
    )
    if online:
        return _near_pitch_so_far(_own_sound_so_far(levels, lips), levels)
    own = _shared_out(levels, lips, calibrate(levels), online=False)
    pitched, near = own & (levels.voicing > VOICED), steps(NEAR_PITCH_SECONDS)
    speech = own & (sums_around(pitched, near, near) >= 2)
    # Whispers and heavily processed voices have no pitch, and then level is all there is.
    if pitched.sum() < 0.05 * own.sum():
        speech = own
    return np.stack([bridged(column, steps(LONGEST_STOP_SECONDS)) for column in speech.T], axis=1)


def speaking_now(levels: Levels, calibration: Calibration) -> Bools:
    """By microphones, at the last step of `levels`."""
    lately = levels[-steps(ECHO_SECONDS + NEAR_PITCH_SECONDS) :]
    own = _shared_out(lately, np.zeros(lately.decibels.shape), calibration, online=True)
    return np.asarray(_near_pitch_so_far(own, lately)[-1])


def _near_pitch_so_far(own: Bools, levels: Levels) -> Bools:
    pitched = own & (levels.voicing > VOICED)
    return np.logical_and(own, sums_around(pitched, steps(NEAR_PITCH_SECONDS)) >= 1)


def _shared_out(levels: Levels, lips: Floats, calibration: Calibration, *, online: bool) -> Bools:
    """What the distant microphones hear goes to one of them at a time."""
    own = own_sound(levels, calibration)
    if len(group := np.flatnonzero(calibration.distant)):
        heard = np.flatnonzero(own[:, group].any(axis=1))
        scores = nearness(levels, calibration, online=online) + lips[:, group]
        own[:, group] = False
        own[heard, group[steadiest(scores[heard], SWITCH_COST, online=online)]] = True
    return own


def _own_sound_so_far(levels: Levels, lips: Floats) -> Bools:
    """Each stretch is judged by what came before it. Stretches grow, so the cost stays linear."""
    own = np.zeros(levels.decibels.shape, bool)
    start = steps(0.5)
    while start < len(own):
        stop = max(round(start * RECALIBRATION_GROWTH), start + steps(0.5))
        part = slice(max(start - steps(ECHO_SECONDS), 0), stop)
        judged = _shared_out(levels[part], lips[part], calibrate(levels[:start]), online=True)
        own[start:stop] = judged[start - part.start :]
        start = stop
    return own
