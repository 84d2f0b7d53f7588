"""The pilot's observer and selector, one frame at a time and in bounded memory."""

from collections import deque
from fractions import Fraction

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.spheres import Panorama
from shotcaller.piloting.attend.features import object_features
from shotcaller.piloting.attend.selector import Attention, Selector
from shotcaller.piloting.direct.stage import Stage
from shotcaller.piloting.direct.steady import SETTLING_SECONDS, SteadyFrame
from shotcaller.piloting.observe.movers import MoverFinder
from shotcaller.piloting.observe.objects import TICKS_PER_SECOND
from shotcaller.piloting.observe.observations import Objects, Observations
from shotcaller.piloting.observe.observer import richest_yaw
from shotcaller.piloting.observe.record import Record
from shotcaller.piloting.observe.ticks import Tick, Ticker
from shotcaller.piloting.observe.tracker import Tracker
from shotcaller.streaming.pilot.spotter import Spotter
from shotcaller_inference.backend import Backend

LONGEST_BLINK_SECONDS = 1.5
"""After longer without a picture, nothing that was being followed is trusted."""
REMEMBERED_SECONDS = 11 * SETTLING_SECONDS
"""All that the steady frame's wobble depends on."""


class Watcher:
    def __init__(self, rate: Fraction, spotter: Spotter, backend: Backend) -> None:
        self._rate, self._spotter, self._backend = rate, spotter, backend
        self._ticker, self._last = Ticker(rate, 0), -1
        self._tracker, self._movers, self._record = Tracker(), MoverFinder(), Record()
        self._selector, self._ages = Selector(backend), dict[int, int]()
        self._turns: deque[Floats] = deque(maxlen=round(REMEMBERED_SECONDS * rate) + 12)
        self.steady = SteadyFrame(np.zeros(1), np.zeros((1, 3)))
        """Of the latest frame, as its frame 0."""

    def step(self, frame: int, panorama: Panorama) -> Stage | None:
        """At each tick, a stage that has that tick alone, as its tick 0."""
        if frame - self._last > max(LONGEST_BLINK_SECONDS * self._rate, 1):
            self._ticker = Ticker(self._rate, frame)
        self._last = frame
        turn, tick = self._ticker.step(frame, panorama)
        self._turns.append(turn)
        lately = SteadyFrame.of(np.array(self._turns), float(self._rate), online=True)
        self.steady = SteadyFrame(self.steady.headings + np.degrees(turn[1]), lately.tilts[-1:])
        return None if tick is None else self._stage(tick, turn)

    def _stage(self, tick: Tick, turn: Floats) -> Stage:
        tracker = self._tracker
        if tick.starts_scene:
            self._movers, self._selector = MoverFinder(), Selector(self._backend)
        tracker.advance(tick)
        tracker.take_movers(self._movers.step(tick), tick.seconds)
        tracker.take_detections(self._spotter.step(tick, tracker.tracks))
        tracker.tidy()
        self._record.add(tracker.tracks)
        objects, looks = self._record.take_latest()
        travel, nothing = np.array([np.linalg.norm(tick.travel)]), np.zeros(0, int)
        seen = Observations(
            turns=turn[None],
            scene_starts=np.zeros(int(tick.starts_scene), int),
            tick_frames=np.zeros(1, int),
            travel=travel,
            calm_yaw=np.array([richest_yaw(tick.snapshot.pyramid.levels[-1])]),
            objects=objects,
            appearances=looks,
            still_frames=nothing,
            stills=nothing,
        )
        return Stage(seen, self._attend(objects, looks, travel), self.steady, float(self._rate), [])

    def _attend(self, objects: Objects, looks: Floats, travel: Floats) -> Attention:
        attended = objects["attended"]
        here, chances = objects[attended], np.zeros(len(objects))
        self._ages = {track: self._ages.get(track, -1) + 1 for track in here["track"].tolist()}
        ages = np.array(list(self._ages.values())) / TICKS_PER_SECOND
        features = object_features(here, ages, travel[here["tick"]])
        places = here["tick"], here["slot"]
        chances[attended], nobody = self._selector.choose(1, places, features, looks[attended])
        return Attention(chances, nobody)
