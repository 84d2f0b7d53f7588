"""One pilot job: observe, attend, direct. Only what is not cached is done."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from PIL.Image import Image

from shotcaller.arrays import Floats
from shotcaller.cache import cached, fingerprint
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.media.spheres import Panorama
from shotcaller.overlap import Report, together
from shotcaller.piloting.attend import regressor, selector
from shotcaller.piloting.direct import look_ahead, online
from shotcaller.piloting.direct.candidates import Candidates, find_candidates
from shotcaller.piloting.direct.doubts import doubts_of
from shotcaller.piloting.direct.framing import Framing
from shotcaller.piloting.direct.pinned_views import through_pinned_views
from shotcaller.piloting.direct.stage import Stage, Take
from shotcaller.piloting.direct.steady import SteadyFrame
from shotcaller.piloting.direct.unchanged import kept_where_alike
from shotcaller.piloting.observe.observations import Observations
from shotcaller.piloting.observe.pieces import joined, pieces_of
from shotcaller.piloting.overview import draw_overview
from shotcaller.piloting.recording import Recording
from shotcaller.progress import Progress
from shotcaller.timeline.edits import without_removed
from shotcaller.timeline.keyframes import recording_path, view_keys
from shotcaller.timeline.pins import Follow, Moment, Pin, Remove, View, check_within
from shotcaller.timeline.plan import Plan, Shot, Style, ViewKey
from shotcaller_inference.backend import Backend
from shotcaller_inference.settings import core_count

STAGE = "Watching"
CORES_A_PIECE, MOST_PIECES_AT_ONCE = 3, 6
OBSERVER_VERSION = 1
"""Raise this when a change to `observe` or to `candidates` makes what is cached stale."""


class PilotJob:
    def __init__(self, recording: Recording, backend: Backend, progress: Progress) -> None:
        self.recording, self.progress, self._backend = recording, progress, backend

    @cached_property
    def pieces(self) -> list[range]:
        return pieces_of(self.recording.frame_count, self.recording.rate)

    def observe_piece(
        self,
        index: int,
        report: Report,
        *,
        on_frame: Callable[[int, Panorama], None] = lambda *_: None,
        decoder_threads: int | None = None,
    ) -> Observations:
        """One of `pieces`, which is then in the cache. `report` is told the share that is done.

        `on_frame` is given each frame that is decoded, and so none if the piece was in the cache.
        """
        frames = self.pieces[index]

        def panoramas() -> Iterator[Panorama]:
            decoded = self.recording.panoramas(frames, decoder_threads)
            for frame, panorama in zip(frames, decoded, strict=True):
                on_frame(frame, panorama)
                yield panorama

        def compute() -> Observations:
            # The tracker's libraries take a while to load, and a re-plan has no use for them.
            from shotcaller.piloting.observe.observer import observe

            return observe(self.recording, frames, panoramas(), self._backend, report)

        return cached(Observations, [*self._key, frames], compute)

    @cached_property
    def observations(self) -> Observations:
        """On a large machine several pieces are watched at once: one cannot keep it busy."""
        lengths = [len(frames) for frames in self.pieces]
        at_once = min(max(core_count() // CORES_A_PIECE, 1), MOST_PIECES_AT_ONCE, len(lengths))
        piece = partial(self.observe_piece, decoder_threads=core_count() // at_once + 1)
        _ = self._key  # The footage is hashed once, here, and not on each thread.
        return joined(together(piece, lengths, at_once, partial(self.progress, STAGE)))

    def stage(self, style: Style, pins: list[Pin]) -> Stage:
        observations, rate = self.observations, float(self.recording.rate)
        attention = cached(
            selector.Attention,
            [*self._key, self._backend.describe(selector.MODEL).version, style.online],
            lambda: selector.attend(observations, self._backend, online=style.online),
        )
        steady = SteadyFrame.of(observations.turns, rate, online=style.online)
        return Stage(observations, attention, steady, rate, [*map(self._levelled, pins)])

    def plan(
        self, style: Style, size: tuple[int, int], pins: list[Pin], earlier: Plan | None = None
    ) -> Plan:
        """An `earlier` plan of the same style and size keeps its path wherever that still suits."""
        recording = self.recording
        if style.name != Style().name:
            raise InputError(f"style {style.name!r}: the pilot has only the default style")
        if not all(isinstance(pin, Moment | Remove) for pin in pins):
            raise InputError("a 360° edit has no cameras to pin; use follow or view")
        check_within(pins, recording.frame_count, recording.rate)
        removed = [range(pin.start, pin.end) for pin in pins if isinstance(pin, Remove)]
        for gap in recording.gaps:
            if not any(gap[len(gap) // 2] in frames for frames in removed):
                start, end = (float(frame / recording.rate) for frame in (gap.start, gap.stop))
                raise InputError(f"no chapter has a picture from {start:.1f} to {end:.1f} s")
        stage = self.stage(style, pins)
        framing = Framing(size[0] / size[1], recording.pixels_per_degree, style.fov)
        models = ["detector", selector.MODEL]
        if style.online:
            takes = online.direct(stage, framing, self._backend)
            models.append(regressor.MODEL)
        else:
            found = cached(Candidates, self._key, lambda: find_candidates(stage))
            takes = look_ahead.direct(stage, found, framing)
        takes = through_pinned_views(stage, takes, framing)
        before = None
        if earlier and (earlier.style, earlier.size) == (style, size):
            before = recording_path(earlier, recording.frame_count)
        known = {key.frame: key for shot in earlier.shots for key in shot.view} if earlier else {}
        path, shots = np.full((recording.frame_count, 4), np.nan), list[Shot]()
        for take in takes:
            path[take.frames.start : take.frames.stop] = self._path(take, stage, before)
            shots += self._shots(take, path, known)
        unlevel = recording.levelling(stage.observations.tick_frames).swapaxes(1, 2)
        return Plan(
            job="pilot",
            rate=recording.rate,
            size=size,
            sources=[
                s.model_copy(update={"fingerprint": fingerprint(s.path)}) for s in recording.sources
            ],
            shots=without_removed(shots, pins),
            sound=earlier.sound if earlier else recording.mix,
            pins=pins,
            doubts=doubts_of(stage, shots, path, framing.aspect, unlevel),
            style=style,
            models={name: self._backend.describe(name).version for name in models},
        )

    def plan_again(self, wanted: Plan, earlier: Plan) -> Plan:
        """With the pins and settings of `wanted`."""
        return self.plan(wanted.style, wanted.size, wanted.pins, earlier)

    def overview(self, plan: Plan) -> Image:
        return draw_overview(plan, self.observations, self.recording.levelling)

    def _levelled(self, pin: Pin) -> Pin:
        """Users point at the sphere as a player shows it, and the director works on a level one."""
        if not isinstance(pin, Follow | View) or not any(s.level for s in self.recording.sources):
            return pin
        turn = self.recording.levelling(np.array(pin.frame))
        yaw, pitch = sphere.angles(turn @ sphere.direction(pin.yaw, pin.pitch))
        return pin.model_copy(update={"yaw": float(yaw), "pitch": float(pitch)})

    @cached_property
    def _key(self) -> list[object]:
        sources = [
            (fingerprint(s.path), s.projection, s.lenses, s.level, s.offset)
            for s in self.recording.sources
        ]
        detector = self._backend.describe("detector").version
        return [OBSERVER_VERSION, detector, self.recording.rate, sources]

    def _path(self, take: Take, stage: Stage, before: Floats | None) -> Floats:
        every = np.arange(take.frames.start, take.frames.stop)
        path = stage.steady.to_camera(every, take.path)
        path = sphere.turned_path(self.recording.levelling(every).swapaxes(1, 2), path)
        if before is not None:
            exact = np.isin(every, [pin.frame for pin in stage.pins if isinstance(pin, View)])
            path = kept_where_alike(path, before[every], exact)
        return path

    def _shots(self, take: Take, path: Floats, known: dict[int, ViewKey]) -> Iterator[Shot]:
        """A take that runs from one chapter into the next is a shot in each."""
        for source, span in zip(self.recording.sources, self.recording.spans, strict=True):
            frames = np.arange(max(take.frames.start, span.start), min(take.frames.stop, span.stop))
            if len(frames):
                yield Shot(
                    source=source.id,
                    start=int(frames[0]),
                    end=int(frames[-1]) + 1,
                    reason=take.reason,
                    confidence=round(min(take.confidence, 1), 2),
                    view=view_keys(path[frames], frames, known),
                )
