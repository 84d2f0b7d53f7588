"""All of a meeting's cameras side by side in one picture, which cannot drift out of step."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from shotcaller.media.probe import Media
from shotcaller.timeline.angles import panes_of
from shotcaller.timeline.plan import Area, Pane, Plan, Shot

WIDTH = 1440


def tiles_of(plan: Plan) -> list[dict[str, Any]]:
    """Each camera's `name`, whom it `shows`, and its `area` of the picture."""
    cameras, (columns, rows) = plan.cast.cameras if plan.cast else [], _grid(plan)
    tiles = []
    for index, camera in enumerate(cameras):
        row, column = divmod(index, columns)
        across = {"left": column / columns, "right": (column + 1) / columns}
        area = across | {"top": row / rows, "bottom": (row + 1) / rows}
        tiles.append({"name": camera.name, "shows": camera.shows, "area": area})
    return tiles


def running_panes(plan: Plan, footage: Mapping[str, Media]) -> Iterator[tuple[range, Pane]]:
    """Each pane in its tile, with the frames of the recording in which it has a picture."""
    for tile in tiles_of(plan):
        for pane in panes_of(plan, tile["name"]):
            source, duration = plan.source(pane.source), footage[pane.source].duration
            begins, ends = source.span or (0, duration)
            edges = (source.recording_seconds(own) for own in (begins, min(ends, duration)))
            frames = range(*(max(round(seconds * plan.rate), 0) for seconds in edges))
            yield (
                frames,
                pane.model_copy(
                    update={"area": _nested(pane.area or Area(), Area(**tile["area"]))}
                ),
            )


def mosaic(plan: Plan, footage: Mapping[str, Media], start: int, end: int) -> Plan:
    """Of a stretch throughout which at least one camera runs."""
    panes = list(running_panes(plan, footage))
    changes = {edge for frames, _ in panes for edge in (frames.start, frames.stop)}
    shots = []
    for first, last in pairwise(sorted({start, end, *(c for c in changes if start < c < end)})):
        one, *others = (pane for frames, pane in panes if first in frames)
        shots.append(Shot(**dict(one), start=first, end=last, panes=others))
    columns, rows = _grid(plan)
    height = 2 * round(WIDTH / columns * 9 / 16 * rows / 2)
    return plan.model_copy(update={"shots": shots, "size": (WIDTH, height)})


def _nested(inner: Area, tile: Area) -> Area:
    left, right = np.interp([inner.left, inner.right], (0, 1), (tile.left, tile.right))
    top, bottom = np.interp([inner.top, inner.bottom], (0, 1), (tile.top, tile.bottom))
    return Area(left=left, top=top, right=right, bottom=bottom)


def _grid(plan: Plan) -> tuple[int, int]:
    count = len(plan.cast.cameras) if plan.cast else 1
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)
