"""Writing down the tracked objects, tick by tick."""

from collections import deque

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.piloting.observe.objects import (
    APPEARANCE_FEATURES,
    ATTENDED_OBJECTS,
    OBJECT,
    TRACKED_OBJECTS,
    Kind,
)
from shotcaller.piloting.observe.observations import Objects
from shotcaller.piloting.observe.track import Track


class Record:
    def __init__(self) -> None:
        self._ticks: list[Objects] = []
        self._appearances = [np.zeros(APPEARANCE_FEATURES, np.float16)]
        self._seated: list[Track] = []
        # The slot that has been free longest is used first, so its last owner has faded from it.
        self._free = deque(range(TRACKED_OBJECTS))

    def add(self, tracks: list[Track]) -> None:
        """`tracks` come most worthwhile first."""
        shown = [track for track in tracks if track.visible]
        self._seat(shown)
        gear = [track for track in shown if track.kind == Kind.GEAR]
        people = [track for track in shown if track.kind == Kind.PERSON]
        # Gear that someone is using is a cue to them, and not their rival.
        used = [item for item in gear if any(_nearness(one, [item]) > 0.5 for one in people)]
        attended = [track for track in shown if track not in used][:ATTENDED_OBJECTS]
        rows = []
        for track in shown:
            if track.appearance_row is None:
                track.appearance_row = len(self._appearances)
                self._appearances.append(track.appearance.astype(np.float16))
            motion = track.motion
            rows.append(
                (
                    *(len(self._ticks), track.number, track.slot, track in attended),
                    *(track.kind, track.direction, track.size, track.velocity),
                    *(motion.pace, motion.articulation, motion.change, motion.flow),
                    *(_nearness(track, gear), track.confidence, track.unseen_seconds),
                    track.appearance_row,
                )
            )
        self._ticks.append(np.array(rows, OBJECT))

    def take_latest(self) -> tuple[Objects, Floats]:
        """The tick just added and each of its rows' appearance, neither of which is then kept."""
        del self._appearances[1:]
        looks = np.array([track.appearance for track in self._seated], np.float32)
        return self._ticks.pop(), looks.reshape(-1, APPEARANCE_FEATURES)

    def objects(self) -> Objects:
        return np.concatenate(self._ticks)

    def appearances(self) -> Floats:
        return np.array(self._appearances)

    def _seat(self, shown: list[Track]) -> None:
        for track in self._seated:
            if track not in shown and track.slot is not None:
                self._free.append(track.slot)
                track.slot = None
        for track in shown:
            if track.slot is None:
                track.slot = self._free.popleft()
        self._seated = shown


def _nearness(track: Track, gear: list[Track]) -> float:
    if track.kind == Kind.GEAR or not gear:
        return 0.0
    apart = sphere.separation(track.direction, np.array([item.direction for item in gear])).min()
    return float(np.clip(1.5 - apart / (0.7 * min(track.extent, 70)), 0, 1))
