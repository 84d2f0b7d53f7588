"""Sharpening a match on the waveform itself.

Echo and noise make onsets seem up to 10 ms late. Whitened cross-correlation (GCC-PHAT) of a few
excerpts finds the sound that came straight from the talker instead.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import fft

from shotcaller.arrays import Bytes, Floats
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count, read_sound
from shotcaller.multicam.listening import RATE
from shotcaller.multicam.sync.matching import Match
from shotcaller.multicam.sync.onsets import Line
from shotcaller.overlap import mapped
from shotcaller_inference.settings import core_count

SAMPLE_RATE = 8000
EXCERPT = RATE
MOST_EXCERPTS = 24
REACH_SECONDS = 0.03
REACH_SAMPLES = round(REACH_SECONDS * SAMPLE_RATE)
SWAY_SECONDS = 0.0004
"""How much a seated talker's delay varies: the time that sound takes over 14 cm."""
LOWEST_HZ, HIGHEST_HZ = 150, 3600
CLEAR_PEAK = 7.0
"""In standard deviations of the correlation. Unrelated sound reaches about 4."""
EXCERPTS_FOR_DRIFT = 12


@dataclass(frozen=True)
class Device:
    """The tracks of a recorder or the file of a camera, and where its pieces lie."""

    tracks: Sequence[Media]
    pieces: Sequence[Match]

    def spectra(self, piece: Match, position: float) -> Floats:
        """By channels, of the excerpt that starts at a position of the recording."""
        start = (position - piece.line.shift) / (1 + piece.line.slope) / RATE
        channels = []
        for media in self.tracks:
            blocks = read_sound(
                media,
                () if media.video else range(channel_count(media)),
                start_seconds=start,
                sample_rate=SAMPLE_RATE,
                block=EXCERPT * SAMPLE_RATE // RATE,
                speed=1 / (1 + piece.line.slope),
            )
            with closing(blocks):
                block = np.nan_to_num(next(blocks)).T
            channels += [block.mean(axis=0)] if media.video else list(block)
        return np.asarray(fft.rfft(np.array(channels) * np.hanning(len(channels[0])) ** 0.25))


def sharpened(device: Device, bands: Bytes, others: Sequence[Device]) -> Device:
    """The device measured against the first of `others` that was running at each moment."""
    loudness = bands.max(axis=1)
    pieces = [replace(p, line=_line(device, p, loudness, others)) for p in device.pieces]
    return replace(device, pieces=pieces)


def _line(device: Device, piece: Match, loudness: Bytes, others: Sequence[Device]) -> Line:
    starts = np.arange(piece.start, piece.stop - EXCERPT, EXCERPT)
    levels = np.add.reduceat(loudness[: piece.stop], starts, dtype=int) if len(starts) else starts
    parts = np.array_split(np.arange(len(starts))[:-1], MOST_EXCERPTS)
    chosen = [int(starts[part[levels[part].argmax()]]) for part in parts if len(part)]
    measured = mapped(
        partial(_delay, device, piece, others), map(piece.line.at, chosen), min(core_count(), 8)
    )
    found = [(at + EXCERPT / 2, d) for at, d in zip(chosen, measured, strict=True) if d is not None]
    if len(found) < 2:
        return piece.line
    positions, delays = np.transpose(found)
    slope = piece.line.slope
    shifts = piece.line.shift + slope * positions + delays
    if len(found) >= EXCERPTS_FOR_DRIFT:
        slope = _steadiest_slope(positions, shifts, slope, piece.stop - piece.start)
    return Line(float(np.median(shifts - slope * positions)), slope)


def _steadiest_slope(positions: Floats, shifts: Floats, rough: float, length: int) -> float:
    """Each talker's voice has a delay of its own, which a fitted line would take for drift as the
    talk moves round the table. Under the true drift, the most pairs of excerpts agree."""
    reach = REACH_SECONDS * RATE / length
    slopes = rough + np.linspace(-reach, reach, 601)
    slopes = np.append(0, slopes) if abs(rough) < reach else slopes
    first, second = np.triu_indices(len(positions), 1)
    apart = positions[second] - positions[first]
    errors = shifts[second] - shifts[first] - slopes[:, None] * apart
    agreement = (1 / (1 + (errors / (SWAY_SECONDS * RATE)) ** 2)) @ apart
    agreement[slopes == 0] *= 1.1
    return float(slopes[agreement.argmax()])


def _delay(device: Device, piece: Match, others: Sequence[Device], position: float) -> float | None:
    """How many measurements later the others hold the excerpt, if its peak is clear."""
    running = (
        (other, theirs)
        for other in others
        for theirs in other.pieces
        if theirs.line.at(theirs.start) <= position <= theirs.line.at(theirs.stop) - EXCERPT
    )
    if (first := next(running, None)) is None:
        return None
    cross = first[0].spectra(first[1], position) * device.spectra(piece, position).sum(0).conj()
    hertz = np.arange(cross.shape[1]) * RATE / EXCERPT
    cross *= ((hertz > LOWEST_HZ) & (hertz < HIGHEST_HZ)) / (np.abs(cross) + 1e-20)
    fits = np.abs(fft.irfft(cross))
    near = np.roll(fits, REACH_SAMPLES, axis=1)[:, : 2 * REACH_SAMPLES + 1]
    peaks = near.max(axis=0)
    if peaks.max() <= CLEAR_PEAK * np.sqrt((fits**2).mean(axis=1).max()):
        return None
    return float(peaks.argmax() - REACH_SAMPLES) * RATE / SAMPLE_RATE
