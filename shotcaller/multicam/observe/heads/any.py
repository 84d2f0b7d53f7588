"""Observing the heads in any camera's file, flat or spherical."""

from collections.abc import Callable, Iterator, Sequence

from shotcaller.cache import cached, fingerprint
from shotcaller.media.probe import Media
from shotcaller.media.spheres import PanoramaReader, layout_of
from shotcaller.multicam.observe.heads import observer as observe
from shotcaller.multicam.observe.heads.head import Head
from shotcaller.multicam.observe.heads.ring import ASPECT, RingCanvas, RingFollower
from shotcaller.multicam.observe.heads.tracks import RATE_HZ, HeadTracks
from shotcaller.progress import Progress, silent
from shotcaller.timeline.plan import Source
from shotcaller_inference.backend import Backend

REVISION = 1
"""Raise this when a change to `ring` changes the tracks."""
Observer = Callable[[Media, Backend, Progress], HeadTracks]


def is_sphere(source: Source) -> bool:
    return source.projection not in (None, "flat")


def heads_of(
    source: Source, media: Media, backend: Backend, progress: Progress = silent
) -> HeadTracks:
    """On a sphere, places are fractions of the band that `ring` describes."""
    if not is_sphere(source):
        return observe.observe_heads(media, backend, progress)

    def sightings(count: int) -> Iterator[tuple[int, list[Head | None]]]:
        follower, moment = RingFollower(backend), 0
        layout = layout_of(media, source.projection or "flat", source.lenses)
        with PanoramaReader(media, layout) as reader:
            while moment < count:
                seconds = moment / RATE_HZ
                yield moment, follower.step(RingCanvas(reader.at(seconds)), seconds)
                moment += observe.IDLE_STEP_MOMENTS if follower.is_idle(seconds) else 1

    versions = [backend.describe(model).version for model in observe.MODELS]
    key = fingerprint(media.path), versions, observe.REVISION, source.projection, source.lenses
    # A brief track is kept, since it may be of someone who has left their seat.
    return cached(
        HeadTracks,
        (*key, REVISION),
        lambda: observe.tracks_of(media, sightings, ASPECT, progress, least_presence=0.005),
    )


def observer_of(sources: Sequence[Source]) -> Observer:
    by_path = {source.path: source for source in sources}
    return lambda media, *rest: heads_of(by_path[media.path], media, *rest)
