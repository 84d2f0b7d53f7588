"""When and where the detector looks. It costs more than all the rest, so it is rationed."""

import numpy as np

from shotcaller.geometry import sphere
from shotcaller.piloting.observe.detector import Detector
from shotcaller.piloting.observe.objects import Kind, Sighting
from shotcaller.piloting.observe.ticks import Tick
from shotcaller.piloting.observe.track import Track

WHOLE_EVERY_SECONDS = 1.0
WHOLE_WHEN_QUIET_SECONDS = 2.0
CLOSE_EVERY_SECONDS = 0.3
NADIR_EVERY_SECONDS = 2.5
LARGEST_CLOSE_DEGREES = 50
SLACK_SECONDS = 0.02


class Lookout:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._since_whole = self._since_close = self._since_nadir = 0.0

    def look(self, tick: Tick, tracks: list[Track]) -> list[Sighting]:
        self._since_whole += tick.seconds
        self._since_close += tick.seconds
        self._since_nadir += tick.seconds
        shown = [track for track in tracks if track.visible]
        lively = any(track.liveliness > 0.1 for track in shown) or tick.travel.any()
        interval = WHOLE_EVERY_SECONDS if lively else WHOLE_WHEN_QUIET_SECONDS
        if tick.starts_scene or self._since_whole > interval - SLACK_SECONDS:
            return self._whole(tick, shown)
        if self._since_close > CLOSE_EVERY_SECONDS - SLACK_SECONDS and shown:
            track = max(shown, key=_need)
            if _need(track) > 0.1:
                return self._close(tick, track)
        return []

    def _whole(self, tick: Tick, tracks: list[Track]) -> list[Sighting]:
        self._since_whole = self._since_close = 0.0
        known = [Sighting(track.direction, track.size) for track in tracks]
        high = any(sphere.angles(s.direction)[1] + s.size[1] / 2 > 50 for s in known)
        found = self._detector.whole(tick.snapshot, known, sky=tick.starts_scene or high)
        due = tick.starts_scene or self._since_nadir > NADIR_EVERY_SECONDS
        if due and not any(map(_holds_the_camera, found)):
            # A panorama stretches what is under the camera beyond recognition.
            self._since_nadir = 0.0
            below = self._detector.close(tick.snapshot, -sphere.UP, 90)
            if below := [s for s in below if _is_underfoot(s) and s.score > 0.85]:
                found = [sighting for sighting in found if not _is_underfoot(sighting)] + below
        return found

    def _close(self, tick: Tick, track: Track) -> list[Sighting]:
        self._since_close = track.unlooked_seconds = 0.0
        track.fruitless_looks += 1
        coarsest = 80 / tick.snapshot.panorama.layout.pixels_per_degree
        fov = float(
            np.clip(2.2 * track.extent + 0.3 * np.hypot(*track.velocity), max(coarsest, 25), 100)
        )
        return self._detector.close(tick.snapshot, track.direction, fov)


def _need(track: Track) -> float:
    """Whatever moves most and was looked at least. One that keeps being nothing waits longer."""
    if track.extent > LARGEST_CLOSE_DEGREES or track.kind == Kind.GEAR:
        return 0.0
    waited = min(track.unlooked_seconds, 20) / 2 ** min(track.fruitless_looks, 4)
    return min(track.liveliness, 2) * min(waited, 1.5) * min(track.extent / 15, 1.5)


def _is_underfoot(sighting: Sighting) -> bool:
    return bool(sphere.angles(sighting.direction)[1] < -65)


def _holds_the_camera(sighting: Sighting) -> bool:
    """Their own legs are what is under it, and would be taken for someone else."""
    pitch, height = sphere.angles(sighting.direction)[1], sighting.size[1]
    return bool(sighting.kind == Kind.PERSON and pitch > -45 and pitch - height / 2 < -70)
