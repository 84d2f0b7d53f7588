"""From what went out to the plan's shots, which refer to the recordings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shotcaller.errors import InputError
from shotcaller.multicam.steps import covered_frames
from shotcaller.streaming.inputs.input import Input
from shotcaller.timeline.plan import Shot, Source


@dataclass(frozen=True)
class Take:
    """A camera on air, from the frame `start` until the next take."""

    start: int
    camera: Input
    reason: str
    confidence: float


def shots_of(
    takes: Sequence[Take], pieces: Mapping[Input, list[Source]], frame_count: int, rate: Fraction
) -> list[Shot]:
    """A take is a shot in each recording that holds some of it. An outage is in none."""
    shots = []
    for take, end in zip(takes, [*(take.start for take in takes[1:]), frame_count], strict=False):
        done = take.start
        for piece in pieces[take.camera]:
            frames = covered_frames(piece, rate)
            if part := range(max(frames.start, done), min(frames.stop, end)):
                shots.append(
                    Shot(
                        source=piece.id,
                        start=part.start,
                        end=part.stop,
                        reason=take.reason,
                        confidence=take.confidence,
                    )
                )
                done = part.stop
    if not shots:
        raise InputError("the show ended before any picture was recorded, so there is no plan")
    return shots
