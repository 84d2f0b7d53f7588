"""The footage of one multi-camera job: synced, with everyone's part known."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from shotcaller.arrays import Ints
from shotcaller.cache import fingerprint
from shotcaller.errors import InputError
from shotcaller.media.probe import Media
from shotcaller.multicam.steps import STEP_RATE, covered_frames
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.cast import Cast
from shotcaller.timeline.plan import Plan, Source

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
        return covered_frames(source, self.rate)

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

    def frames_at(self, steps: Ints) -> Ints:
        return np.round(steps * float(self.rate / STEP_RATE)).astype(int)

    def steps_at(self, frames: Ints) -> Ints:
        nearest = np.round(frames * float(STEP_RATE / self.rate)).astype(int)
        return np.asarray(np.minimum(nearest, self.step_count - 1))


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
