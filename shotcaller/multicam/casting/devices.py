"""Gathering the files of a device that stopped and started again."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media
from shotcaller.multicam.observe.thumbnails import thumbnail
from shotcaller.multicam.steps import extent
from shotcaller.timeline.plan import Source

OVERLAP_TOLERANCE_SECONDS = 0.5
SAME_VIEW_DIFFERENCE = 10.0
"""In levels of 255, averaged over a thumbnail."""


def devices(
    sources: Sequence[Source], likeness: Callable[[Source, Source], float] = lambda *_: 1.0
) -> list[list[Source]]:
    """Each file joins the most alike device that is idle by then. A likeness of 0 never joins."""
    files = [list(pieces) for _, pieces in groupby(sources, key=lambda source: source.path)]
    found: list[list[Source]] = []
    for pieces in sorted(files, key=lambda pieces: extent(pieces[0])[0]):
        start = extent(pieces[0])[0] + OVERLAP_TOLERANCE_SECONDS
        idle = [(likeness(d[-1], pieces[0]), d) for d in found if extent(d[-1])[1] <= start]
        score, device = max(idle, key=lambda pair: pair[0], default=(0.0, []))
        if score > 0:
            device += pieces
        else:
            found.append(pieces)
    return sorted(found, key=lambda device: min(map(sources.index, device)))


def sound_likeness(one: Media, other: Media) -> float:
    if one.sounds != other.sounds:
        return 0.0
    return SequenceMatcher(None, str(one.path), str(other.path)).ratio()


def picture_likeness(earlier: Media, later: Media) -> float:
    """Whether the later file opens on the view with which the earlier one closes."""
    formats = {(m.picture.width, m.picture.height, m.picture.rate) for m in (earlier, later)}
    if len(formats) > 1:
        return 0.0
    difference = np.abs(_thumbnail(earlier, earlier.duration) - _thumbnail(later, 0)).mean()
    return max(1 - float(difference) / SAME_VIEW_DIFFERENCE, 0.0)


def _thumbnail(media: Media, seconds: float) -> Floats:
    with FrameReader(media) as reader:
        return thumbnail(reader.near(seconds), (16, 9))
