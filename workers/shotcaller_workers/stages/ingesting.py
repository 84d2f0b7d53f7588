"""New footage: it is probed at once, and its checksum and review proxy follow."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import cast

from shotcaller.errors import InputError
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import Media, probe
from shotcaller.media.unstitched import UnstitchedError
from shotcaller.timeline.plan import Projection
from shotcaller_web.files.discarding import discard
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.lifecycle import accept_footage
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.previews.filmstrips import FILMSTRIP_FRAMES, write_filmstrip
from shotcaller_workers.previews.proxies import write_proxy
from shotcaller_workers.previews.spheres import SphereProxy
from shotcaller_workers.stages import costs
from shotcaller_workers.work import Work

HASHED_BYTES_A_SECOND = 10**9
SECONDS_A_KEYFRAME = 10
"""At most, as a rule. Short footage has too few, so its filmstrip is made again from its proxy."""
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
    if media.video and _is_stored_as_shown(media, projection):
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
    media, file = media_of(footage, path), work.scratch / FILMSTRIP
    count = min(math.ceil(media.duration / SECONDS_A_KEYFRAME), FILMSTRIP_FRAMES)
    try:
        write_filmstrip(media, file, count, keyframes_only=True)
    except InputError:
        return Outcome()  # Some containers cannot be sought so. It will be made from the proxy.
    return Outcome(publish=_previews(work, footage, count, filmstrip=file))


def proxy(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    media, sphere = media_of(footage, path), sphere_proxy(work, footage)
    files = {"proxy": work.scratch / ("proxy.mp4" if media.video else "proxy.m4a")}
    if sphere:
        sphere.write(files["proxy"], work.report)
    else:
        write_proxy(media, files["proxy"], work.report)
    if media.video and footage.filmstrip_frames < FILMSTRIP_FRAMES:
        files["filmstrip"] = work.scratch / FILMSTRIP
        write_filmstrip(probe(files["proxy"]), files["filmstrip"])
    publish_previews = _previews(work, footage, FILMSTRIP_FRAMES if media.video else 0, **files)

    def publish() -> None:
        publish_previews()
        if sphere:
            discard(sphere.folder)

    return Outcome(publish=publish)


def sphere_proxy(work: Work, footage: Footage) -> SphereProxy | None:
    if not footage.is_panorama:
        return None
    media = media_of(footage, work.paths[footage])
    return SphereProxy(footage, media, cast(Projection, footage.projection), work.scratch)


def _previews(work: Work, footage: Footage, frames: int, **files: Path) -> Callable[[], None]:
    """Stores them, and gives what publishes them. `files` are named as the footage's fields are."""
    keys = {name: store_draft(work.job, file, footage.folder) for name, file in files.items()}
    kept = {"proxy": footage.proxy, "filmstrip": footage.filmstrip} | keys
    size = sum(store().size(key) for key in kept.values() if key)

    def publish() -> None:
        Footage.objects.filter(id=footage.id).update(
            made_bytes=size,
            filmstrip_frames=frames,
            **{name: publish_file(key, getattr(footage, name)) for name, key in keys.items()},
        )

    return publish


def _is_stored_as_shown(media: Media, projection: str) -> bool:
    return projection == "flat" or (projection == "equirectangular" and not any(media.picture.pose))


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
