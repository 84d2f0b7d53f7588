"""An input's channels, as the programme hears them."""

import numpy as np

from shotcaller.arrays import Floats

SOUND_FIELD_CHANNELS = (4, 9, 16)


def in_stereo(samples: Floats) -> Floats:
    """Of a sound field, what is heard from all round; of surround sound, the mean."""
    if samples.shape[1] in SOUND_FIELD_CHANNELS:
        samples = samples[:, :1]
    elif samples.shape[1] > 2:
        samples = samples.mean(axis=1, keepdims=True)
    return np.broadcast_to(samples, (len(samples), 2))
