"""Where sounds begin, band by band: the part of a sound that survives distance and echo."""

from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.ndimage import uniform_filter1d

from shotcaller.arrays import Bytes, Floats
from shotcaller.multicam.observe.listening import POWER

LARGEST_RISE_DB = 10.0
# Any two voices rise in all bands at once. What tells them apart is how the bands differ.
COMMON_SHARE_REMOVED = 0.7


@dataclass(frozen=True)
class Line:
    """Measurement `n` of a file falls at `shift + n * (1 + slope)` on another clock."""

    shift: float
    slope: float = 0.0

    def at(self, position: float) -> float:
        return self.shift + position * (1 + self.slope)


def onsets(bands: Bytes) -> Floats:
    """Time by band, with a mean of zero. Gain and tone make no difference to it."""
    rises = np.zeros(bands.shape, np.float32)
    for band, stored in enumerate(bands.T):
        heard = stored[stored > 0]
        if not len(heard):
            continue
        # The added floor keeps the flutter of steady noise from counting as onsets.
        quiet, loud = POWER[np.percentile(heard[::3], [15, 98]).astype(int)]
        level = (10 * np.log10(POWER + max(3 * quiet, loud * 1e-5)))[stored]
        rise = np.clip(level[2:] - level[:-2], 0, LARGEST_RISE_DB)
        rises[1:-1, band] = rise - uniform_filter1d(rise, 15)
    rises -= COMMON_SHARE_REMOVED * rises.mean(axis=1, keepdims=True)
    return rises


def stretch(values: Floats, start: int, length: int) -> Floats:
    """Rows from `start` on, with zeros beyond either end."""
    if start >= 0 and start + length <= len(values):
        return values[start : start + length]
    rows = np.zeros((length, values.shape[1]), np.float32)
    inside = values[max(start, 0) : max(start + length, 0)]
    rows[max(-start, 0) :][: len(inside)] = inside
    return rows


def along(values: Floats, line: Line, start: int, stop: int) -> Floats:
    """`values` where the line puts each position from `start` to `stop`."""
    rows = np.empty((stop - start, values.shape[1]), np.float32)
    # Within two seconds even a bad clock drifts by a small part of one measurement.
    for first in range(0, stop - start, 200):
        count = min(200, stop - start - first)
        whole, part = divmod(line.at(start + first + count / 2) - count / 2, 1)
        near = stretch(values, int(whole), count + 1)
        rows[first : first + count] = near[:-1] + np.float32(part) * (near[1:] - near[:-1])
    return rows


class Search:
    """Finds where in a long recording an excerpt fits best."""

    def __init__(self, reference: Floats, longest_excerpt: int) -> None:
        self._length = len(reference)
        self._size = fft.next_fast_len(len(reference) + longest_excerpt, real=True) or 1
        self._spectra = [fft.rfft(band, self._size) for band in reference.T]

    def best_starts(self, excerpt: Floats, count: int) -> list[int]:
        product = np.zeros_like(self._spectra[0])
        for spectrum, band in zip(self._spectra, excerpt.T, strict=True):
            product += spectrum * fft.rfft(band, self._size).conj()
        fits = fft.irfft(product, self._size)
        best, starts = fits.max(), list[int]()
        while len(starts) < count and fits[peak := int(fits.argmax())] > best / 2:
            starts.append(peak if peak < self._length else peak - self._size)
            fits[np.arange(peak - 8, peak + 9) % self._size] = 0
        return starts
