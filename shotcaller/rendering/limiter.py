"""Keeping peaks under a ceiling by turning the sound down smoothly around them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.encode import SAMPLE_RATE

RAMP = SAMPLE_RATE // 50
"""In samples. It outlasts a period of the lowest voice, so that the waveform is not bent."""


def limited(blocks: Iterable[Floats], ceiling_db: float) -> Iterator[Floats]:
    """The same stereo samples, neither delayed nor changed in number."""
    # It takes a tenth of a second to load, and a single camera's sound is never limited.
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    ceiling, margin = 10 ** (ceiling_db / 20), np.zeros((RAMP, 2), np.float32)
    waiting: Floats = margin
    for block in chain(blocks, [margin]):
        waiting = np.concatenate([waiting, np.nan_to_num(block)])
        if len(waiting) > 2 * RAMP:
            ready, sizes = waiting[RAMP:-RAMP], np.abs(waiting)
            if sizes.max() > ceiling:
                allowed = ceiling / np.maximum(np.maximum(*sizes.T), ceiling)
                gain = uniform_filter1d(minimum_filter1d(allowed, RAMP + 1), RAMP + 1)
                ready = ready * gain[RAMP:-RAMP, None]
            yield ready
            waiting = waiting[-2 * RAMP :]
