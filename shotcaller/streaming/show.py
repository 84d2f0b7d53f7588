"""The loop that makes the programme, a frame at a time, from whatever has come."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

import av
import numpy as np
from PIL.Image import Image

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.media.colour import Colour
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.probe import Media
from shotcaller.rendering.panes import Layer, compose
from shotcaller.streaming.clock import POLL_SECONDS, Clock
from shotcaller.streaming.inputs.input import Input
from shotcaller.streaming.journal import Journal
from shotcaller.streaming.outputs.outlet import Outlet
from shotcaller.timeline.plan import Plan, Source

PATIENCE_SECONDS = 0.5
"""The longest that a frame waits for a live input."""
HURRY_SECONDS = 0.8
"""Further behind live inputs than this, pictures are left out to catch up. Sound never is."""
STATUS_SECONDS = 5

logger = logging.getLogger(__name__)
Footage = Mapping[Input, list[tuple[Source, Media]]]


@dataclass(frozen=True)
class Moment:
    """What the inputs have for one frame."""

    frame: int
    present: set[Input]
    pictures: dict[Input, av.VideoFrame]
    """Empty while the show is catching up."""
    sounds: dict[Input, Floats]
    sample_count: int


class Director(Protocol):
    cameras: list[Input]
    rate: Fraction
    colour: Colour

    def step(self, moment: Moment, journal: Journal) -> tuple[Layer | None, Floats]:
        """The frame's picture, if there is a new one, and its sound, in any channels."""

    def plan(self, footage: Footage, frame_count: int) -> Plan: ...

    def overview(self, plan: Plan, footage: dict[str, Media]) -> Image: ...


def await_inputs(inputs: Sequence[Input], seconds: float, stopped: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while missing := [each for each in inputs if each.media is None]:
        ended = [each for each in missing if each.has_ended(0) and each.media is None]
        if ended or stopped() or time.monotonic() > deadline:
            late = (ended or missing)[0]
            raise InputError(f"{late.address}: no stream to start with ({late.problem})")
        time.sleep(POLL_SECONDS)


@dataclass
class Show:
    inputs: Sequence[Input]
    director: Director
    size: tuple[int, int]
    outlet: Outlet
    journal: Journal
    clock: Clock
    frame: int = 0
    """The next to be made, and so the number that have been."""
    skipped: int = 0

    def run(self, seconds: float, outage_seconds: float, stopped: Callable[[], bool]) -> None:
        """For `seconds`, or until the cameras have ended or have all been gone for too long."""
        rate, cameras = self.director.rate, self.director.cameras
        present, last_seen, last_drawn = set(self.inputs), 0.0, -rate
        shown: Layer | None = None
        self.clock.start()
        while (start := float(self.frame / rate)) < seconds:
            if failure := self.outlet.failure:
                raise failure
            self.clock.playhead, end = start, float((self.frame + 1) / rate)
            self._wait(start, end, stopped)
            if stopped() or all(camera.has_ended(start) for camera in cameras):
                break
            present = self._roll_call(present, start)
            if present.intersection(cameras):
                last_seen = start
            elif start - last_seen > outage_seconds:
                logger.warning(f"No camera has had a picture for {outage_seconds:g} s; ending.")
                break
            is_late = self.clock.now - start > HURRY_SECONDS
            hurried = is_late and self.frame - last_drawn < rate and self._is_live
            layer, sound = self.director.step(self._moment(present, hurried), self.journal)
            picture, shown = None, layer or shown
            if hurried:
                self.skipped += 1
            else:
                layers = [shown] if shown else []
                picture, last_drawn = compose(layers, self.size, "linear"), Fraction(self.frame)
            self.outlet.send(self.frame, picture, sound)
            self.frame += 1
            if end // STATUS_SECONDS > start // STATUS_SECONDS:
                self.report("status")

    def report(self, event: str) -> None:
        delays = [self.outlet.delays.popleft() for _ in range(len(self.outlet.delays))] or [0.0]
        usual, worst = (round(1000 * value) for value in np.percentile(delays, [50, 100]))
        self.journal.note(
            event, self.frame, delay_ms=usual, worst_delay_ms=worst, skipped=self.skipped
        )

    @property
    def _is_live(self) -> bool:
        return any(each.is_live for each in self.inputs)

    def _wait(self, start: float, end: float, stopped: Callable[[], bool]) -> None:
        time.sleep(max(start - self.clock.now, 0))
        while not stopped():
            impatient = self.clock.now > start + PATIENCE_SECONDS
            if all(i.has_come(start, end) or (i.is_live and impatient) for i in self.inputs):
                return
            time.sleep(POLL_SECONDS)

    def _roll_call(self, before: set[Input], seconds: float) -> set[Input]:
        present = {each for each in self.inputs if each.is_present(seconds)}
        for each in self.inputs:
            if (each in present) != (each in before):
                event = "back" if each in present else "lost"
                self.journal.note(event, self.frame, input=each.name)
        return present

    def _moment(self, present: set[Input], hurried: bool) -> Moment:
        rate = self.director.rate
        first, last = (round(frame / rate * SAMPLE_RATE) for frame in (self.frame, self.frame + 1))
        cameras = () if hurried else self.director.cameras
        pictures = {camera: camera.picture(self.clock.playhead) for camera in cameras}
        sounds = {each: each.sound(first, last - first) for each in self.inputs}
        return Moment(
            self.frame,
            present,
            {each: picture for each, picture in pictures.items() if picture is not None},
            {each: sound for each, sound in sounds.items() if sound is not None},
            last - first,
        )
