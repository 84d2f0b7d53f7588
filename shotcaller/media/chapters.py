"""Putting the chapters of a recording in order."""

import re
from itertools import pairwise

import cv2
import numpy as np

from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.probe import Media

CAMERA_NAMES = [
    # GoPro puts the chapter first, and older models call the first one GOPR.
    re.compile(r"G(?:OPR|[SHXLP](?P<chapter>\d\d))(?P<recording>\d{4})", re.IGNORECASE),
    # Insta360: the date and time, the lens, and a count of files.
    re.compile(r"(?:PRO_)?VID_(?P<recording>\d{8}_\d{6})_\d\d_(?P<chapter>\d{3})", re.IGNORECASE),
]
# The mean difference in grey levels up to which one frame can follow another in a recording.
CONTINUOUS_DIFFERENCE = 14.0
# Names win unless the pictures join this much better in another order.
NAME_PREFERENCE = 1.3


def in_order(clips: list[Media]) -> list[Media]:
    """Clips that continue each other come in their true order; any others stay as given."""
    if len(clips) < 2:
        return clips
    for pattern in CAMERA_NAMES:
        names = {clip.path: pattern.match(clip.path.name) for clip in clips}
        keys = {path: (m["recording"], m["chapter"] or "") for path, m in names.items() if m}
        if len(keys) == len(clips):
            return sorted(clips, key=lambda clip: keys[clip.path])
    firsts, lasts = zip(*map(_ends, clips), strict=True)
    joins = np.array([[cv2.absdiff(last, first).mean() for first in firsts] for last in lasts])
    by_name = sorted(range(len(clips)), key=lambda index: _natural(clips[index].path.name))
    costs = {}
    for order in (by_name, *(_chain(joins.tolist(), start) for start in range(len(clips)))):
        steps = [joins[pair] for pair in pairwise(order)]
        if max(steps) < CONTINUOUS_DIFFERENCE:
            costs[tuple(order)] = sum(steps) / (NAME_PREFERENCE if order == by_name else 1)
    return [clips[index] for index in min(costs, key=costs.__getitem__)] if costs else clips


def _ends(clip: Media) -> list[cv2.typing.MatLike]:
    with FrameReader(clip) as reader:
        frames = [reader.at(0), reader.at(clip.duration)]
    small = (cv2.resize(planes(f)[0], (128, 64), interpolation=cv2.INTER_AREA) for f in frames)
    return [cv2.convertScaleAbs(image, alpha=0.25 if clip.picture.deep else 1) for image in small]


def _chain(joins: list[list[float]], start: int) -> list[int]:
    order, left = [start], set(range(len(joins))) - {start}
    while left:
        order.append(min(left, key=joins[order[-1]].__getitem__))
        left.remove(order[-1])
    return order


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower())
