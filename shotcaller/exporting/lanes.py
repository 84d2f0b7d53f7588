"""Sorting a plan's sources into one lane for each camera and each microphone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from shotcaller.exporting.clips import Placement
from shotcaller.exporting.levels import LOUDEST_DB, Levels
from shotcaller.exporting.model import Lane
from shotcaller.exporting.text import one_line
from shotcaller.media.probe import Media
from shotcaller.media.sound import check_channels
from shotcaller.timeline.plan import Mix, Shot, Track

Stretch = tuple[str, int, int]
"""A source's id, and the first and the exclusive last frame of the recording that it fills."""


def angles_of(placements: Mapping[str, Placement], shots: Sequence[Shot]) -> dict[str, Lane]:
    """The angle of each source that has a picture. A camera's pieces share one."""
    cameras: dict[tuple[bool, str], dict[str, Placement]] = defaultdict(dict)
    for name, placement in placements.items():
        if placement.reel.media.video:
            camera = placement.source.camera
            cameras[camera is None, camera or name][name] = placement
    angles: dict[str, Lane] = {}
    for (_, camera), pieces in cameras.items():
        own = [shot for shot in shots if shot.source in pieces]
        clips = []
        for name, group in groupby(_stretches(pieces, own), key=lambda stretch: stretch[0]):
            stretches = list(group)
            clips += list(pieces[name].clips(stretches[0][1], stretches[-1][2]))
        angles |= dict.fromkeys(pieces, Lane(one_line(camera), clips))
    return angles


def _stretches(pieces: Mapping[str, Placement], shots: Sequence[Shot]) -> Iterator[Stretch]:
    """Each shot gets the piece that it names. Elsewhere, of two that overlap, the earlier stays."""
    covered = sorted(((p.frames, name) for name, p in pieces.items()), key=lambda c: c[0].start)

    def between(start: int, end: int) -> Iterator[Stretch]:
        for frames, name in covered:
            first, last = max(start, frames.start), min(end, frames.stop)
            if first < last:
                yield name, first, last
                start = last

    done = 0
    for shot in shots:
        yield from between(done, shot.start)
        yield shot.source, shot.start, shot.end
        done = shot.end
    yield from between(done, max(frames.stop for frames, _ in covered))


def sounds_of(placements: Mapping[str, Placement], mix: Mix) -> list[Lane]:
    """A lane for each track of the mix. One camera's pieces share it, unless they sound at once."""
    lanes: list[Lane] = []
    latest: dict[tuple[str, tuple[int, ...]], Lane] = {}
    # Where an editor's faders would not reach, all come down alike, and the balance stays.
    loudest = max((track.gain_db + max(track.idle_db, 0) for track in mix.tracks), default=0)
    gain_db = min(mix.gain_db, LOUDEST_DB - loudest)
    for track in mix.tracks:
        placement = placements[track.source]
        placement = replace(placement, levels=Levels(track, gain_db, placement.rate))
        channels, frames = _channels(track, placement.reel.media), placement.frames
        if not frames:
            continue
        name = one_line(placement.source.camera or track.source)
        lane = latest.get((name, channels))
        # Rounding can make a chapter start on the last frame of the one before it.
        if lane is None or frames.start < lane.clips[-1].end - 1:
            numbers = "+".join(str(channel + 1) for channel in channels)
            partial = len(channels) < placement.reel.channel_count
            label = f"{name} sound" if placement.reel.media.video else name
            lane = Lane(f"{label} {numbers}" if partial else label, [], channels)
            latest[name, channels] = lane
            lanes.append(lane)
        start = max(frames.start, lane.clips[-1].end if lane.clips else 0)
        lane.clips.extend(placement.clips(start, frames.stop))
    return lanes


def _channels(track: Track, media: Media) -> tuple[int, ...]:
    check_channels(media, track.channels)
    return tuple(dict.fromkeys(track.channels or range(media.sounds[0].channels)))
