"""Gathering each person's heads, piece by piece, into the tracks of a whole file."""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from shotcaller.multicam.observe.heads.follow import SAME_SEAT_WINDOWS
from shotcaller.multicam.observe.heads.head import Head
from shotcaller.multicam.observe.heads.orientation import point_visibility
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.timeline.cast import MOST_PEOPLE

ROW_LENGTH = 18
UNBROKEN_MOMENTS = 2 * RATE_HZ


@dataclass(eq=False)
class Sightings:
    """One person's, packed, since hours of them are held at once."""

    first: Head
    last: Head
    moments: list[int] = field(default_factory=list)
    rows: "array[float]" = field(default_factory=lambda: array("f"))

    def add(self, moment: int, head: Head) -> None:
        mouth = math.nan
        before = self.last.lips if self.moments[-1:] == [moment - 1] else None
        if head.lips is not None and before is not None:
            mouth = 100 * float(np.abs(head.lips - before).mean())
        scalars = head.confidence, head.yaw_degrees, head.pitch_degrees, mouth
        self.rows.extend([*head.box, *head.points.ravel(), *scalars])
        self.moments.append(moment)
        self.last = head

    def extend(self, later: "Sightings") -> None:
        self.rows += later.rows
        self.moments += later.moments
        self.last = later.last


def gathered(seen: Iterable[tuple[int, Sequence[Head | None]]]) -> list[Sightings]:
    """From each moment's heads, as a `HeadFollower` numbers them."""
    people: dict[int, Sightings] = {}
    for moment, heads in seen:
        for number, head in enumerate(heads):
            if head:
                people.setdefault(number, Sightings(head, head)).add(moment, head)
    return list(people.values())


def joined(pieces: Iterable[list[Sightings]], girth: float = math.inf) -> list[Sightings]:
    """People keep their number by their seat, as within a piece. `girth` is a ring's width."""
    people: list[Sightings] = []

    def windows_apart(known: Sightings, later: Sightings) -> float:
        apart = later.first.window.centre - known.last.window.centre
        return math.hypot(math.remainder(apart.real, girth), apart.imag) / later.first.window.side

    def doubt(pair: tuple[Sightings, Sightings]) -> tuple[bool, bool, float]:
        """Someone who is in sight across the join has the first claim to a seat."""
        gap, apart = pair[1].moments[0] - pair[0].moments[-1], windows_apart(*pair)
        return apart >= SAME_SEAT_WINDOWS, gap > UNBROKEN_MOMENTS, apart

    for piece in pieces:
        free, newcomers = set(people), list(piece)
        for known, later in sorted(((k, each) for k in people for each in piece), key=doubt):
            is_full = len(people) + len(newcomers) > MOST_PEOPLE
            is_near = windows_apart(known, later) < SAME_SEAT_WINDOWS
            if known in free and later in newcomers and (is_near or is_full):
                known.extend(later)
                free.remove(known)
                newcomers.remove(later)
        people += newcomers
    return people


def tracks_of(
    people: list[Sightings], count: int, aspect: float, least_presence: float
) -> HeadTracks:
    """`least_presence` is against the person who is seen most."""
    most = max((len(one.moments) for one in people), default=0)
    kept = [one for one in people if len(one.moments) >= max(least_presence * most, min(3, count))]
    kept.sort(key=lambda one: np.median(one.rows[::ROW_LENGTH]))
    rows = np.full((count, len(kept), ROW_LENGTH), np.nan, np.float32)
    for person, one in enumerate(kept):
        rows[one.moments, person] = np.reshape(one.rows, (-1, ROW_LENGTH))
    rows[..., :14:2] /= aspect
    confidence, yaw, pitch, mouth = np.moveaxis(rows[..., 14:], -1, 0)
    places = rows[..., 4:14].reshape(count, len(kept), 5, 2)
    in_picture = ((places >= 0) & (places <= 1)).all(-1)
    in_view = confidence[..., None] * point_visibility(yaw) * in_picture
    points = np.concatenate([places, in_view[..., None]], axis=-1)
    return HeadTracks(rows[..., :4], points, yaw, pitch, mouth)
