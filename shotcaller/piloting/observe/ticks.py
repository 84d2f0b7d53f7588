"""The stream of frames, thinned to ticks, with the camera's movement in between."""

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


def ticks(
    panoramas: Iterable[Panorama], rate: Fraction, first: int, turns: Floats
) -> Iterator[Tick]:
    """The panoramas start at frame `first`. Each one's turn is written into `turns` on the way."""
    camera, cuts = CameraTracker(), CutDetector(float(rate))
    rotation, travel, last = np.eye(3), np.zeros(3), first - 1
    for frame, panorama in enumerate(panoramas, first):
        pyramid = Pyramid.of(panorama)
        movement = camera.step(pyramid.levels[1])
        step = sphere.about(movement.turn) if movement.turn.any() else np.eye(3)
        if starts_scene := cuts.step(pyramid.levels[-1], step):
            rotation, travel = np.eye(3), np.zeros(3)
        else:
            turns[frame - first], rotation = movement.turn, step @ rotation
            speed = np.degrees(movement.travel) * float(rate)
            travel = travel + (speed - travel) * min(4 / float(rate), 1)
        if starts_scene or frame * TICKS_PER_SECOND // rate > last * TICKS_PER_SECOND // rate:
            snapshot = Snapshot(panorama, pyramid)
            yield Tick(
                frame, float((frame - last) / rate), snapshot, starts_scene, rotation, travel
            )
            rotation, last = np.eye(3), frame
