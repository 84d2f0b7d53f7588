"""Whose voice it is, by where an ambisonic microphone hears it come from."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from scipy import fft

from shotcaller.arrays import Bools, Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.media.probe import Media
from shotcaller.media.sound import read_sound
from shotcaller.media.sound_field import tracks_of
from shotcaller.multicam.attend.speech.lips import UNSEEN_SCORE
from shotcaller.multicam.observe.heads.any import is_sphere
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.steps import STEP_RATE, on_clock, steps, sums_around

VERSION = 1
SAMPLE_RATE, WINDOW, BLOCK_STEPS = 8000, 200, 100
BAND_HZ = 300, 3500
SPREAD_DEGREES = 25.0
WEIGHT = 1.0
"""Against the lips, whose activity is about 1 in speech."""
LEAST_AGREEMENT = 0.15
"""By how much the lips that the sound points at must outdo the others, for it to be believed."""


@dataclass(frozen=True)
class Arrivals:
    bearing: Floats
    """For each step of the file, ahead and rightward. Its length, up to 1, is how clear it is."""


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
            on_clock(_arrivals(media, track.channels).bearing, STEP_RATE, source, bearing)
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


def _arrivals(media: Media, channels: Sequence[int]) -> Arrivals:
    def compute() -> Arrivals:
        count, length = math.ceil(media.duration * STEP_RATE), SAMPLE_RATE // STEP_RATE
        band = slice(*(hertz * WINDOW // SAMPLE_RATE for hertz in BAND_HZ))
        taper, parts = np.hanning(WINDOW).astype(np.float32), []
        blocks = read_sound(
            media,
            [channels[0], channels[1], channels[3]],
            start_seconds=0,
            sample_rate=SAMPLE_RATE,
            block=BLOCK_STEPS * length,
            rough=True,
        )
        with closing(blocks):
            for _, block in zip(range(0, count, BLOCK_STEPS), blocks, strict=False):
                windows = np.where(np.abs(block) < 1e3, block, 0).T.reshape(
                    3, BLOCK_STEPS, -1, WINDOW
                )
                every, left, ahead = fft.rfft(windows * taper)[..., band]
                # The flow of energy, with each bin counted by its amplitude and not its power, so
                # that one resonance of the room does not decide.
                flow = (every.conj() * [ahead, -left]).real / (np.abs(every) + 1e-9)
                parts.append((flow.sum(axis=(2, 3)) / (np.abs(every).sum(axis=(1, 2)) + 1e-9)).T)
        return Arrivals(np.concatenate(parts)[:count])

    return cached(Arrivals, (fingerprint(media.path), [*channels], VERSION), compute)
