"""Telling a microphone's own voice from the others' that bleed into it.

Each talker leaves a pattern of levels across the microphones. The patterns are found by
clustering, so nothing depends on gains, which shift every pattern alike.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.multicam.attend.speech.levels import SILENCE_DB, VOICED, Levels
from shotcaller.multicam.steps import STEP_RATE

LEAST_SEPARATION_DB = 4.5
"""Bleed there and back. Two microphones closer than this are hearing one talker."""
DISTANT_SEPARATION_DB = 14.0
"""Below this, one step's levels no longer tell two talkers apart."""
ASSUMED_BLEED_DB = -10.0
ABOVE_NOISE_DB = 6.0
BELOW_USUAL_DB = 24.0
ECHO_DECAY_DB_PER_SECOND = 90.0
MOST_STEPS_CLUSTERED = 12_000


@dataclass(frozen=True)
class Calibration:
    bleed_db: Floats
    """Row k holds each microphone's level, less k's own, while k's wearer speaks."""
    talks: Bools
    """Whether the microphone was found to have a talker of its own."""
    noise_db: Floats
    usual_db: Floats
    """The level of its own talker."""
    distant: Bools
    """The microphones that hear each other's talkers nearly as well as their own."""


def calibrate(levels: Levels) -> Calibration:
    noise, count = levels.noise_decibels, levels.decibels.shape[1]
    clear = _clear_steps(levels, noise)
    if len(clear) < 5:
        none = np.zeros(count, bool)
        return Calibration(ASSUMED_BLEED_DB * (1 - np.eye(count)), none, noise, noise, none)
    patterns = _patterns(clear, noise)
    talks = np.isin(np.arange(count), list(patterns))
    nearest = _nearest(clear, patterns)
    bleed, usual = np.zeros((count, count)), np.median(clear, axis=0)
    for own, pattern in patterns.items():
        bleed[own] = pattern - pattern[own]
        if (nearest == own).any():
            usual[own] = np.median(clear[nearest == own, own])
    separations = -(bleed + bleed.T)
    close = np.outer(talks, talks) & ~np.eye(count, dtype=bool)
    close &= separations < DISTANT_SEPARATION_DB
    # Someone who hardly speaks leaves no pattern, and is taken to be placed like the rest.
    assumed = -float(np.median(separations[close])) / 2 if close.any() else ASSUMED_BLEED_DB
    gains = _gains(patterns, assumed)
    for quiet in np.flatnonzero(~talks):
        bleed[quiet] = gains - gains[quiet] + assumed * (np.arange(count) != quiet)
    return Calibration(bleed, talks, noise, usual, close.any(axis=1) | (~talks & close.any()))


def _gains(patterns: dict[int, Floats], bleed_db: float) -> Floats:
    """What each microphone hears of the talkers who are not its own stands in for its gain."""
    far = np.array(list(patterns.values()))
    far[np.arange(len(far)), list(patterns)] += bleed_db
    return np.asarray(np.median(_centred(far), axis=0))


def own_sound(levels: Levels, calibration: Calibration) -> Bools:
    """Where a microphone is louder than bleed and echo can explain. It never looks ahead.

    Distant microphones are not told from each other here.
    """
    decibels = levels.decibels
    decay = np.arange(len(decibels))[:, None] * (ECHO_DECAY_DB_PER_SECOND / STEP_RATE)
    ringing = np.maximum.accumulate(decibels + decay, axis=0) - decay
    own = decibels > np.maximum(
        calibration.noise_db + ABOVE_NOISE_DB, calibration.usual_db - BELOW_USUAL_DB
    )
    bleed = calibration.bleed_db
    margins = np.clip(-(bleed + bleed.T) / 3, LEAST_SEPARATION_DB / 2, 7)
    np.fill_diagonal(margins, -np.inf)
    margins[np.ix_(calibration.distant, calibration.distant)] = -np.inf
    for other in range(decibels.shape[1]):
        own &= decibels > ringing[:, other, None] + bleed[other] + margins[other]
    return np.asarray(own)


def _clear_steps(levels: Levels, noise: Floats) -> Floats:
    """The levels at the moments of loud, voiced sound."""
    live = levels.present.any(axis=0)
    together = levels.present[:, live].all(axis=1)
    above = levels.decibels - noise
    loud = above > 2 * ABOVE_NOISE_DB
    if together.mean() > 0.2:
        loud &= np.expand_dims(together, 1)
    elif len(above):
        loud &= (levels.present.sum(axis=1) >= np.median(levels.present.sum(axis=1)))[:, None]
    voiced = (loud & (levels.voicing > VOICED)).any(axis=1)
    chosen = voiced if voiced.sum() > 0.1 * loud.any(axis=1).sum() else loud.any(axis=1)
    if chosen.any():
        # Quiet moments are mostly echo and noise, which flatten the pattern.
        peaks = above.max(axis=1)
        chosen &= peaks >= np.percentile(peaks[chosen], 90) - 18
    clear = np.where(levels.present, levels.decibels, np.maximum(noise, SILENCE_DB))[chosen]
    return clear[:: len(clear) // MOST_STEPS_CLUSTERED + 1]


def _centred(values: Floats) -> Floats:
    centred: Floats = values - values.mean(axis=-1, keepdims=True)
    return centred


def _nearest(clear: Floats, patterns: dict[int, Floats]) -> Floats:
    shapes = _centred(clear)
    distances = [np.abs(shapes - pattern).sum(axis=1) for pattern in patterns.values()]
    nearest: Floats = np.array(list(patterns))[np.argmin(distances, axis=0)]
    return nearest


def _patterns(clear: Floats, noise: Floats) -> dict[int, Floats]:
    """The pattern of each microphone that has a talker of its own."""
    shapes, few = _centred(clear), max(len(clear) // 200, 5)
    # A dead input seems to gain on the rest whenever they are quiet, so only sound counts.
    patterns = {
        own: np.median(shapes[loud][np.argsort(shapes[loud, own])[-few:]], axis=0)
        for own, loud in enumerate((clear > noise + 2 * ABOVE_NOISE_DB).T)
        if loud.any()
    }
    while True:
        for _ in range(4):
            nearest = _nearest(clear, patterns)
            patterns = {
                own: np.median(shapes[nearest == own], axis=0) if own in nearest else pattern
                for own, pattern in patterns.items()
            }
        separations = {
            (a, b): patterns[a][a] - patterns[a][b] + patterns[b][b] - patterns[b][a]
            for a, b in combinations(patterns, 2)
        }
        pair = min(separations, key=separations.__getitem__, default=None)
        if pair is None or separations[pair] >= LEAST_SEPARATION_DB:
            return patterns
        del patterns[_weaker_claim(pair, patterns, noise)]


def _weaker_claim(pair: tuple[int, int], patterns: dict[int, Floats], noise: Floats) -> int:
    """Of two microphones that share a talker, the one that is further from the talker."""
    shared = (patterns[pair[0]] + patterns[pair[1]]) / 2
    others = [
        pattern
        for own, pattern in patterns.items()
        if own not in pair and np.ptp(pattern - shared) > 2 * LEAST_SEPARATION_DB
    ]
    # With nobody else to compare, the room's noise is the only sign of the gains.
    baseline = np.median(others, axis=0) if others else noise / 2
    return min(pair, key=lambda own: float((shared - baseline)[own]))
