"""Which recording holds each frame that went out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from shotcaller.errors import InputError
from shotcaller.multicam.steps import extent
from shotcaller.timeline.plan import Shot, Source
from shotcaller.timeline.rates import frame_at


def recorded_parts(
    frames: range, pieces: Sequence[Source], rate: Fraction
) -> Iterator[tuple[str, range]]:
    """Source ids with their share of `frames`. An outage is in none of them."""
    done = frames.start
    for piece in pieces:
        start, end = (frame_at(seconds, rate) for seconds in extent(piece))
        if part := range(max(start, done), min(end, frames.stop)):
            yield piece.id, part
            done = part.stop


def check_shots(shots: Sequence[Shot]) -> None:
    if not shots:
        raise InputError("the show ended before any picture was recorded, so there is no plan")
