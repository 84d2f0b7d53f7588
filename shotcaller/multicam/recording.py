"""The footage of one multi-camera job: synced, with everyone's part known."""

import logging
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shotcaller.cache import fingerprint
from shotcaller.errors import InputError
from shotcaller.media.probe import Media, Picture
from shotcaller.multicam.attend.faces import Watcher, watch_together
from shotcaller.multicam.casting.cast import cast_of, preset_of
from shotcaller.multicam.observe.heads.any import is_sphere, observer_of
from shotcaller.multicam.setup.footage import open_files, watched_files
from shotcaller.multicam.setup.room import Room
from shotcaller.multicam.setup.spheres import (
    check_table,
    projected,
    spheres_in,
    with_chapters,
    with_spheres,
)
from shotcaller.multicam.steps import STEP_RATE, extent
from shotcaller.multicam.sync.sources import synced_sources
from shotcaller.progress import Progress
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.cast import Cast
from shotcaller.timeline.plan import DEFAULT_SIZE, Plan, Source
from shotcaller.timeline.rates import frame_at
from shotcaller_inference.backend import Backend

LONGEST_SILENT_END_SECONDS = 1.0
"""Pictures that outlast every microphone by more than this are left off."""
RAGGED_END_SECONDS = 0.15
"""The recording ends this much sooner, rather than lose a camera for the whole of its last shot."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recording:
    rate: Fraction
    sources: list[Source]
    footage: dict[str, Media]
    cast: Cast

    def frames_of(self, source: Source) -> range:
        """The frames of the recording that a source covers."""
        start, end = (frame_at(seconds, self.rate) for seconds in extent(source))
        return range(max(start, 0), max(end, 0))

    def pieces(self, camera: str) -> list[Source]:
        real = next((c.filmed_by for c in self.cast.cameras if c.name == camera), camera)
        return [source for source in self.sources if source.camera == real]

    @cached_property
    def frame_count(self) -> int:
        heard = {feed.source for feed in self.cast.feeds}
        ends = [self.frames_of(source).stop for source in self.sources if source.camera]
        picture = max(ends, default=0)
        sound = max(
            (self.frames_of(s).stop for s in self.sources if s.id in heard), default=picture
        )
        last = picture if picture - sound <= LONGEST_SILENT_END_SECONDS * self.rate else sound
        return min(
            [last, *(end for end in ends if 0 < last - RAGGED_END_SECONDS * self.rate <= end)]
        )

    @cached_property
    def key(self) -> object:
        """All that speech, attention and the mix depend on, for their place in the cache."""
        placements = [
            (fingerprint(source.path), source.model_dump(exclude={"path", "placed_by"}))
            for source in self.sources
        ]
        return placements, self.cast.model_dump(), self.rate

    @property
    def step_count(self) -> int:
        return math.ceil(self.frame_count / self.rate * STEP_RATE)

    @property
    def natural_size(self) -> tuple[int, int]:
        """That of the main cameras, reduced to HD."""
        if any(map(is_sphere, self.sources)):
            return DEFAULT_SIZE
        picture = _main_picture(self.cast, self.sources, self.footage)
        width, height = picture.height * picture.aspect, picture.height
        scale = min(max(DEFAULT_SIZE) / max(width, height), 1)
        return max(2 * round(width * scale / 2), 16), max(2 * round(height * scale / 2), 16)


def open_recording(room: Room, backend: Backend, progress: Progress, *, heads: bool) -> Recording:
    preset_of(room)
    files = open_files(room)
    room = with_chapters(with_spheres(room, files), files)
    check_table(room, heads=heads)
    spheres = spheres_in(room, files)
    sources = [projected(source, spheres) for source in synced_sources(room, files, progress)]
    footage = {source.id: files[source.path] for source in sources}
    steps = max(math.ceil(max(extent(source)[1] for source in sources) * STEP_RATE), 1)
    if heads:
        watched = watched_files(room, {source.path: footage[source.id] for source in sources})
        watch_together([files[path] for path in watched], backend, progress, observer_of(sources))
    cast, sources = cast_of(room, sources, Watcher(footage, steps, backend), heads=heads)
    footage = {source.id: footage[source.id] for source in sources}
    recording = Recording(_main_picture(cast, sources, footage).rate, sources, footage, cast)
    if not any(s.camera and recording.frames_of(s).start < recording.frame_count for s in sources):
        path = next(source.path for source in sources if source.camera)
        raise InputError(f"{path}: no camera was running while the sound was recorded")
    return recording


def reopen_recording(
    plan: Plan, cast: Cast, probed: Mapping[str, Media] | None = None
) -> Recording:
    """The cast and the sources may have been corrected since the plan was made."""
    footage = dict(probed or footage_of(plan))
    if not any(s.camera == camera.filmed_by for s in plan.sources for camera in cast.cameras):
        raise InputError("no source belongs to any of the cast's cameras")
    for source in plan.sources:
        if source.camera and not footage[source.id].video:
            raise InputError(f"{source.path}: given as a camera, but it has no video")
        if source.fingerprint and source.fingerprint != fingerprint(source.path):
            logger.warning(f"{source.path}: has changed since it was synced.")
    sources = [
        source.model_copy(update={"duration": source.duration or footage[source.id].duration})
        for source in plan.sources
    ]
    return Recording(plan.rate, sources, footage, cast)


def _main_picture(cast: Cast, sources: list[Source], footage: dict[str, Media]) -> Picture:
    """Of the cameras on people, the largest picture among those at the commonest rate."""
    names = {c.filmed_by for c in cast.cameras if c.people} or {c.filmed_by for c in cast.cameras}
    shown = [source for source in sources if source.camera in names]
    screen_time: Counter[Fraction] = Counter()
    for source in shown:
        start, end = extent(source)
        screen_time[footage[source.id].picture.rate] += round((end - start) / 10) + 1
    pictures = [footage[source.id].picture for source in shown]
    return max(
        pictures, key=lambda p: (screen_time[p.rate], p.width >= p.height, p.width * p.height)
    )
