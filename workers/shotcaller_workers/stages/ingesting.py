"""New footage: it is probed at once, and its checksum and review proxy follow."""

import hashlib
from pathlib import Path
from typing import cast

from shotcaller.errors import InputError
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import Media, probe
from shotcaller.media.unstitched import UnstitchedError
from shotcaller.timeline.plan import Projection
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.lifecycle import accept_footage
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.proxies import (
    FILMSTRIP_FRAMES,
    needs_unrolling,
    write_filmstrip,
    write_proxy,
)
from shotcaller_workers.work import Work

HASHED_BYTES_A_SECOND = 10**9
LONG_SECONDS = 120
"""Shorter footage has too few keyframes, so its filmstrip is made again from its proxy."""
FILMSTRIP = "filmstrip.jpg"


def check(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    media = probe(path)
    projection = _projection(media)
    hashing = footage.size / HASHED_BYTES_A_SECOND
    transcoding = media.duration * (2 * costs.decoding(media) + costs.HEARING_A_SECOND)
    steps = [
        [Next("checksum", Task.Queue.PREPARE, "Taking the checksum", hashing, urgent=True)],
        [Next("proxy", Task.Queue.PREPARE, "Making the preview", transcoding)],
    ]
    if media.video and not needs_unrolling(media, cast(Projection, projection)):
        steps[0].insert(0, Next("filmstrip", Task.Queue.QUICK, "Making the filmstrip", 0.5))
    return Outcome(publish=lambda: accept_footage(footage, media, projection), then=steps)


def checksum(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    whole = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            whole.update(block)
            work.report(file.tell() / footage.size)
    row = Footage.objects.filter(id=footage.id)
    return Outcome(publish=lambda: row.update(sha256=whole.hexdigest()))


def filmstrip(work: Work) -> Outcome:
    """From keyframes, at once, since the proxy may be minutes away."""
    ((footage, path),) = work.paths.items()
    try:
        write_filmstrip(media_of(footage, path), work.scratch / FILMSTRIP, keyframes_only=True)
    except InputError:
        return Outcome()  # Some containers cannot be sought so. It will be made from the proxy.
    return _previews(work, footage, filmstrip=work.scratch / FILMSTRIP)


def proxy(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    media = media_of(footage, path)
    file = work.scratch / ("proxy.mp4" if media.video else "proxy.m4a")
    write_proxy(media, file, work.report, cast(Projection, footage.projection or "flat"))
    if not media.video or (footage.filmstrip and media.duration >= LONG_SECONDS):
        return _previews(work, footage, proxy=file)
    write_filmstrip(probe(file), work.scratch / FILMSTRIP)
    return _previews(work, footage, proxy=file, filmstrip=work.scratch / FILMSTRIP)


def _previews(work: Work, footage: Footage, **files: Path) -> Outcome:
    """`files` are named as the footage's fields are."""
    keys = {name: store_draft(work.job, file, footage.folder) for name, file in files.items()}
    kept = {"proxy": footage.proxy, "filmstrip": footage.filmstrip} | keys
    size = sum(store().size(key) for key in kept.values() if key)

    def publish() -> None:
        Footage.objects.filter(id=footage.id).update(
            made_bytes=size,
            filmstrip_frames=FILMSTRIP_FRAMES if kept["filmstrip"] else 0,
            **{name: publish_file(key, getattr(footage, name)) for name, key in keys.items()},
        )

    return Outcome(publish=publish)


def _projection(media: Media) -> str:
    """A sphere that cannot be stitched fails. Whatever else the pilot would refuse is flat."""
    if media.video is None:
        return ""
    try:
        return recognise_panorama(media)
    except UnstitchedError:
        raise
    except InputError:
        return "flat"
