"""From a set-up to a recording: its files are observed, synced and cast."""

import math
from collections import Counter
from fractions import Fraction

from shotcaller.errors import InputError
from shotcaller.media.probe import Media, Picture
from shotcaller.multicam.attend.faces import Watcher
from shotcaller.multicam.casting.cast import cast_of, preset_of
from shotcaller.multicam.observe.heads.observer import watch_together
from shotcaller.multicam.recording import Recording
from shotcaller.multicam.setup.footage import open_files, watched_files
from shotcaller.multicam.setup.room import Room
from shotcaller.multicam.setup.spheres import (
    check_table,
    is_sphere,
    projected,
    spheres_in,
    with_chapters,
    with_spheres,
)
from shotcaller.multicam.steps import STEP_RATE, extent
from shotcaller.multicam.sync.sources import study, synced_sources
from shotcaller.progress import Progress
from shotcaller.timeline.cast import Cast
from shotcaller.timeline.plan import DEFAULT_SIZE, Source
from shotcaller_inference.backend import Backend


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
        watched = watched_files(room, files)
        cameras = [(source, footage[source.id]) for source in sources if source.path in watched]
        watch_together(cameras, backend, progress)
    cast, sources = cast_of(room, sources, Watcher(footage, steps, backend), heads=heads)
    footage = {source.id: footage[source.id] for source in sources}
    recording = Recording(_main_picture(cast, sources, footage).rate, sources, footage, cast)
    if not any(s.camera and recording.frames_of(s).start < recording.frame_count for s in sources):
        path = next(source.path for source in sources if source.camera)
        raise InputError(f"{path}: no camera was running while the sound was recorded")
    return recording


def observe_file(
    room: Room, media: Media, backend: Backend, progress: Progress, *, heads: bool
) -> None:
    """One file's share of the slow work, which is then in the cache."""
    files = {media.path: media}
    room = with_spheres(room, files)
    study(room, media)
    if heads and watched_files(room, files):
        source = projected(Source(id="file", path=media.path), spheres_in(room, files))
        watch_together([(source, media)], backend, progress)


def natural_size(recording: Recording) -> tuple[int, int]:
    """That of the main cameras, reduced to HD."""
    if any(map(is_sphere, recording.sources)):
        return DEFAULT_SIZE
    picture = _main_picture(recording.cast, recording.sources, recording.footage)
    width, height = picture.height * picture.aspect, picture.height
    scale = min(max(DEFAULT_SIZE) / max(width, height), 1)
    return max(2 * round(width * scale / 2), 16), max(2 * round(height * scale / 2), 16)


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
