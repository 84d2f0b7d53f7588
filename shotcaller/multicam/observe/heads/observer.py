"""Observing the heads in a camera's file, flat or spherical, in pieces that run side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from shotcaller.cache import cached, fingerprint
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media
from shotcaller.media.spheres import PanoramaReader, layout_of
from shotcaller.multicam.observe.heads import detector, landmarks, ring
from shotcaller.multicam.observe.heads.crops import Canvas
from shotcaller.multicam.observe.heads.follow import HeadFollower
from shotcaller.multicam.observe.heads.head import Head
from shotcaller.multicam.observe.heads.sightings import Sightings, gathered, joined, tracks_of
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.multicam.setup.spheres import is_sphere
from shotcaller.overlap import Report, mapped, together
from shotcaller.progress import Progress
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend
from shotcaller_inference.settings import core_count

MODELS = (detector.MODEL, landmarks.FACE_MODEL, landmarks.BODY_MODEL)
VERSION = 3
"""Raise this when a change to the code changes the tracks."""
PIECE_SECONDS = 90
"""Pieces do not depend on the machine, so neither does the result."""
MOST_PIXELS_AT_ONCE = 8 * 3840 * 2160
"""The frames that decoders hold would otherwise fill the memory of a machine with many cores."""
IDLE_STEP_MOMENTS = 2 * RATE_HZ
LEAST_PRESENCE = 0.1
"""Against the person who is seen most. Below it, a face is a passer-by or a mistake."""
LEAST_PRESENCE_AT_A_TABLE = 0.005
"""There a brief track is kept, since it may be of someone who has left their seat."""

Seen = Iterator[tuple[int, list[Head | None]]]


def watch_together(
    cameras: Sequence[tuple[Source, Media]], backend: Backend, progress: Progress
) -> None:
    """Fill the cache with several files' heads, with the machine shared out among them."""
    files = list({media.path: (source, media) for source, media in cameras}.values())
    if not files:
        return
    # The longest first, so that the threads end together.
    files.sort(key=lambda file: -file[1].duration)
    lengths = [media.duration for _, media in files]
    threads = min(core_count(), len(files), *(_most_readers(media) for _, media in files))

    def watch(index: int, report: Report) -> None:
        source, media = files[index]
        share = max(media.duration / sum(lengths), 1 / threads)
        observe_heads(media, backend, source, share=share, report=report)

    together(watch, lengths, threads, partial(progress, "Watching"))


def observe_heads(
    media: Media,
    backend: Backend,
    source: Source | None = None,
    *,
    share: float = 1.0,
    report: Report = lambda _: None,
) -> HeadTracks:
    """The heads in a file, at `RATE_HZ` on its own clock; no people if it has no face.

    If `source` holds a sphere, places are fractions of the band that `ring` describes. `share` is
    of the machine's cores and memory. `report` is told how much is done, from any thread.
    """
    sphere = source if source and is_sphere(source) else None
    count = math.ceil(media.duration * RATE_HZ)
    edges = np.linspace(0, count, max(round(media.duration / PIECE_SECONDS), 1) + 1, dtype=int)
    done = dict.fromkeys((range(*pair) for pair in pairwise(edges)), 0)
    cores = max(math.ceil(share * core_count() - 0.1), 1)
    readers = max(min(cores, len(done), int(share * _most_readers(media))), 1)
    threads = cores // readers + 1

    def watch(moments: range) -> Seen:
        for moment, heads in _seen(media, sphere, moments, backend, threads):
            done[moments] = moment - moments.start
            report(sum(done.values()) / count)
            yield moment, heads

    def piece(moments: range) -> list[Sightings]:
        return gathered(watch(moments))

    def compute() -> HeadTracks:
        pieces = mapped(piece, list(done), readers)
        if sphere:
            people = joined(pieces, ring.ASPECT)
            return tracks_of(people, count, ring.ASPECT, LEAST_PRESENCE_AT_A_TABLE)
        return tracks_of(joined(pieces), count, media.picture.aspect, LEAST_PRESENCE)

    versions = [backend.describe(model).version for model in MODELS]
    layout = sphere and (sphere.projection, sphere.lenses)
    return cached(HeadTracks, (fingerprint(media.path), versions, VERSION, layout), compute)


def _most_readers(media: Media) -> int:
    """How many decoders of such a file may be open at once."""
    return max(MOST_PIXELS_AT_ONCE // (media.picture.width * media.picture.height), 1)


def _seen(
    media: Media, sphere: Source | None, moments: range, backend: Backend, threads: int
) -> Seen:
    if sphere:
        layout = layout_of(media, sphere.projection or "flat", sphere.lenses)
        with PanoramaReader(media, layout, rough=True, threads=threads) as panoramas:
            follower = ring.RingFollower(backend)
            yield from _follow(follower, moments, lambda at, _: ring.RingCanvas(panoramas.at(at)))
        return
    with FrameReader(media, rough=True, threads=threads) as frames:

        def canvas(seconds: float, is_idle: bool) -> Canvas:
            return Canvas(frames.near(seconds) if is_idle else frames.at(seconds), media.picture)

        yield from _follow(HeadFollower(media.picture.aspect, backend), moments, canvas)


def _follow(
    follower: HeadFollower, moments: range, canvas: Callable[[float, bool], Canvas]
) -> Seen:
    """While nobody is in sight, few moments are looked at, and any frame near them will do."""
    moment, is_idle = moments.start, False
    while moment < moments.stop:
        seconds = moment / RATE_HZ
        yield moment, follower.step(canvas(seconds, is_idle), seconds)
        is_idle = follower.is_idle(seconds)
        moment += IDLE_STEP_MOMENTS if is_idle else 1
