"""Changes to a list of shots that every director makes in the same way."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from shotcaller.errors import InputError
from shotcaller.timeline.pins import Pin, Remove
from shotcaller.timeline.plan import Shot


def without_removed(shots: Sequence[Shot], pins: Iterable[Pin]) -> list[Shot]:
    """The shots, less the ranges that pins remove."""
    starts, ends = zip(*_spared(pins), strict=True)
    kept = [
        _trimmed(shot, max(shot.start, starts[index]), min(shot.end, ends[index]))
        for shot in shots
        for index in range(bisect_right(ends, shot.start), bisect_left(starts, shot.end))
    ]
    if not kept:
        raise InputError("the pins remove the whole recording")
    return kept


def _spared(pins: Iterable[Pin]) -> Iterator[tuple[int, float]]:
    done = 0
    for start, end in sorted((pin.start, pin.end) for pin in pins if isinstance(pin, Remove)):
        if done < start:
            yield done, start
        done = max(done, end)
    yield done, math.inf


def _trimmed(shot: Shot, start: int, end: int) -> Shot:
    if (start, end) == (shot.start, shot.end):
        return shot
    panes = [pane.during(start, end) for pane in shot.panes]
    return shot.during(start, end).model_copy(update={"start": start, "end": end, "panes": panes})
