"""Whose voice it is, by where an ambisonic microphone hears it come from."""

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.media.sound_field import tracks_of
from shotcaller.multicam.attend.speech.lips import UNSEEN_SCORE
from shotcaller.multicam.observe.arrivals import arrivals_in
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.series import sums_around
from shotcaller.multicam.setup.spheres import is_sphere
from shotcaller.multicam.steps import STEP_RATE, on_clock, steps

SPREAD_DEGREES = 25.0
WEIGHT = 1.0
"""Against the lips, whose activity is about 1 in speech."""
LEAST_AGREEMENT = 0.15
"""By how much the lips that the sound points at must outdo the others, for it to be believed."""


def with_direction(
    lips: Floats, yaws_degrees: Floats, voice: Bools, recording: Recording, *, online: bool
) -> Floats:
    """`lips`, steps by people, raised for whoever sits where the sound comes from.

    Cameras differ in which way their sound field faces, so the lips choose among the quarter turns
    and their mirror images. A field that agrees with the lips in none of them is ignored.
    """
    bearing = np.zeros((len(lips), 2))
    for source in filter(is_sphere, recording.sources):
        media = recording.footage[source.id]
        for track in (track for track in tracks_of(source.id, media) if track.ambisonic):
            on_clock(arrivals_in(media, track.channels).bearing, STEP_RATE, source, bearing)
    if not bearing[voice].any():
        return lips
    width = steps(0.2)
    heard = sums_around(bearing * voice[:, None], width, 0 if online else width) @ [1, 1j]
    clear = np.minimum(np.abs(heard) / max(np.median(np.abs(heard[voice])), 1e-6), 1)
    seen = np.nan_to_num(lips, nan=UNSEEN_SCORE)
    lead = (seen - seen.mean(axis=1, keepdims=True))[voice]
    best, agreement = None, LEAST_AGREEMENT
    for field in (heard, heard.conj()):
        for turn in (1, 1j, -1, -1j):
            miss = np.angle(turn * field[:, None] * np.exp(-1j * np.radians(yaws_degrees)), True)
            scores = np.nan_to_num(clear[:, None] * np.exp(-0.5 * (miss / SPREAD_DEGREES) ** 2))
            if (found := (scores[voice] * lead).sum(axis=1).mean()) > agreement:
                best, agreement = scores, 1.1 * found
    return lips if best is None else seen + WEIGHT * best
