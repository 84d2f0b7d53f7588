"""Keeping each object's identity as motion and the detector report on it."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.motion import Motion, MotionMeter
from shotcaller.piloting.observe.objects import (
    TRACKED_OBJECTS,
    Kind,
    Sighting,
    colour_distance,
    shared_area,
    size_mismatch,
)
from shotcaller.piloting.observe.snapshot import Pyramid
from shotcaller.piloting.observe.ticks import Tick
from shotcaller.piloting.observe.track import Track

DEAREST_MATCH = 2.6
FASTEST_DEGREES_PER_SECOND = 150


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._numbers = count()
        self._meter = MotionMeter()
        self._before: Pyramid | None = None

    def advance(self, tick: Tick) -> None:
        """Carry every object along with its own pixels."""
        self.tracks = [] if tick.starts_scene else [t for t in self.tracks if not t.forgotten]
        for track in self.tracks:
            motion = Motion()
            if self._before and track.visible:
                view = sphere.facing(track.direction)
                motion = self._meter.measure(self._before, tick, view, track.size, track.velocity)
            elif track.kind == Kind.MOVER:
                motion = Motion(velocity=track.velocity)
            track.advance(tick, motion)
        self._before = tick.snapshot.pyramid

    def take_movers(self, blobs: list[Sighting], seconds: float) -> None:
        named = [track for track in self.tracks if track.kind != Kind.MOVER and track.visible]
        if named and blobs:
            common = shared_area(*_boxes(named, grown=1.3), *_boxes(blobs))
            covers = common > 0.25 * _boxes(blobs)[1].prod(axis=1)
            for index, blob in enumerate(blobs):
                owners = [
                    track for track, owns in zip(named, covers[:, index], strict=True) if owns
                ]
                if len(owners) == 1 and 0.6 < blob.size[1] / owners[0].size[1] < 1.5:
                    owners[0].moved_to(blob, seconds, trust=0.3)
            blobs = [
                blob for blob, owned in zip(blobs, covers.any(axis=0), strict=True) if not owned
            ]
        movers = [track for track in self.tracks if track.kind == Kind.MOVER]
        unmatched = list(blobs)
        if movers and blobs:
            (here, sizes), (there, blob_sizes) = _boxes(movers), _boxes(blobs)
            unsure = np.array([FASTEST_DEGREES_PER_SECOND * (t.sightings == 1) for t in movers])
            extents = np.add.outer(sizes.max(axis=1), blob_sizes.max(axis=1)) / 2
            reach = 0.4 * extents + 1.5 + 0.5 * seconds * unsure[:, None]
            costs = sphere.separation(here[:, None], there[None]) / reach
            for track, index in _pairs(movers, costs + 0.5 * size_mismatch(sizes, blob_sizes)):
                track.moved_to(blobs[index], seconds, trust=1.0 if track.sightings < 3 else 0.4)
                unmatched = [blob for blob in unmatched if blob is not blobs[index]]
        self.tracks += [Track(next(self._numbers), b.direction, b.size) for b in unmatched]

    def take_detections(self, found: list[Sighting]) -> None:
        """Named objects choose first, so that an identity outlives a stand-in made from motion."""
        for named in (True, False):
            tracks = [track for track in self.tracks if (track.kind != Kind.MOVER) == named]
            if tracks and found:
                costs = _identity_costs(tracks, found) if named else _naming_costs(tracks, found)
                taken = set()
                for track, index in _pairs(tracks, costs):
                    track.detected_as(found[index])
                    taken.add(index)
                found = [sighting for index, sighting in enumerate(found) if index not in taken]
        for sighting in found:
            self.tracks.append(Track(next(self._numbers), sighting.direction, sighting.size))
            self.tracks[-1].detected_as(sighting)

    def tidy(self) -> None:
        """Drop stand-ins that repeat another object, then the least worthwhile of too many."""
        if len(self.tracks) > 1:
            boxes = _boxes(self.tracks)
            within = shared_area(*boxes, *boxes) > 0.5 * boxes[1].prod(axis=1)
            rank = np.array([(t.kind != Kind.MOVER) * 1e6 + t.sightings for t in self.tracks])
            shown = np.array([track.visible for track in self.tracks])
            repeats = (within & np.greater.outer(rank, rank) & shown[:, None]).any(axis=0)
            self.tracks = [
                track
                for track, repeat in zip(self.tracks, repeats, strict=True)
                if not (repeat and track.kind == Kind.MOVER)
            ]
        ranked = sorted(self.tracks, key=lambda track: -track.worth)
        shown_tracks = [track for track in ranked if track.visible][:TRACKED_OBJECTS]
        self.tracks = shown_tracks + [t for t in ranked if not t.visible][:TRACKED_OBJECTS]


def _boxes(things: Sequence[Track | Sighting], grown: float = 1.0) -> tuple[Floats, Floats]:
    return np.array([t.direction for t in things]), grown * np.array([t.size for t in things])


def _identity_costs(tracks: list[Track], found: list[Sighting]) -> Floats:
    (here, sizes), (there, found_sizes) = _boxes(tracks), _boxes(found)
    waited = np.array([track.undetected_seconds for track in tracks])[:, None]
    anchors = np.array([track.anchor for track in tracks])
    velocities = np.array([track.anchor_velocity for track in tracks])
    # It is where its pixels went, or stayed put, or carried on behind something.
    onward = sphere.offset_by(sphere.facing(anchors), (velocities * waited).clip(-120, 120))
    speeds = np.array([np.hypot(*t.velocity) for t in tracks]) + np.hypot(*velocities.T)
    reach = 0.4 * sizes.max(axis=1)[:, None] + 1.5 + waited * (2 + 0.15 * speeds[:, None])
    distances = [
        sphere.separation(at[:, None], there[None]) / reach for at in (here, anchors, onward)
    ]
    distance = np.minimum(distances[0], np.minimum(distances[1], distances[2]) + 0.25)
    looks = colour_distance(
        np.array([track.appearance for track in tracks])[:, None],
        np.array([sighting.appearance for sighting in found])[None],
    )
    # The detector is steady about people, and wavers between its other names.
    kinds = np.array([t.kind for t in tracks]), np.array([s.kind for s in found])
    renaming = np.where(np.logical_or.outer(*(k == Kind.PERSON for k in kinds)), 9, 0.6)
    other_kind = np.not_equal.outer(*kinds) * renaming
    staleness = 0.1 * np.minimum(waited, 5)
    mismatch = size_mismatch(sizes, found_sizes)
    return np.asarray(distance + mismatch + np.minimum(looks, 1.5) + staleness + other_kind)


def _naming_costs(movers: list[Track], found: list[Sighting]) -> Floats:
    (here, sizes), (there, found_sizes) = _boxes(movers), _boxes(found)
    areas = sizes.prod(axis=1), found_sizes.prod(axis=1)
    common = shared_area(here, sizes, there, found_sizes)
    costs = 1 - common / np.maximum.outer(*areas) + [s.kind == Kind.GEAR for s in found]
    return np.where(common > 0.4 * np.minimum.outer(*areas), costs, np.inf)


def _pairs(tracks: list[Track], costs: Floats) -> Iterator[tuple[Track, int]]:
    for row, column in zip(*linear_sum_assignment(np.minimum(costs, DEAREST_MATCH)), strict=True):
        if costs[row, column] < DEAREST_MATCH:
            yield tracks[row], int(column)
