"""The detector on a thread of its own. Its boxes come late, and are carried to where things are."""

import logging
import os
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.detector import VIEW_SIDE, Detector
from shotcaller.piloting.observe.lookout import Lookout
from shotcaller.piloting.observe.objects import Sighting, shared_area
from shotcaller.piloting.observe.snapshot import Snapshot
from shotcaller.piloting.observe.ticks import Tick
from shotcaller.piloting.observe.track import Track
from shotcaller_inference.backend import Backend
from shotcaller_inference.errors import ModelError

NICENESS = 8
PREVIEW_SECONDS = 2.0
REST_SHARE = 0.5
"""Of the time that a look took. It leaves the picture room to catch up."""

logger = logging.getLogger(__name__)


@dataclass
class _Look:
    found: Future[list[Sighting]]
    tracks: dict[Track, Track]
    """Each track, and its copy from when the look began."""
    rotation: Floats
    """How the scene has turned since."""
    same_scene: bool = True


class Spotter:
    def __init__(self, backend: Backend) -> None:
        self._pool = ThreadPoolExecutor(1, initializer=_give_way)
        # Loaded on that thread, the model's own threads give way too.
        blank = {"images": np.zeros((1, VIEW_SIDE, VIEW_SIDE, 3), np.uint8)}
        self._pool.submit(backend.run, "detector", blank).result()
        self._lookout = Lookout(Detector(backend))
        self._look: _Look | None = None
        self._waited, self._new_scene = 0.0, False
        self._rested_at, self._failing, self._previewed = 0.0, False, False

    def preview(self, snapshot: Snapshot) -> None:
        """Look before the show starts, so that it need not open blind."""
        tick = Tick(0, 0.0, snapshot, True, np.eye(3), np.zeros(3))
        self._look = _Look(self._pool.submit(self._search, tick, []), {}, np.eye(3))
        wait([self._look.found], PREVIEW_SECONDS)
        self._previewed = True

    def step(self, tick: Tick, tracks: list[Track]) -> list[Sighting]:
        """What has been found since the last tick, as it lies now. It never waits."""
        self._waited += tick.seconds
        starts_scene, self._previewed = tick.starts_scene and not self._previewed, False
        self._new_scene |= starts_scene
        if look := self._look:
            look.rotation = tick.rotation @ look.rotation
            look.same_scene &= not starts_scene
            if not look.found.done():
                return []
            self._look = None
            if look.same_scene and (found := _carried(look, tracks)):
                return found
        if time.monotonic() >= self._rested_at:
            copies = {track: copy(track) for track in tracks}
            since = replace(tick, seconds=self._waited, starts_scene=self._new_scene)
            self._waited, self._new_scene = 0.0, False
            future = self._pool.submit(self._search, since, list(copies.values()))
            self._look = _Look(future, copies, np.eye(3))
        return []

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _search(self, tick: Tick, tracks: list[Track]) -> list[Sighting]:
        began = time.monotonic()
        try:
            return self._lookout.look(tick, tracks)
        except ModelError as error:
            if not self._failing:
                logger.warning(f"The detector failed, so movement alone is followed: {error}")
            self._failing = True
            return []
        finally:
            self._rested_at = time.monotonic() + min(REST_SHARE * (time.monotonic() - began), 1)


def _give_way() -> None:
    # Only Linux gives each thread a priority of its own.
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + NICENESS)


def _carried(look: _Look, tracks: list[Track]) -> list[Sighting]:
    """A box moves as the track that lay under it has. Any other turns with the scene."""
    pairs = [(track, look.tracks[track]) for track in tracks if track in look.tracks]
    for track, then in pairs:
        if then.unlooked_seconds == 0 and then.fruitless_looks > track.fruitless_looks:
            track.unlooked_seconds, track.fruitless_looks = 0.0, then.fruitless_looks
    pairs = [(track, then) for track, then in pairs if track.visible]
    directions = np.array([then.direction for _, then in pairs])
    sizes = np.array([then.size for _, then in pairs])
    carried = []
    for sighting in look.found.result():
        direction: Floats = look.rotation @ sighting.direction
        if pairs:
            common = shared_area(sighting.direction[None], sighting.size[None], directions, sizes)[
                0
            ]
            overlaps = common / (sighting.size.prod() + sizes.prod(axis=1) - common)
            if overlaps.max() > 0.15:
                track, then = pairs[overlaps.argmax()]
                place = sphere.offsets(sphere.facing(then.direction), sighting.direction)
                direction = sphere.offset_by(sphere.facing(track.direction), place)
        carried.append(replace(sighting, direction=direction))
    return carried
