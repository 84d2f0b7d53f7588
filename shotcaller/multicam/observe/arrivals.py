"""Where an ambisonic microphone hears sound come from."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from scipy import fft

from shotcaller.arrays import Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.media.probe import Media
from shotcaller.media.sound import read_sound
from shotcaller.multicam.observe.listening import SAMPLE_RATE, plausible
from shotcaller.multicam.steps import STEP_RATE

VERSION = 1
WINDOW, BLOCK_STEPS = 200, 100
BAND_HZ = 300, 3500


@dataclass(frozen=True)
class Arrivals:
    bearing: Floats
    """For each step of the file, ahead and rightward. Its length, up to 1, is how clear it is."""


def arrivals_in(media: Media, channels: Sequence[int]) -> Arrivals:
    """`channels` are those of a first-order field: W, Y, Z and X."""
    key = fingerprint(media.path), [*channels], VERSION
    return cached(Arrivals, key, lambda: _arrivals(media, channels))


def _arrivals(media: Media, channels: Sequence[int]) -> Arrivals:
    count = math.ceil(media.duration * STEP_RATE)
    band = slice(*(hertz * WINDOW // SAMPLE_RATE for hertz in BAND_HZ))
    taper, parts = np.hanning(WINDOW).astype(np.float32), []
    blocks = read_sound(
        media,
        [channels[0], channels[1], channels[3]],
        start_seconds=0,
        sample_rate=SAMPLE_RATE,
        block=BLOCK_STEPS * SAMPLE_RATE // STEP_RATE,
        rough=True,
    )
    with closing(blocks):
        for _, block in zip(range(0, count, BLOCK_STEPS), blocks, strict=False):
            windows = plausible(block).T.reshape(3, BLOCK_STEPS, -1, WINDOW)
            every, left, ahead = fft.rfft(windows * taper)[..., band]
            # The flow of energy, with each bin counted by its amplitude and not its power, so
            # that one resonance of the room does not decide.
            flow = (every.conj() * [ahead, -left]).real / (np.abs(every) + 1e-9)
            parts.append((flow.sum(axis=(2, 3)) / (np.abs(every).sum(axis=(1, 2)) + 1e-9)).T)
    return Arrivals(np.concatenate(parts)[:count])
