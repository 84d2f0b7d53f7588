"""Changes to a list of shots that every director makes in the same way."""

from collections.abc import Iterable, Sequence

from shotcaller.errors import InputError
from shotcaller.timeline.pins import Pin, Remove
from shotcaller.timeline.plan import Shot


def without_removed(shots: Sequence[Shot], pins: Iterable[Pin]) -> list[Shot]:
    """The shots, less the ranges that pins remove."""
    kept = list(shots)
    for pin in pins:
        if isinstance(pin, Remove):
            kept = [
                shot if (start, end) == (shot.start, shot.end) else _trimmed(shot, start, end)
                for shot in kept
                for start, end in (
                    (shot.start, min(shot.end, pin.start)),
                    (max(shot.start, pin.end), shot.end),
                )
                if start < end
            ]
    if not kept:
        raise InputError("the pins remove the whole recording")
    return kept


def _trimmed(shot: Shot, start: int, end: int) -> Shot:
    # The nearest keyframe on each side stays, since the frames inside lie on the way to it.
    first = max(sum(key.frame <= start for key in shot.view) - 1, 0)
    last = sum(key.frame < end - 1 for key in shot.view) + 1
    return shot.model_copy(update={"start": start, "end": end, "view": shot.view[first:last]})
