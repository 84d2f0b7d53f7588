"""Recognising the tracks of one recorder, which share a clock and so are placed as one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from shotcaller.arrays import Bytes
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.listening import RATE
from shotcaller.multicam.sync.matching import match
from shotcaller.multicam.sync.onsets import onsets

CROSSING_SECONDS = 0.025
"""Tracks of one length that match this closely differ only by the time that sound takes to cross
the table, which must not be mistaken for an offset."""
END = 120 * RATE
COMMON_PEAK = 220


def recorders(
    microphones: Sequence[Path], files: Mapping[Path, Media], bands: Mapping[Path, Bytes]
) -> list[list[Path]]:
    groups: list[list[Path]] = []
    for path in microphones:
        alike = (g for g in groups if abs(files[g[0]].duration - files[path].duration) < 1e-3)
        own = next((g for g in alike if _in_step(bands[path], merged(g, bands))), None)
        if own is None:
            groups.append([path])
        else:
            own.append(path)
    return groups


def merged(tracks: Sequence[Path], bands: Mapping[Path, Bytes]) -> Bytes:
    """Each voice as its nearest microphone hears it, which is first and with the least echo."""
    if len(tracks) == 1:
        return bands[tracks[0]]
    loudest = np.zeros(bands[tracks[0]].shape, np.uint8)
    for track in (levelled(bands[path], bands[path].max(axis=1)) for path in tracks):
        np.maximum(loudest[: len(track)], track[: len(loudest)], out=loudest[: len(track)])
    return loudest


def levelled(levels: Bytes, loudness: Bytes) -> Bytes:
    """With the gain that brings the peaks of `loudness` to those of every other track."""
    lift = COMMON_PEAK - round(np.percentile(loudness, 99.5))
    table = np.clip(np.arange(256) + lift, 0, 255).astype(np.uint8)
    table[0] = 0
    return table[levels]


def _in_step(one: Bytes, other: Bytes) -> bool:
    """Of long tracks only the ends are compared, since any drift or dropout shows there."""
    if len(one) > 4 * END:
        ends = slice(END), slice(-END, None)
        # Tracks that share no sound at an end are judged whole.
        if all(_in_step(one[end], other[end]) for end in ends):
            return True
    found = match(onsets(one), onsets(other))
    return len(found) == 1 and all(
        abs(found[0].line.at(position) - position) < CROSSING_SECONDS * RATE
        for position in (0, len(one))
    )
