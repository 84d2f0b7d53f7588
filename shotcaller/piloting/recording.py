"""The 360° footage of one job: a clip, or several laid end to end on one clock."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import get_args

import numpy as np

from shotcaller.arrays import Floats, Ints
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.media.chapters import in_order
from shotcaller.media.panorama import lenses_of, recognise_panorama
from shotcaller.media.probe import Media, probe
from shotcaller.media.projections.layout import Layout
from shotcaller.media.sound_field import tracks_of
from shotcaller.media.spheres import Panorama, PanoramaReader, check_projection, layout_of
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.plan import Level, Mix, Plan, Projection, Source, SphereProjection
from shotcaller.timeline.rates import frame_at

MOST_CLIPS = 200


@dataclass(frozen=True)
class Recording:
    rate: Fraction
    sources: list[Source]
    footage: dict[str, Media]

    @property
    def spans(self) -> list[range]:
        """The frames that each source covers."""
        starts = [frame_at(source.offset, self.rate) for source in self.sources]
        end = starts[-1] + self.footage[self.sources[-1].id].frame_count(self.rate)
        return [range(*span) for span in zip(starts, [*starts[1:], end], strict=True)]

    @property
    def frame_count(self) -> int:
        return self.spans[-1].stop

    @property
    def pixels_per_degree(self) -> float:
        return min(self._layout(source).pixels_per_degree for source in self.sources)

    @cached_property
    def mix(self) -> Mix:
        return Mix(tracks=[t for name, clip in self.footage.items() for t in tracks_of(name, clip)])

    @property
    def gaps(self) -> list[range]:
        """Where a chapter's picture ends over a second before the next one starts."""
        lengths = (self.footage[source.id].frame_count(self.rate) for source in self.sources)
        rests = (span[length:] for span, length in zip(self.spans, lengths, strict=True))
        return [rest for rest in rests if len(rest) > self.rate]

    def levelling(self, frames: Ints) -> Floats:
        """For each frame, the turn from the sphere as a player shows it to the level one."""
        pitch, roll = np.array([source.level or (0, 0) for source in self.sources]).T
        starts = [span.start for span in self.spans[1:]]
        return sphere.orientation(0, pitch, roll)[np.searchsorted(starts, frames, "right")]

    def panoramas(self, frames: Iterable[int], threads: int | None = None) -> Iterator[Panorama]:
        """The level sphere in some frames, given in order."""
        spans = self.spans
        ends = [span.stop for span in spans]
        for index, wanted in groupby(frames, lambda frame: bisect_right(ends, frame)):
            source, level = self.sources[index], self.levelling(np.array(spans[index].start))
            media, layout = self.footage[source.id], self._layout(source)
            with PanoramaReader(media, layout, level, threads=threads) as reader:
                for frame in wanted:
                    yield reader.at(source.seconds_at(frame, self.rate))

    def _layout(self, source: Source) -> Layout:
        media = self.footage[source.id]
        return layout_of(media, source.projection or recognise_panorama(media), source.lenses)


def open_recording(
    paths: Sequence[Path],
    projection: str | None = None,
    level: Level | None = None,
    *,
    trust_shape: bool = False,
) -> Recording:
    layouts: dict[str, Projection] = {name: name for name in get_args(SphereProjection)}
    if projection is not None and projection not in layouts:
        raise InputError(f"projection {projection!r}: use one of {', '.join(layouts)}")
    if not 1 <= len(paths) <= MOST_CLIPS:
        raise InputError(f"give from 1 to {MOST_CLIPS} clips, not {len(paths)}")
    clips = in_order([probe(path) for path in paths])
    rate = max(clips, key=lambda clip: clip.duration).picture.rate
    sources: list[Source] = []
    footage: dict[str, Media] = {}
    start = 0
    for number, clip in enumerate(clips, 1):
        stem = clip.path.stem.encode(errors="replace").decode()[:200]
        name = f"{stem}-{number}" if stem in footage else stem
        found = layouts.get(projection or "") or recognise_panorama(clip, trust_shape=trust_shape)
        check_projection(clip, found)
        if start / rate + clip.duration > LONGEST_RECORDING_SECONDS:
            raise InputError(f"{clip.path}: takes the recording past the limit of 24 hours")
        sources.append(
            Source(
                id=name,
                path=clip.path.absolute(),
                offset=float(start / rate),
                duration=round(clip.duration, 6),
                camera=sources[0].id if sources else name,
                projection=found,
                lenses=lenses_of(clip) if found == "dual-fisheye" else None,
                level=level,
            )
        )
        footage[name] = clip
        start += clip.frame_count(rate)
    return Recording(rate, sources, footage)


def reopen_recording(plan: Plan, probed: Mapping[str, Media] | None = None) -> Recording:
    return Recording(plan.rate, plan.sources, dict(probed or footage_of(plan)))
