"""Where each person's face is, in degrees, on the recording's clock.

A flat picture is taken to span `FLAT_FOV` evenly, so one set of rules serves it and a sphere.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Bools, Floats
from shotcaller.geometry import sphere
from shotcaller.media.probe import Media
from shotcaller.multicam.attend.speech.lips import lip_activity
from shotcaller.multicam.observe.heads.observer import observe_heads
from shotcaller.multicam.observe.heads.ring import RADIANS_A_HEIGHT, pitch_radians
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.multicam.setup.spheres import is_sphere
from shotcaller.multicam.steps import STEP_RATE, on_clock
from shotcaller.timeline.cast import MOST_PEOPLE, Spot
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend

FLAT_FOV = 70.0
MOST_SHARED = 0.05
"""Two tracks that are seen together for more of the shorter one are two people."""
WALKING_DEGREES_A_SECOND = 35.0
LEAST_PRESENCE, LEAST_SIZE = 0.1, 0.25
"""Against the face that is seen most, and the middle size. A lesser one is passing by."""
LONGEST_STILL_SECONDS = 60
LEAST_SWAY = 0.04
"""In faces. A picture seems to move by a quarter of this, and a listener by several times more."""
STIRRING = 1.2
"""Of the lips' activity. A single word reaches it, and the grain on a picture does not."""


@dataclass(frozen=True)
class Presence:
    """One person's head at each step, and NaN where it is not seen."""

    rows: Floats
    """Its yaw, pitch and size in the picture, and then its own yaw, pitch and lip movement."""
    spot: Spot
    """Where it usually is."""

    @property
    def seen(self) -> Bools:
        return np.asarray(~np.isnan(self.rows[:, 0]))

    @property
    def angles_degrees(self) -> Floats:
        return self.rows[:, 3:5]

    @property
    def mouth(self) -> Floats:
        return self.rows[:, 5]

    @property
    def is_a_picture(self) -> bool:
        """Such as a poster: seen for long, and neither the head nor the lips ever move."""
        if self.seen.sum() < LONGEST_STILL_SECONDS * STEP_RATE:
            return False
        places = self.rows[self.seen, :2] - [self.spot.yaw, self.spot.pitch]
        sway = np.percentile(np.hypot(*sphere.wrap(places).T), 99) / self.spot.height
        return bool(sway < LEAST_SWAY and not (lip_activity(self.mouth[:, None]) > STIRRING).any())


def people_in(
    pieces: Sequence[Source],
    footage: Mapping[str, Media],
    steps: int,
    backend: Backend,
    screens: Sequence[Spot] = (),
) -> list[Presence]:
    """Those of one camera, from left to right. A face on one of the `screens` is nobody."""
    tracks = []
    for piece in pieces:
        media = footage[piece.id]
        for rows in _in_degrees(observe_heads(media, backend, piece), piece, media).swapaxes(0, 1):
            on_clock(rows, RATE_HZ, piece, clocked := np.full((steps, 6), np.nan, np.float32))
            if not np.isnan(clocked[:, 0]).all():
                tracks.append(_presence(clocked))
    people = _joined([t for t in tracks if not any(_shown_on(s, t) for s in screens)])
    if not people:
        return []
    longest = max(person.seen.sum() for person in people)
    people = [person for person in people if person.seen.sum() >= LEAST_PRESENCE * longest]
    middle = np.median([person.spot.height for person in people])
    people = [person for person in people if person.spot.height >= LEAST_SIZE * middle]
    return sorted(people[:MOST_PEOPLE], key=lambda person: person.spot.yaw)


def nearest(people: Sequence[Presence], spot: Spot) -> Presence | None:
    """Whoever usually sits within two faces of a spot."""
    found = min(people, key=lambda person: _apart(person.spot, spot), default=None)
    return found if found and _apart(found.spot, spot) < 2 * spot.height else None


def _in_degrees(tracks: HeadTracks, source: Source, media: Media) -> Floats:
    left, top, right, bottom = np.moveaxis(tracks.box, -1, 0)
    x, y, height = (left + right) / 2, (top + bottom) / 2, bottom - top
    if is_sphere(source):
        pitch = pitch_radians(y)
        size = height * RADIANS_A_HEIGHT * np.cos(pitch)
        place = [sphere.wrap(360 * (x - 0.5)), np.degrees(pitch), np.degrees(size)]
    else:
        tall = FLAT_FOV / media.picture.aspect
        place = [FLAT_FOV * (x - 0.5), tall * (0.5 - y), tall * height]
    return np.stack([*place, tracks.yaw_degrees, tracks.pitch_degrees, tracks.mouth], -1)


def _presence(rows: Floats) -> Presence:
    yaws, pitches, sizes = rows[~np.isnan(rows[:, 0]), :3].T.astype(float)
    # The commonest place, where a median might fall between the seat and the board.
    places, counts = np.unique(np.round(yaws / 5), return_counts=True)
    rough = 5 * places[counts.argmax()]
    offsets = sphere.wrap(yaws - rough)
    near = np.abs(offsets) < max(np.median(sizes), 5)
    yaw = float(sphere.wrap(rough + np.median(offsets[near])))
    pitch, size = (round(float(np.median(values[near])), 2) for values in (pitches, sizes))
    size = min(max(size, 0.1), 120)
    return Presence(rows, Spot(yaw=round(yaw, 2), pitch=pitch, width=size, height=size))


def _joined(tracks: list[Presence]) -> list[Presence]:
    """A face that appears while someone is missing is theirs, if they could have walked there."""
    people: list[Presence] = []
    for track in sorted(tracks, key=lambda track: -track.seen.sum()):
        walks = [_walk_degrees(known, track) for known in people]
        if min(walks, default=np.inf) == np.inf:
            people.append(track)
            continue
        known = people[index := int(np.argmin(walks))]
        people[index] = Presence(np.where(known.seen[:, None], known.rows, track.rows), known.spot)
    return people


def _walk_degrees(known: Presence, track: Presence) -> float:
    """The longest way from where one is lost to where the other is found; infinite if they cannot
    be the same person."""
    if known.seen[track.seen].mean() > MOST_SHARED:
        return np.inf
    moments = np.flatnonzero(known.seen | track.seen)
    yaws = np.where(known.seen, known.rows[:, 0], track.rows[:, 0])[moments]
    changes = np.diff(known.seen[moments])
    walks, seconds = (
        np.abs(sphere.wrap(np.diff(yaws)))[changes],
        np.diff(moments)[changes] / STEP_RATE,
    )
    possible = walks <= 2 * known.spot.height + WALKING_DEGREES_A_SECOND * seconds
    return float(walks.max(initial=0)) if possible.all() else np.inf


def _shown_on(screen: Spot, track: Presence) -> bool:
    """Someone who stands before a screen has a larger face than any on it, or soon moves on."""
    yaws, pitches = track.rows[track.seen, :2].T
    inside = np.abs(sphere.wrap(yaws - screen.yaw)) < screen.width / 2
    inside &= np.abs(pitches - screen.pitch) < screen.height / 2
    return bool(inside.all()) and track.spot.height < screen.height / 5


def _apart(one: Spot, other: Spot) -> float:
    return float(np.hypot(sphere.wrap(one.yaw - other.yaw), one.pitch - other.pitch))
