"""Sharpening a match on the waveform itself.

Echo and noise make onsets seem up to 10 ms late. Whitened cross-correlation (GCC-PHAT) of a few
excerpts finds the sound that came straight from the talker instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import fft

from shotcaller.arrays import Bytes, Floats
from shotcaller.media.probe import Media
from shotcaller.media.sound import channel_count
from shotcaller.multicam.observe.listening import RATE, SAMPLE_RATE, excerpt
from shotcaller.multicam.sync.matching import Match, significant
from shotcaller.multicam.sync.onsets import Line, along, onsets
from shotcaller.overlap import mapped
from shotcaller_inference.settings import core_count

EXCERPT = RATE
MOST_EXCERPTS = 20
REACH_SECONDS = 0.03
REACH_SAMPLES = round(REACH_SECONDS * SAMPLE_RATE)
SWAY_SECONDS = 0.0004
"""How much a seated talker's delay varies: the time that sound takes over 14 cm."""
LOWEST_HZ, HIGHEST_HZ = 150, 3300
CLEAR_PEAK = 7.0
"""In standard deviations of the correlation. Unrelated sound reaches about 4."""
CERTAIN_PEAK = 15.0
"""The like where any delay may be the one. Unrelated voices reach about 9."""
AGREEING_ONSETS = 2.5
"""Whitening makes much of a steady tone or a file's edge, in which nothing begins."""
LONGEST_COMPARED_WHOLE = 120 * RATE
EXCERPTS_FOR_DRIFT = 12
FEW_TURNS = 40 * RATE
"""In a shorter piece, a change of talker, who sits further off, would be taken for drift."""
MOST_IGNORED_DRIFT_SECONDS = 0.01
NEAREST_TRACKS = 2
"""The talker's own is the loudest. Reading all for each camera would grow with their product."""


@dataclass(frozen=True)
class Device:
    """The tracks of a recorder or the file of a camera, and where its pieces lie."""

    tracks: Sequence[Media]
    bands: Bytes
    """Of all the tracks together."""
    loudness: Sequence[Bytes]
    """Of each track, with their gains made alike."""
    pieces: Sequence[Match]

    def spectra(self, piece: Match, position: float, length: int = EXCERPT) -> Floats:
        """By channels, of the excerpt that starts at a position of the recording."""
        start = (position - piece.line.shift) / (1 + piece.line.slope) / RATE
        count, speed = length * SAMPLE_RATE // RATE, 1 / (1 + piece.line.slope)
        during = slice(max(round(start * RATE), 0), max(round(start * RATE) + length, 0))
        levels = [-int(loudness[during].sum()) for loudness in self.loudness]
        channels = []
        for media in (self.tracks[index] for index in np.argsort(levels)[:NEAREST_TRACKS]):
            wanted = () if media.video else range(channel_count(media))
            channels += list(excerpt(media, wanted, start, count, speed=speed))
        return np.asarray(fft.rfft(np.array(channels) * np.hanning(len(channels[0])) ** 0.25))


def sharpened(device: Device, others: Sequence[Device]) -> Device:
    """The device measured against the first of `others` that was running at each moment."""
    loudness = device.bands.max(axis=1)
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
    slope, length = piece.line.slope, piece.stop - piece.start
    shifts = piece.line.shift + slope * positions + delays
    if len(found) >= EXCERPTS_FOR_DRIFT:
        slope = _steadiest_slope(positions, shifts, slope, length)
    if length < FEW_TURNS and abs(slope) * length < MOST_IGNORED_DRIFT_SECONDS * RATE:
        slope = 0.0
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
    fits = _fits(first[0].spectra(first[1], position), device.spectra(piece, position))
    peaks = np.roll(fits, REACH_SAMPLES)[: 2 * REACH_SAMPLES + 1]
    if peaks.max() <= CLEAR_PEAK:
        return None
    return float(peaks.argmax() - REACH_SAMPLES) * RATE / SAMPLE_RATE


def found_whole(device: Device, others: Sequence[Device]) -> Device | None:
    """Where a clip lies among short ones. Their onsets are too few to find it, but must agree."""
    piece = Match(Line(0), 0, len(device.bands))
    for other, theirs in [(each, part) for each in others for part in each.pieces]:
        if (both := piece.stop + theirs.stop) <= LONGEST_COMPARED_WHOLE:
            own = device.spectra(piece, 0, both)
            fits = _fits(other.spectra(theirs, theirs.line.shift, both), own)
            lag = float(fits.argmax()) * RATE / SAMPLE_RATE
            lag -= both * (lag >= theirs.stop)
            meeting = onsets(device.bands) * along(onsets(other.bands), Line(lag), 0, piece.stop)
            if fits.max() > CERTAIN_PEAK and significant(meeting.sum(axis=1), AGREEING_ONSETS):
                return replace(device, pieces=[replace(piece, line=Line(theirs.line.shift + lag))])
    return None


def _fits(theirs: Floats, own: Floats) -> Floats:
    """At each delay, the correlation with the best of their channels, in standard deviations."""
    cross = theirs * own.sum(axis=0).conj()
    hertz = np.linspace(0, SAMPLE_RATE / 2, cross.shape[1])
    cross *= ((hertz > LOWEST_HZ) & (hertz < HIGHEST_HZ)) / (np.abs(cross) + 1e-20)
    fits = np.abs(fft.irfft(cross))
    return np.asarray(fits.max(axis=0) / (np.sqrt((fits**2).mean(axis=1).max()) + 1e-20))
