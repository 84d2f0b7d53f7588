"""From a microphone's own sound to speech: no coughs, knocks or typing."""

import numpy as np

from shotcaller.arrays import Bools
from shotcaller.multicam.speech.bleed import calibrate, own_sound
from shotcaller.multicam.speech.levels import VOICED, Levels
from shotcaller.multicam.steps import bridged, steps, sums_around

NEAR_PITCH_SECONDS = 0.4
LONGEST_STOP_SECONDS = 0.3
ECHO_SECONDS = 1.0
RECALIBRATION_GROWTH = 1.15


def speaking(levels: Levels, *, online: bool = False) -> Bools:
    """Steps by microphones: whether its own talker is speaking."""
    own = _own_sound_so_far(levels) if online else own_sound(levels, calibrate(levels))
    pitched = own & (levels.voicing > VOICED)
    near = steps(NEAR_PITCH_SECONDS)
    speech = own & (sums_around(pitched, near, 0 if online else near) >= (1 if online else 2))
    if online:
        return speech
    # Whispers and heavily processed voices have no pitch, and then level is all there is.
    if pitched.sum() < 0.05 * own.sum():
        speech = own
    return np.stack([bridged(column, steps(LONGEST_STOP_SECONDS)) for column in speech.T], axis=1)


def _own_sound_so_far(levels: Levels) -> Bools:
    """Each stretch is judged by what came before it. Stretches grow, so the cost stays linear."""
    own = np.zeros(levels.decibels.shape, bool)
    start = steps(0.5)
    while start < len(own):
        stop = max(round(start * RECALIBRATION_GROWTH), start + steps(0.5))
        first = max(start - steps(ECHO_SECONDS), 0)
        own[start:stop] = own_sound(levels[first:stop], calibrate(levels[:start]))[start - first :]
        start = stop
    return own
