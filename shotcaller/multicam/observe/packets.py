"""What a video's packets tell without decoding: where frames are missing, and when it moves."""

import math
from array import array
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.media.containers import opened
from shotcaller.media.probe import Media

VERSION = 1
MOVEMENT_RATE = 5
SHORTEST_GAP_SECONDS = 0.15
SHORTEST_GAP_FRAMES = 3.5
MOST_GAPS = 40
"""A file with more is taken to have a variable rate, where a frame is meant to stay up."""


@dataclass(frozen=True)
class Packets:
    gaps: Floats
    """Rows of the file's seconds from which and to which there is no picture."""
    movement: Floats
    """The logarithm of the size of the predicted frames, at `MOVEMENT_RATE`."""


def scan_packets(media: Media) -> Packets:
    return cached(Packets, (fingerprint(media.path), VERSION), lambda: _scan(media))


def _scan(media: Media) -> Packets:
    stamps, sizes = array("q"), array("q")
    with opened(media.path) as container:
        stream = container.streams[media.picture.stream]
        time_base = float(stream.time_base or 1)
        for packet in container.demux(stream):
            if (stamp := packet.pts if packet.pts is not None else packet.dts) is not None:
                stamps.append(stamp)
                sizes.append(0 if packet.is_keyframe else packet.size)
    seconds = np.array(stamps) * time_base - media.start_seconds
    count = math.ceil(media.duration * MOVEMENT_RATE)
    moments = np.clip(seconds * MOVEMENT_RATE, 0, count - 1).astype(int)
    frames = np.bincount(moments, np.array(sizes) > 0, count)
    movement = np.log1p(np.bincount(moments, sizes, count) / np.maximum(frames, 1))
    return Packets(_gaps(np.sort(seconds[seconds >= 0]), float(1 / media.picture.rate)), movement)


def _gaps(seconds: Floats, frame_seconds: float) -> Floats:
    steps = np.diff(seconds)
    long = steps > max(SHORTEST_GAP_SECONDS, SHORTEST_GAP_FRAMES * frame_seconds)
    before = np.flatnonzero(long)
    if len(before) > MOST_GAPS or (long[1:] & long[:-1]).sum() > 2:
        return np.zeros((0, 2))
    return np.stack([seconds[before] + frame_seconds, seconds[before + 1]], axis=1)
