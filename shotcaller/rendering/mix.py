"""The programme's sound: one continuous stereo mix, whatever the picture does."""

import math
from collections.abc import Iterator, Mapping
from itertools import repeat

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry import sphere
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.probe import Media
from shotcaller.media.sound import read_sound
from shotcaller.rendering.limiter import limited
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan import Mix, Plan, Track

BLOCK = SAMPLE_RATE // 2
SPLICE_FADE_SECONDS = 0.008
DUCK_FADE_SECONDS = 0.08


def mix_of(plan: Plan, footage: Mapping[str, Media]) -> Mix:
    if plan.sound is not None:
        return plan.sound
    heard = [source for source in plan.sources if footage[source.id].sounds]
    chosen = [source for source in heard if footage[source.id].video is None]
    if heard and not chosen:
        camera = heard[0].camera
        chosen = [source for source in heard if camera and source.camera == camera] or heard[:1]
    return Mix(tracks=[Track(source=source.id) for source in chosen])


def programme_sound(plan: Plan, footage: Mapping[str, Media], mix: Mix) -> Iterator[Floats]:
    """Stereo blocks that last exactly as long as the picture."""
    blocks = _summed(plan, footage, mix)
    return blocks if mix.ceiling_db is None else limited(blocks, mix.ceiling_db)


def _summed(plan: Plan, footage: Mapping[str, Media], mix: Mix) -> Iterator[Floats]:
    ambisonic = any(track.ambisonic for track in mix.tracks)
    path = np.nan_to_num(programme_path(plan)) if ambisonic else None
    ranges, done = plan.ranges, 0
    for start, end in ranges:
        # Counted from the programme's start, so that rounding never adds up.
        count = round((done + end - start) / plan.rate * SAMPLE_RATE)
        count -= round(done / plan.rate * SAMPLE_RATE)
        views = None if path is None else path[done : done + end - start]
        tracks = [_track(plan, footage[t.source], t, start, views) for t in mix.tracks]
        for first in range(0, count, BLOCK):
            block = np.zeros((BLOCK, 2), np.float32)
            for track in tracks:
                block += next(track, 0)
            samples = np.arange(first, min(first + BLOCK, count))
            gain = np.full(len(samples), 10 ** (mix.gain_db / 20))
            if start != ranges[0][0]:
                gain *= np.minimum(samples / (SPLICE_FADE_SECONDS * SAMPLE_RATE), 1)
            if end != ranges[-1][1]:
                gain *= np.minimum((count - samples) / (SPLICE_FADE_SECONDS * SAMPLE_RATE), 1)
            yield block[: len(samples)] * gain[:, None]
        done += end - start


def _track(
    plan: Plan, media: Media, track: Track, start_frame: int, views: Floats | None
) -> Iterator[Floats | int]:
    source, rate = plan.source(track.source), float(plan.rate)
    # Sound that outlasts its picture would play over the start of the next chapter.
    audible = source.span or (0.0, media.duration)
    start_seconds, block_seconds = source.seconds_at(start_frame, plan.rate), BLOCK / SAMPLE_RATE
    first, last = ((edge - start_seconds) / source.speed / block_seconds for edge in audible)
    waited = max(math.floor(first), 0)
    yield from repeat(0, waited)
    blocks = read_sound(
        media,
        track.channels,
        start_seconds=start_seconds + waited * block_seconds * source.speed,
        sample_rate=SAMPLE_RATE,
        block=BLOCK,
        speed=source.speed,
    )
    active = np.array(track.active or [], float).reshape(-1, 2) / rate
    for index, block in zip(range(waited, math.ceil(last)), blocks, strict=False):
        elapsed = (index * BLOCK + np.arange(BLOCK)) / SAMPLE_RATE
        if track.ambisonic and views is not None:
            block = _heard_from(views, elapsed * rate, block, media)
        gain = np.full(BLOCK, 10 ** (track.gain_db / 20), np.float32)
        if track.active is not None:
            idle = 10 ** (track.idle_db / 20)
            gain *= idle + (1 - idle) * _openness(active, start_frame / rate + elapsed)
        if not first <= index <= last - 1:
            own = start_seconds + elapsed * source.speed
            inside = np.minimum(own - audible[0], audible[1] - own)
            gain *= np.clip(inside / SPLICE_FADE_SECONDS, 0, 1) if source.span else own < audible[1]
        yield block * gain[:, None]


def _openness(active: Floats, seconds: Floats) -> Floats:
    """1 inside the ranges, fading to 0 just outside them."""
    reach = active + np.array([-DUCK_FADE_SECONDS, DUCK_FADE_SECONDS])
    level = np.zeros(len(seconds))
    for start, end in reach[(reach[:, 0] < seconds[-1]) & (reach[:, 1] > seconds[0])]:
        level = np.maximum(level, np.minimum(seconds - start, end - seconds) / DUCK_FADE_SECONDS)
    return np.minimum(level, 1)


def _heard_from(views: Floats, frames: Floats, field: Floats, media: Media) -> Floats:
    """First-order ambisonics through two cardioids that point left and right of the view."""
    known = np.arange(int(frames[0]), int(frames[-1]) + 2)
    yaw, pitch, roll, _ = views[np.minimum(known, len(views) - 1)].T
    # The microphones are tilted with the lenses, so the picture's pose is theirs too.
    turn = media.video.turn if media.video else np.eye(3)
    orientation = turn.T @ sphere.orientation(yaw, pitch, roll)
    # W, Y, Z, X are pressure and the velocity from the left, from above and from the front.
    velocity = field[:, 1:] * [-1, 1, 1]
    stereo = []
    for side in (-1, 1):
        axes = sphere.turned(orientation, sphere.direction(65 * side, 0))
        along = sum(np.interp(frames, known, axes[:, k]) * velocity[:, k] for k in range(3))
        stereo.append((field[:, 0] + along) / 2)
    return np.stack(stereo, axis=1)
