"""The 360° footage of one job: a clip, or several laid end to end on one clock."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import get_args

from shotcaller.arrays import Pixels
from shotcaller.errors import InputError
from shotcaller.media.frames import FrameReader, planes
from shotcaller.media.panorama import left_eye, recognise_panorama
from shotcaller.media.probe import Media, Picture, probe
from shotcaller.piloting.chapters import in_order
from shotcaller.rendering.video import footage_of
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS
from shotcaller.timeline.plan import Mix, Plan, Projection, Source, Track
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
        end = starts[-1] + _frame_count(self.footage[self.sources[-1].id], self.rate)
        return [range(*span) for span in zip(starts, [*starts[1:], end], strict=True)]

    @property
    def frame_count(self) -> int:
        return self.spans[-1].stop

    @property
    def pixels_per_degree(self) -> float:
        return min(
            self.footage[source.id].picture.width
            / (720 if source.projection == "side-by-side" else 360)
            for source in self.sources
        )

    @property
    def mix(self) -> Mix:
        heard = [(name, media.sounds[0]) for name, media in self.footage.items() if media.sounds]
        # Four channels on a 360° camera are a sound field, whatever layout the file claims.
        return Mix(
            tracks=[
                Track(source=name, channels=[0, 1, 2, 3], ambisonic=True)
                if sound.channels == 4 or sound.layout.startswith("ambisonic")
                else Track(source=name)
                for name, sound in heard
            ]
        )

    def panoramas(self, frames: Iterable[int]) -> Iterator[tuple[list[Pixels], Picture]]:
        """Y, U and V of some frames, given in order."""
        ends = [span.stop for span in self.spans]
        for index, wanted in groupby(frames, lambda frame: bisect_right(ends, frame)):
            source = self.sources[index]
            media = self.footage[source.id]
            with FrameReader(media) as reader:
                for frame in wanted:
                    decoded = reader.at(source.seconds_at(frame, self.rate))
                    yield left_eye(planes(decoded), source.projection), media.picture


def open_recording(
    paths: Sequence[Path], projection: str | None = None, *, trust_shape: bool = False
) -> Recording:
    layouts: dict[str, Projection] = {name: name for name in get_args(Projection) if name != "flat"}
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
            )
        )
        footage[name] = clip
        start += _frame_count(clip, rate)
    return Recording(rate, sources, footage)


def reopen_recording(plan: Plan) -> Recording:
    return Recording(plan.rate, plan.sources, footage_of(plan))


def _frame_count(clip: Media, rate: Fraction) -> int:
    return max(frame_at(clip.duration, rate), 1)
