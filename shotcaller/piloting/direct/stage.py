"""What a director works from: the objects in the steady frame, the attention, and the pins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import sphere
from shotcaller.piloting.attend.selector import Attention
from shotcaller.piloting.direct.steady import SteadyFrame
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND, Kind
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller.timeline.pins import Cut, Follow, Join, Moment, Pin, View

PIN_REACH_DEGREES = 12
NAMES = {
    Kind.MOVER: "something that moves",
    Kind.PERSON: "a person",
    Kind.GEAR: "a board, bike or ball",
    Kind.ANIMAL: "an animal",
    Kind.VEHICLE: "a vehicle",
}
NO_SUBJECT = "No subject found, so a calm view is held"
PINNED_SUBJECT = "Follows the pinned subject"
PINNED_DIRECTION = "Nothing is tracked at the pin, so its direction is held"
PINNED_DIRECTION_SECONDS = 4.0
M = TypeVar("M", bound=Moment)


@dataclass(frozen=True)
class Take:
    """One unbroken shot."""

    frames: range
    path: Floats
    """Yaw, pitch and fov for each frame, in the steady frame."""
    reason: str
    confidence: float


@dataclass(frozen=True)
class Stage:
    observations: Observations
    attention: Attention
    steady: SteadyFrame
    rate: float
    pins: Sequence[Pin]

    @property
    def objects(self) -> Objects:
        return self.observations.objects

    @cached_property
    def directions(self) -> Floats:
        frames = self.observations.tick_frames[self.objects["tick"]]
        return self.steady.from_camera(frames, self.objects["direction"].astype(float))

    @cached_property
    def _first_rows(self) -> Ints:
        return self.objects["tick"].searchsorted(np.arange(len(self.observations.tick_frames) + 1))

    def rows(self, ticks: range) -> Ints:
        return np.arange(self._first_rows[ticks.start], self._first_rows[ticks.stop])

    def pins_by_tick(self, kind: type[M]) -> dict[int, M]:
        """In order of time. Of two on one tick, the later pin wins."""
        pins = {self.observations.tick_at(p.frame): p for p in self.pins if isinstance(p, kind)}
        return dict(sorted(pins.items()))

    def may_cut(self, tick: int) -> bool:
        return all(abs(tick - joined) > TICKS_PER_SECOND for joined in self._joins)

    @cached_property
    def _joins(self) -> list[int]:
        return [*self.pins_by_tick(Join)]

    def frames_of(self, ticks: range) -> range:
        """A cut that a pin brings about falls on the pin's own frame, between two ticks."""
        return range(int(self._edges[ticks.start]), int(self._edges[ticks.stop]))

    @cached_property
    def _edges(self) -> Ints:
        edges = np.append(self.observations.tick_frames, len(self.observations.turns))
        for tick, pin in (self.pins_by_tick(Follow) | self.pins_by_tick(Cut)).items():
            if edges[tick] not in self.observations.scene_starts:
                edges[tick] = pin.frame
        return edges

    def pin_direction(self, pin: Follow | View) -> Floats:
        pointed = sphere.direction([pin.yaw], [pin.pitch])
        return np.asarray(self.steady.from_camera(np.array([pin.frame]), pointed)[0])

    def pinned_row(self, pin: Follow, rows: Ints) -> int | None:
        """Of these rows, the one that a pin points at, preferring a whole subject to its gear."""
        if not len(rows):
            return None
        objects = self.objects[rows]
        offsets = sphere.offsets(sphere.facing(self.directions[rows]), self.pin_direction(pin))
        outside = np.hypot(*(np.abs(offsets) - objects["size"] / 2).clip(min=0).T)
        costs = outside + 0.3 * np.hypot(*offsets.T) + 3 * objects["unseen"]
        costs += 6 * np.isin(objects["kind"], (Kind.MOVER, Kind.GEAR))
        costs[outside > PIN_REACH_DEGREES] = np.inf
        return int(rows[costs.argmin()]) if np.isfinite(costs.min()) else None

    def calm_direction(self, ticks: range) -> Floats:
        frames = self.observations.tick_frames[ticks]
        yaws = self.observations.calm_yaw[ticks] - self.steady.headings[frames]
        votes, edges = np.histogram(sphere.wrap(yaws), 24, (-180, 180))
        near = np.abs(sphere.wrap(yaws - edges[votes.argmax()] - 7.5)) <= 8
        return sphere.unit(sphere.direction(yaws[near], 0).sum(axis=0))

    def describe(self, rows: Ints) -> str:
        """Why these rows were worth following."""
        objects = self.objects[rows]
        kind = Kind(int(np.bincount(objects["kind"]).argmax()))
        extent = objects["size"].astype(float).max(axis=1)
        pace, limbs = (np.mean(objects[name] / extent) for name in ("pace", "articulation"))
        if kind == Kind.MOVER:
            manner = " against the background"
        elif kind != Kind.GEAR and objects["gear"].astype(float).mean() > 0.3:
            manner = f" with {NAMES[Kind.GEAR]}"
        elif extent.mean() > 70:
            manner = " close to the camera"
        elif pace > 0.6:
            manner = " moving fast"
        else:
            manner = (
                " on the move" if pace > 0.12 or limbs > 0.06 else ", the most prominent in view"
            )
        return f"Follows {NAMES[kind]}{manner}"
