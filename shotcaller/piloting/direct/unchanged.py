"""Leaving alone what a correction did not mean to change.

A hold has one level for its whole length, so a pin can nudge the picture minutes away. Nobody
would see that, but they would have to render it again.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry import sphere

UNNOTICED_DEGREES = 0.5
BLEND_FRAMES = 61


def kept_where_alike(path: Floats, earlier: Floats, exact: Bools) -> Floats:
    """`earlier`, but `path` wherever the two really differ or it must be `exact`."""
    difference = sphere.wrap(earlier - path)
    changed = exact | ~(np.abs(difference).max(axis=1) < UNNOTICED_DEGREES)
    share = uniform_filter1d(maximum_filter1d(1.0 * changed, BLEND_FRAMES), BLEND_FRAMES)
    return np.asarray(path + (1 - share[:, None]) * np.nan_to_num(difference))
