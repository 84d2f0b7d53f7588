"""The live pilot: the agent of `--online`, driven as the frames arrive."""

from array import array
from collections import Counter, deque
from dataclasses import replace

import numpy as np
from PIL.Image import Image

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.media.colour import Converter
from shotcaller.media.frames import planes
from shotcaller.media.panorama import lenses_of, recognise_panorama
from shotcaller.media.probe import Media
from shotcaller.media.sound_field import tracks_of
from shotcaller.media.spheres import Panorama, PanoramaReader, layout_of
from shotcaller.piloting.attend import regressor, selector
from shotcaller.piloting.direct.framing import Framing
from shotcaller.piloting.direct.online import Operator
from shotcaller.piloting.direct.stage import NO_SUBJECT, Stage
from shotcaller.piloting.observe.objects import OBJECT
from shotcaller.piloting.observe.observations import STILLS, Observations
from shotcaller.piloting.observe.observer import still_of
from shotcaller.piloting.observe.snapshot import Pyramid, Snapshot
from shotcaller.piloting.observe.ticks import next_tick_frame
from shotcaller.piloting.overview import draw_overview
from shotcaller.piloting.recording import Recording
from shotcaller.rendering.panes import Layer
from shotcaller.streaming.inputs.input import Input
from shotcaller.streaming.journal import Journal
from shotcaller.streaming.pilot.spotter import Spotter
from shotcaller.streaming.pilot.watcher import Watcher
from shotcaller.streaming.show import Footage, Moment
from shotcaller.streaming.takes import Take, shots_of
from shotcaller.timeline.keyframes import view_keys
from shotcaller.timeline.pins import Pin, Remove
from shotcaller.timeline.plan import Level, Mix, Plan, Projection, Style
from shotcaller_inference.backend import Backend

MODELS = "detector", selector.MODEL, regressor.MODEL


class LivePilot:
    def __init__(
        self,
        camera: Input,
        style: Style,
        size: tuple[int, int],
        projection: Projection | None,
        level: Level | None,
        spotter: Spotter,
        backend: Backend,
    ) -> None:
        media = camera.media
        assert media
        try:
            self._picture = media.picture
            self._projection = projection or recognise_panorama(media)
            self._lenses = lenses_of(media) if self._projection == "dual-fisheye" else None
            self._layout = layout_of(media, self._projection, self._lenses)
        except InputError as error:
            raise InputError(str(error).replace(str(media.path), str(camera.address))) from None
        if self._layout.track_count > 1:
            raise InputError(f"{camera.address}: has two video tracks; use `shotcaller pilot`")
        self.cameras, self.rate = [camera], self._picture.rate
        self.colour = self._picture.colour.for_delivery()
        self._convert = Converter(self._picture.colour, self.colour)
        self._style, self._size, self._backend, self._level = style, size, backend, level
        self._levelling = sphere.orientation(0, *(level or (0, 0)))
        self._framing = Framing(size[0] / size[1], self._layout.pixels_per_degree, style.fov)
        with PanoramaReader(media, self._layout, self._levelling) as reader:
            opening = reader.at(0)
            spotter.preview(Snapshot(opening, Pyramid.of(opening)))
        self._watcher = Watcher(self.rate, spotter, backend)
        self._operator = Operator(self._framing, backend)
        self._ahead: deque[Floats] = deque([np.array([0, 0, self._framing.calm_fov])])
        """The views until the next tick, in the steady frame. The last is held if that is late."""
        self._path, self._takes = array("f"), list[Take]()
        self._reasons, self._sureness = Counter[str](), 0.0
        """Summed over the ticks of the last take."""

    def step(self, moment: Moment, journal: Journal) -> tuple[Layer | None, Floats]:
        camera, picture, stage, layer = self.cameras[0], self._picture, None, None
        if frame := moment.pictures.get(camera):
            tracks = [planes(frame)]
            level = Panorama(tracks, picture, self._layout, self._levelling @ picture.turn)
            stage = self._watcher.step(moment.frame, level)
        subject = self._decide(stage, moment.frame, journal) if stage else {}
        steady = self._ahead.popleft() if len(self._ahead) > 1 else self._ahead[0]
        path = self._watcher.steady.to_camera(np.zeros(1, int), steady[None])
        view = sphere.turned_path(self._levelling.T, path)[0]
        self._path.extend(view)
        if stage:
            angles = dict(zip(("yaw", "pitch", "roll", "fov"), view.round(2).tolist(), strict=True))
            journal.note("view", moment.frame, **angles, **subject)
        if frame:
            played = Panorama(tracks, picture, self._layout, picture.turn)
            layer = Layer(played, picture, self._convert, view=view)
        return layer, moment.sounds.get(camera, np.zeros((moment.sample_count, 1)))

    def _decide(self, stage: Stage, frame: int, journal: Journal) -> dict[str, object]:
        if len(stage.observations.scene_starts):
            self._operator = Operator(self._framing, self._backend)
        move = self._operator.step(stage, 0, next_tick_frame(frame, self.rate) - frame)
        self._ahead = deque(move.path)
        reason = NO_SUBJECT if move.row is None else stage.describe(np.array([move.row]))
        if move.cuts:
            self._takes.append(Take(frame, self.cameras[0], reason, 0))
            self._reasons, self._sureness = Counter(), 0.0
            journal.note("shot", frame, reason=reason, confidence=round(move.sureness, 2))
        self._reasons[reason] += 1
        self._sureness += move.sureness
        self._takes[-1] = replace(
            self._takes[-1],
            reason=self._reasons.most_common(1)[0][0],
            confidence=round(min(self._sureness / self._reasons.total(), 1), 2),
        )
        subject = None if move.row is None else int(stage.objects["track"][move.row])
        return {"subject": subject, "confidence": round(move.sureness, 2)}

    def plan(self, footage: Footage, frame_count: int) -> Plan:
        camera, path = self.cameras[0], np.array(self._path, float).reshape(-1, 4)
        kind = {"projection": self._projection, "lenses": self._lenses, "level": self._level}
        sources = [s.model_copy(update=kind | {"camera": camera.name}) for s, _ in footage[camera]]
        shots = shots_of(self._takes, {camera: sources}, frame_count, self.rate)
        for index, shot in enumerate(shots):
            frames = np.arange(shot.start, shot.end)
            shots[index] = shot.model_copy(update={"view": view_keys(path[frames], frames)})
        # As pins, the outages stay out of the programme when it is planned again.
        outages: list[Pin] = [
            Remove(start=end, end=shot.start)
            for end, shot in zip([0, *(shot.end for shot in shots)], shots, strict=False)
            if shot.start > end
        ]
        return Plan(
            job="pilot",
            rate=self.rate,
            size=self._size,
            sources=sources,
            shots=shots,
            sound=Mix(tracks=[t for s, media in footage[camera] for t in tracks_of(s.id, media)]),
            pins=outages,
            style=self._style,
            models={name: self._backend.describe(name).version for name in MODELS},
        )

    def overview(self, plan: Plan, footage: dict[str, Media]) -> Image:
        """Without the tracked objects, which are not kept."""
        recording, none = Recording(plan.rate, plan.sources, footage), np.zeros(0, int)
        kept = np.concatenate([np.arange(*frames) for frames in plan.ranges])
        frames = kept[((np.arange(STILLS) + 0.3) / STILLS * len(kept)).astype(int)]
        spheres = recording.panoramas(frames.tolist())
        stills = np.array([still_of(Snapshot(each, Pyramid.of(each))) for each in spheres], bytes)
        turns, objects, empty = np.zeros((kept[-1] + 1, 3)), np.zeros(0, OBJECT), np.zeros(0)
        seen = Observations(turns, none, none, empty, empty, objects, empty, frames, stills)
        return draw_overview(plan, seen, recording.levelling)
