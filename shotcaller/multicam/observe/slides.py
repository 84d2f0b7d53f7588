"""When a screen feed shows a new slide. Only its keyframes are decoded, until two differ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import av
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.thumbnails import thumbnail

VERSION = 1
SIZE = 64, 36
GLANCE_SECONDS, LOOK_SECONDS = 5.0, 0.25
LEAST_CHANGE = 12
"""In levels of 255, which is more than an encoder alters a still picture."""
LEAST_SHARE = 0.01
"""Of the picture: more than a pointer covers, and less than a line of text."""
STILL_SECONDS = 2.0
"""Before a change. A film on the screen, or a scrolling page, is one new slide."""


@dataclass(frozen=True)
class SlideChanges:
    seconds: Floats
    """On the file's own clock."""


def changes_in(media: Media) -> SlideChanges:
    return cached(SlideChanges, (fingerprint(media.path), VERSION), lambda: _changes(media))


def _changes(media: Media) -> SlideChanges:
    moving = np.array(list(_moving(media)), float)
    return SlideChanges(moving[np.diff(moving, prepend=-np.inf) > STILL_SECONDS])


def _moving(media: Media) -> Iterator[float]:
    """The seconds at which the picture differs from that of a moment before."""

    def timed(frame: av.VideoFrame) -> tuple[float, Floats]:
        return (frame.time or 0) - media.start_seconds, thumbnail(frame, SIZE)

    with FrameReader(media) as keyframes, FrameReader(media, rough=True) as frames:
        glances = map(keyframes.near, np.arange(0, media.duration, GLANCE_SECONDS).tolist())
        last = map(keyframes.at, [media.duration])
        for (start, before), (end, after) in pairwise(map(timed, chain(glances, last))):
            if _differ(before, after):
                looks = range(int(start / LOOK_SECONDS), math.ceil(end / LOOK_SECONDS) + 1)
                small = (thumbnail(frames.at(look * LOOK_SECONDS), SIZE) for look in looks)
                for look, pair in zip(looks[1:], pairwise(small), strict=True):
                    if _differ(*pair):
                        yield look * LOOK_SECONDS


def _differ(one: Floats, other: Floats) -> bool:
    return bool((np.abs(one - other) > LEAST_CHANGE).any(axis=0).mean() > LEAST_SHARE)
