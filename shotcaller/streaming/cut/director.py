"""The live cut: the director of `--online`, driven as the sound arrives."""

from dataclasses import replace

import numpy as np
from PIL.Image import Image

from shotcaller.arrays import Bools, Floats
from shotcaller.media.colour import Converter
from shotcaller.media.probe import Media, Picture
from shotcaller.multicam.attend.joint.scores import model_name
from shotcaller.multicam.direct.mixing import CEILING_DB
from shotcaller.multicam.observe.listening import plausible
from shotcaller.multicam.overview import draw_overview
from shotcaller.multicam.recording import Recording
from shotcaller.rendering.panes import Layer
from shotcaller.streaming.cut.crew import Crew, Microphone
from shotcaller.streaming.cut.listener import IDLE_DB, Listener
from shotcaller.streaming.cut.vision_mixer import VisionMixer
from shotcaller.streaming.inputs.input import Input
from shotcaller.streaming.journal import Journal
from shotcaller.streaming.show import Footage, Moment
from shotcaller.streaming.takes import Take, shots_of
from shotcaller.timeline.cast import Feed
from shotcaller.timeline.plan import Mix, Plan, Style, Track
from shotcaller_inference.backend import Backend


class LiveCut:
    def __init__(self, crew: Crew, style: Style, size: tuple[int, int], backend: Backend) -> None:
        crew.check_inputs()
        self._crew, self._style, self._size, self._backend = crew, style, size, backend
        self.cameras = crew.cameras
        self._pictures = {camera: _picture(camera) for camera in crew.cameras}
        first = self._pictures[crew.cameras[0]]
        self.rate, self.colour = first.rate, first.colour.for_delivery()
        self._converters = {c: Converter(p.colour, self.colour) for c, p in self._pictures.items()}
        self._listener = Listener(len(crew.microphones))
        self._mixer = VisionMixer(crew.cast, style, backend)
        self._takes: list[Take] = []
        self._available: Bools = np.ones(len(crew.cameras), bool)
        self._opened: list[list[tuple[int, int]]] = [[] for _ in crew.microphones]

    def step(self, moment: Moment, journal: Journal) -> tuple[Layer | None, Floats]:
        microphones, listener = self._crew.microphones, self._listener
        samples = plausible(np.column_stack([_heard(each, moment) for each in microphones]))
        heard = np.array([each.input in moment.sounds for each in microphones])
        available = np.array([camera in moment.present for camera in self.cameras])
        for speaking, loudest in listener.hear(samples, heard):
            self._mixer.hear(speaking, loudest)
            self._choose(moment.frame, available, journal)
        if not self._takes or self._takes[-1].camera not in moment.present:
            self._choose(moment.frame, available, journal)
        for index in np.flatnonzero(listener.opened):
            ranges = self._opened[index]
            start = ranges.pop()[0] if ranges and ranges[-1][1] == moment.frame else moment.frame
            ranges.append((start, moment.frame + 1))
        layer = None
        if self._takes and (frame := moment.pictures.get(on := self._takes[-1].camera)):
            layer = Layer(frame, self._pictures[on], self._converters[on])
        return layer, listener.mix(samples)

    def _choose(self, frame: int, available: Bools, journal: Journal) -> None:
        if not available.any():
            return
        camera = self._mixer.choose(float(frame / self.rate), available)
        if not self._takes or self.cameras[camera] is not self._takes[-1].camera:
            self._sum_up(frame)
            reason, confidence = self._mixer.explain(camera, 0, available)
            self._takes.append(Take(frame, self.cameras[camera], reason, confidence))
            name = self._crew.cast.cameras[camera].name
            journal.note("shot", frame, camera=name, reason=reason, confidence=confidence)
        self._available = available

    def _sum_up(self, end: int) -> None:
        """The plan gives a shot the reason that the whole of it bears out."""
        if self._takes:
            take = self._takes[-1]
            seconds = float((end - take.start) / self.rate)
            camera = self.cameras.index(take.camera)
            reason, confidence = self._mixer.explain(camera, seconds, self._available)
            self._takes[-1] = replace(take, reason=reason, confidence=confidence)

    def plan(self, footage: Footage, frame_count: int) -> Plan:
        self._sum_up(frame_count)
        cast, microphones = self._crew.cast, self._crew.microphones
        names = {each: c.name for each, c in zip(self.cameras, cast.cameras, strict=True)}
        pieces = {
            each: [source.model_copy(update={"camera": names.get(each)}) for source, _ in found]
            for each, found in footage.items()
        }
        shots = shots_of(self._takes, pieces, frame_count, self.rate)
        feeds = [
            [
                Feed(source=s.id, channel=each.channel)
                for s, media in footage[each.input]
                if media.sounds
            ]
            for each in microphones
        ]
        tracks = [
            Track(
                source=feed.source,
                channels=[] if feed.channel is None else [feed.channel],
                gain_db=round(float(np.clip(gain_db, -60, 60)), 1),
                active=opened,
                idle_db=IDLE_DB,
            )
            for own, gain_db, opened in zip(
                feeds, self._listener.gains_db, self._opened, strict=True
            )
            for feed in own
        ]
        people = [
            person.model_copy(update={"microphone": own})
            for person, own in zip(cast.people, feeds, strict=True)
        ]
        model = model_name(online=True)
        return Plan(
            job="cut",
            rate=self.rate,
            size=self._size,
            sources=[source for found in pieces.values() for source in found],
            shots=shots,
            sound=Mix(tracks=tracks, ceiling_db=CEILING_DB),
            cast=cast.model_copy(update={"people": people}),
            style=self._style,
            models={model: self._backend.describe(model).version},
        )

    def overview(self, plan: Plan, footage: dict[str, Media]) -> Image:
        assert plan.cast
        recording = Recording(plan.rate, plan.sources, footage, plan.cast)
        return draw_overview(plan, recording, self._mixer.conversation(recording.step_count))


def _picture(camera: Input) -> Picture:
    assert camera.media
    return camera.media.picture


def _heard(microphone: Microphone, moment: Moment) -> Floats:
    samples, channel = moment.sounds.get(microphone.input), microphone.channel
    if samples is None or samples.shape[1] <= (channel or 0):
        return np.zeros(moment.sample_count, np.float32)
    return samples.mean(axis=1) if channel is None else samples[:, channel]
