"""The stream of frames, thinned to ticks, with the camera's movement in between."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.media.spheres import Panorama
from shotcaller.piloting.observe.camera import CameraTracker
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.piloting.observe.scene_cuts import CutDetector
from shotcaller.piloting.observe.snapshot import Pyramid, Snapshot


@dataclass(frozen=True)
class Tick:
    frame: int
    seconds: float
    """Since the last tick."""
    snapshot: Snapshot
    starts_scene: bool
    rotation: Floats
    """Takes a still thing's direction at the last tick to its direction now."""
    travel: Floats
    """Toward where the camera is going; its length is the parallax in degrees a second."""


class Ticker:
    """Takes frames in order, from `first` on."""

    def __init__(self, rate: Fraction, first: int) -> None:
        self._rate, self._last = rate, first - 1
        self._camera, self._cuts = CameraTracker(), CutDetector(float(rate))
        self._rotation: Floats = np.eye(3)
        self._travel: Floats = np.zeros(3)

    def step(self, frame: int, panorama: Panorama) -> tuple[Floats, Tick | None]:
        """How the scene turned since the frame before, and the tick if this frame is one."""
        rate, last, pyramid = self._rate, self._last, Pyramid.of(panorama)
        movement = self._camera.step(pyramid.levels[1])
        turn = movement.turn
        step = sphere.about(turn) if turn.any() else np.eye(3)
        if starts_scene := self._cuts.step(pyramid.levels[-1], step):
            turn, rotation, self._travel = np.zeros(3), np.eye(3), np.zeros(3)
        else:
            rotation, speed = step @ self._rotation, np.degrees(movement.travel) * float(rate)
            self._travel = self._travel + (speed - self._travel) * min(4 / float(rate), 1)
        if not starts_scene and frame < next_tick_frame(last, rate):
            self._rotation = rotation
            return turn, None
        self._rotation, self._last = np.eye(3), frame
        seconds, snapshot = float((frame - last) / rate), Snapshot(panorama, pyramid)
        return turn, Tick(frame, seconds, snapshot, starts_scene, rotation, self._travel)


def next_tick_frame(frame: int, rate: Fraction) -> int:
    return math.ceil((frame * TICKS_PER_SECOND // rate + 1) * rate / TICKS_PER_SECOND)


def ticks(
    panoramas: Iterable[Panorama], rate: Fraction, first: int, turns: Floats
) -> Iterator[Tick]:
    """The panoramas start at frame `first`. Each one's turn is written into `turns` on the way."""
    ticker = Ticker(rate, first)
    for frame, panorama in enumerate(panoramas, first):
        turns[frame - first], tick = ticker.step(frame, panorama)
        if tick:
            yield tick
