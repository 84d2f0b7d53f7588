"""New footage: it is probed at once, and its checksum and review proxy follow."""

import hashlib

from shotcaller.errors import InputError
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import Media, probe
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.lifecycle import accept_footage
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.proxies import FILMSTRIP_FRAMES, write_filmstrip, write_proxy
from shotcaller_workers.work import Work

HASHED_BYTES_A_SECOND = 10**9


def check(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    media = probe(path)
    projection = _projection(media)
    hashing = footage.size / HASHED_BYTES_A_SECOND
    transcoding = media.duration * (2 * costs.decoding(media) + costs.HEARING_A_SECOND)
    return Outcome(
        publish=lambda: accept_footage(footage, media, projection),
        then=[
            [Next("checksum", Task.Queue.PREPARE, "Taking the checksum", hashing, urgent=True)],
            [Next("proxy", Task.Queue.PREPARE, "Making the preview", transcoding)],
        ],
    )


def checksum(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    whole = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            whole.update(block)
            work.report(file.tell() / footage.size)
    row = Footage.objects.filter(id=footage.id)
    return Outcome(publish=lambda: row.update(sha256=whole.hexdigest()))


def proxy(work: Work) -> Outcome:
    ((footage, path),) = work.paths.items()
    media = media_of(footage, path)
    made = {"proxy": work.scratch / ("proxy.mp4" if media.video else "proxy.m4a")}
    write_proxy(media, made["proxy"], work.report, panorama=footage.projection != "flat")
    if media.video:
        made["filmstrip"] = work.scratch / "filmstrip.jpg"
        write_filmstrip(probe(made["proxy"]), made["filmstrip"])
    size = sum(file.stat().st_size for file in made.values())
    keys = {name: store_draft(work.job, file, footage.folder) for name, file in made.items()}

    def publish() -> None:
        Footage.objects.filter(id=footage.id).update(
            made_bytes=size,
            filmstrip_frames=FILMSTRIP_FRAMES if media.video else 0,
            **{name: publish_file(key, getattr(footage, name)) for name, key in keys.items()},
        )

    return Outcome(publish=publish)


def _projection(media: Media) -> str:
    """Whatever the pilot would refuse is flat here. A pilot job on it gives the reason."""
    if media.video is None:
        return ""
    try:
        return recognise_panorama(media)
    except InputError:
        return "flat"
