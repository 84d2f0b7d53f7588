"""What one file's sound holds, a hundred times a second. Sync, speech and the mix all use it."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import fft

from shotcaller.apart import apart
from shotcaller.arrays import Bytes, Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count, read_sound

VERSION = 2
LONG_SECONDS = 1200
"""From this length a file repays the start of a process. Decoding sound returns to Python for every
20 ms of it, so threads that do it mostly wait for each other."""
RATE = 100
"""Measurements a second. Number `n` is centred on the file's second `n / RATE`."""
SAMPLE_RATE, WINDOW = 8000, 256
HOP = SAMPLE_RATE // RATE
BLOCK_FRAMES = 1000
# All below 4 kHz, which even a telephone recording holds.
BAND_EDGES_HZ = np.geomspace(400, 3600, 17) - 300
PITCH_BINS = 64
QUIETEST_DB, STEPS_PER_DB = -125.0, 2
POWER = (10 ** ((np.arange(256) / STEPS_PER_DB + QUIETEST_DB) / 10)).astype(np.float32)
"""The mean square that each stored byte stands for."""


@dataclass(frozen=True)
class Listening:
    """Arrays by channel and then time. Levels are bytes, which `POWER` decodes."""

    bands: Bytes
    """The level in each band, of all the channels together: time by band."""
    level: Bytes
    """The level of the frequencies that carry speech."""
    loudness: Bytes
    """The level as ITU-R BS.1770 weights it."""
    voicing: Bytes
    """From 0 for noise to 255 for a steady pitch in the range of a voice."""


def listen(media: Media, *, separate: bool) -> Listening:
    """Each channel if `separate`, and otherwise the first stream folded into one."""
    separate = separate or channel_count(media) == 1
    key = fingerprint(media.path), separate, VERSION
    if media.duration > LONG_SECONDS:
        return cached(Listening, key, lambda: apart(_listen, media, separate))
    return cached(Listening, key, lambda: _listen(media, separate))


def _listen(media: Media, separate: bool) -> Listening:
    length = math.ceil(media.duration * RATE)
    width = channel_count(media) if separate else 1
    bands = np.zeros((length, len(BAND_EDGES_HZ) - 1), np.uint8)
    level, loudness, voicing = np.zeros((3, width, length), np.uint8)
    blocks = read_sound(
        media,
        range(width) if separate else (),
        start_seconds=-WINDOW / 2 / SAMPLE_RATE,
        sample_rate=SAMPLE_RATE,
        block=BLOCK_FRAMES * HOP,
        rough=True,
    )
    with closing(blocks):
        sound = (block.T for block in blocks)
        current = next(sound)
        for first in range(0, length, BLOCK_FRAMES):
            following = next(sound)
            part = slice(first, min(first + BLOCK_FRAMES, length))
            power = _spectra(np.hstack([current, following[:, :WINDOW]]), part.stop - first)
            sums = power @ _weights()
            bands[part] = _stored(sums[..., 2:].mean(axis=0))
            level[:, part], loudness[:, part] = _stored(sums[..., 0]), _stored(sums[..., 1])
            voicing[:, part] = 255 * _periodicity(power)
            current = following
    return Listening(bands, level, loudness, voicing)


def measure(samples: Floats) -> tuple[Floats, Floats, Floats]:
    """Of a moment's sound by channel, the mean square level and loudness, and voicing up to 1."""
    power = _spectra(samples, samples.shape[1])
    level, loudness = np.moveaxis(power @ _weights()[:, :2], -1, 0)
    voicing = (level * _periodicity(power)).sum(axis=1) / (level.sum(axis=1) + 1e-20)
    return level.mean(axis=1), loudness.mean(axis=1), voicing


def excerpt(
    media: Media,
    channels: Sequence[int],
    start_seconds: float,
    count: int,
    sample_rate: int = SAMPLE_RATE,
    speed: float = 1.0,
) -> Floats:
    """Channels by `count` samples, as `read_sound` gives them for analysis."""
    blocks = read_sound(
        media,
        channels,
        start_seconds=start_seconds,
        sample_rate=sample_rate,
        block=count,
        speed=speed,
        rough=True,
    )
    with closing(blocks):
        return plausible(next(blocks)).T


def plausible(samples: Floats) -> Floats:
    """A float file can hold anything, and one NaN would spread through every later sum."""
    return np.where(np.abs(samples) < 1e3, samples, 0)


def _spectra(samples: Floats, count: int) -> Floats:
    samples = plausible(samples)
    windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW, axis=1)[:, ::HOP][:, :count]
    spectrum = fft.rfft(windows * _taper())
    power: Floats = spectrum.real**2 + spectrum.imag**2
    return power


def _stored(power: Floats) -> Bytes:
    decibels = 10 * np.log10(power + 1e-20)
    return np.asarray(np.clip((decibels - QUIETEST_DB) * STEPS_PER_DB + 0.5, 0, 255), np.uint8)


def _periodicity(power: Floats) -> Floats:
    """The peak of the autocorrelation below 2 kHz, at pitches from 80 to 400 Hz."""
    # Magnitudes in place of powers flatten the spectrum, so that one resonance is not a pitch.
    correlation = np.sqrt(power[..., :PITCH_BINS]) @ _lags()
    peak: Floats = np.clip(correlation[..., 1:].max(axis=-1) / (correlation[..., 0] + 1e-12), 0, 1)
    return peak


@cache
def _taper() -> Floats:
    taper = np.hanning(WINDOW)
    return (taper * math.sqrt(2 / WINDOW / (taper**2).sum())).astype(np.float32)


@cache
def _lags() -> Floats:
    hertz = np.arange(PITCH_BINS) * SAMPLE_RATE / WINDOW
    seconds = np.concatenate([[0], np.arange(1 / 400, 1 / 80, 1 / 8000)])
    weight = np.clip((hertz - 40) / 80, 0, 1) * np.clip((2000 - hertz) / 800, 0, 1)
    waves: Floats = weight[:, None] * np.cos(math.tau * np.outer(hertz, seconds))
    return waves.astype(np.float32)


@cache
def _weights() -> Floats:
    """Columns that sum a spectrum into the speech level, the loudness and then the bands."""
    hertz = fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)[:, None]
    # Handling noise and hum lie mostly lower than this.
    speech = (hertz > 200) & (hertz < 3800)
    shelf = (1 + 2.51 * (hertz / 1682) ** 4) / (1 + (hertz / 1682) ** 4)
    rumble_cut = (hertz**2 / (hertz**2 + 38**2)) ** 2
    bands = (hertz >= BAND_EDGES_HZ[:-1]) & (hertz < BAND_EDGES_HZ[1:])
    return np.hstack([speech, shelf * rumble_cut, bands]).astype(np.float32)
