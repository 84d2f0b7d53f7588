"""A render in pieces, each named by what it shows, so that any equal piece can stand in for it.

Pieces lie on the recording's clock and not the programme's, and where one begins depends only on
the shots close by. A correction, even one that removes a range, leaves distant pieces as they were.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import av
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import digest, stamp
from shotcaller.timeline.keyframes import crop_path, programme_path, view_path
from shotcaller.timeline.plan import Mix, Pane, Plan, Shot

PIECE_FRAMES = 250
"""The encoder's own longest run between keyframes, so that pieces cost next to no bits."""
RENDERER_VERSION = 3
"""Raise this when the same plan comes to give another picture or sound."""
KEY_LENGTH = 20


@dataclass(frozen=True)
class Piece:
    key: str
    frames: range
    """Of the recording. Some of them may be left out of the programme."""
    count: int


def picture_pieces(plan: Plan, settings: object) -> list[Piece]:
    """`settings` is whatever else changes the encoded picture."""
    starts, sources = _starts(plan), _identities(plan)
    shown: list[list[tuple[range, object]]] = [[] for _ in starts]
    for shot in plan.shots:
        paths = [(pane, _path(pane, shot)) for pane in shot.all_panes]
        first, last = (bisect_right(starts, frame) for frame in (shot.start, shot.end - 1))
        edges = [shot.start, *starts[first:last], shot.end]
        for index, (start, end) in enumerate(pairwise(edges), first - 1):
            rows = slice(start - shot.start, end - shot.start)
            panes = [(sources[p.source], p.area, _exact(path[rows])) for p, path in paths]
            shown[index].append((range(start, end), panes))
    return [
        Piece(
            key=_key(plan.rate, plan.size, settings, parts),
            frames=range(parts[0][0].start, parts[-1][0].stop),
            count=sum(len(frames) for frames, _ in parts),
        )
        for parts in shown
    ]


def sound_key(plan: Plan, mix: Mix) -> str:
    """The sound is one piece, since joins in encoded sound can be heard."""
    sources = _identities(plan)
    turning = any(track.ambisonic for track in mix.tracks)
    views = _exact(np.nan_to_num(programme_path(plan))) if turning else None
    return _key(plan.rate, plan.ranges, mix, [sources[t.source] for t in mix.tracks], views)


def _starts(plan: Plan) -> list[int]:
    """Where a keyframe is due anyway: at the first cut in each stretch, and inside a long shot."""
    cuts = {shot.start // PIECE_FRAMES: shot.start for shot in reversed(plan.shots)}
    starts, margin = set(cuts.values()), PIECE_FRAMES // 4
    for shot in plan.shots:
        if shot.end - shot.start > PIECE_FRAMES:
            first = math.ceil((shot.start + margin) / PIECE_FRAMES) * PIECE_FRAMES
            starts.update(range(first, shot.end - margin, PIECE_FRAMES))
    return sorted(starts)


def _identities(plan: Plan) -> Mapping[str, object]:
    return {
        s.id: (stamp(s.path), s.offset, s.speed, s.span, s.projection, s.lenses)
        for s in plan.sources
    }


def _path(pane: Pane, shot: Shot) -> Floats:
    if pane.view:
        return view_path(pane.view, shot.start, shot.end)
    return crop_path(pane.crop, shot.start, shot.end) if pane.crop else np.empty((0, 0))


def _exact(path: Floats) -> bytes:
    """In millionths, since the last bits of an unwrapped angle depend on the turns before it."""
    return np.round(path * 1e6).astype("<i4").tobytes()


def _key(*parts: object) -> str:
    return digest(RENDERER_VERSION, av.__version__, av.library_versions, *parts)[:KEY_LENGTH]
