"""Cutting a campaign's source into pieces, each with a short clip that shows nothing else."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from shotcaller.errors import InputError
from shotcaller.media.encode import Encoding, write_video
from shotcaller.media.probe import Media, probe
from shotcaller.piloting.evidence import boxes_in
from shotcaller.rendering.mix import mix_of, programme_sound
from shotcaller.rendering.picture import Programme
from shotcaller.timeline import plan as plans
from shotcaller.timeline.plan import Plan, Shot, Style
from shotcaller_annotation import cutting
from shotcaller_annotation.models import Campaign, Piece, Source
from shotcaller_annotation.mosaics import mosaic
from shotcaller_web.edits.models import Version
from shotcaller_web.edits.plans import footage_in, localised, stored_plan
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import publish_file, store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.previews.browser import KEYFRAME_SECONDS
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.observing import pilot_job, watching_tasks
from shotcaller_workers.work import Work

PIECES_IN_A_TASK = 6
CLIPPING_A_SECOND = 30 * costs.DRAWING_A_MEGAPIXEL
COMPARED_PIXELS = 1280 * 720
ENCODING = Encoding("veryfast", 23)
Clipper = Callable[[int, int], Iterator[Path]]
"""Makes the clips of the piece with this start and end."""


def start(work: Work) -> Outcome:
    watching = watching_tasks(work) if _source(work).footage_id else []
    seconds = sum(task.seconds for task in watching) or 1
    return Outcome(then=[watching, [Next("split", Task.Queue.OBSERVE, "Splitting", seconds)]])


def split(work: Work) -> Outcome:
    source = _source(work)
    if not (spans := _spans(work, source)):
        raise InputError(f"{source.name}: it has no stretch of a second or more to show")
    made = set(source.pieces.values_list("start", flat=True))
    spans = [span for span in spans if span[0] not in made]
    tasks = []
    for first in range(0, len(spans), PIECES_IN_A_TASK):
        batch = spans[first : first + PIECES_IN_A_TASK]
        seconds = sum(end - start for start, end, _ in batch) / source.fps * CLIPPING_A_SECOND
        tasks.append(Next("clip", Task.Queue.RENDER, "Cutting pieces", seconds, {"spans": batch}))
    return Outcome(then=[tasks])


def clip(work: Work) -> Outcome:
    source, pieces = _source(work), list[Piece]()
    clipper = CLIPPERS[source.campaign.task](work, source)
    for start, end, uncertainty in (spans := work.arguments["spans"]):
        piece = Piece(team_id=source.team_id, campaign=source.campaign, source=source)
        piece.start, piece.end, piece.uncertainty = start, end, uncertainty
        piece.boxes = _boxes(work, source, start, end) if source.footage_id else []
        for file in clipper(start, end):
            piece.clip_bytes += file.stat().st_size
            piece.clips.append(store_draft(work.job, file, source.folder))
        pieces.append(piece)
        work.report(len(pieces) / len(spans))

    def publish() -> None:
        for key in (key for piece in pieces for key in piece.clips):
            publish_file(key)
        cutting.add_pieces(_source(work), pieces)

    return Outcome(publish=publish)


def _source(work: Work) -> Source:
    if not (source := Source.objects.select_related("campaign").filter(job=work.job).first()):
        raise InputError("what the campaign was to show has been deleted")
    return source


def _spans(work: Work, source: Source) -> list[cutting.Span]:
    if not source.version:
        job = pilot_job(work)
        attention, breaks = job.stage(Style(), []).attention, [piece.stop for piece in job.pieces]
        return cutting.panorama_spans(source, job.observations, attention, breaks)
    plan = stored_plan(source.version)
    if source.rival:
        return cutting.paired_spans(source, plan, stored_plan(source.rival))
    return cutting.meeting_spans(source, plan, _proxies(work, plan))


def _boxes(work: Work, source: Source, start: int, end: int) -> list[dict[str, Any]]:
    job = pilot_job(work)
    minute = next(index for index, frames in enumerate(job.pieces) if start < frames.stop)
    return cutting.boxes_of(boxes_in(job, minute), start, end, source.fps)


def _panorama(work: Work, source: Source) -> Clipper:
    proxy = probe(work.fetch(work.footage[0].proxy))
    size = proxy.picture.width, proxy.picture.height

    def clips(start: int, end: int) -> Iterator[Path]:
        yield _write(work, _stretch(proxy, source.rate, start, end, size), {"clip": proxy})

    return clips


def _meeting(work: Work, source: Source) -> Clipper:
    """The pictures come from the review copies, and the sound from the edit's own mix."""
    assert source.version
    stored = stored_plan(source.version)
    plan, proxies = localised(stored, work.paths), _proxies(work, stored)
    unrolled = {"projection": "equirectangular", "lenses": None}
    sources = [
        one if one.projection in (None, "flat") else one.model_copy(update=unrolled)
        for one in plan.sources
    ]
    plan = plan.model_copy(update={"sources": sources})

    def clips(start: int, end: int) -> Iterator[Path]:
        yield _write(work, mosaic(plan, proxies, start, end), proxies, work.media(plan))

    return clips


def _pair(work: Work, source: Source) -> Clipper:
    """Both have as many pixels, so that neither is known, or preferred, by its sharpness."""
    versions: list[Version] = [one for one in (source.version, source.rival) if one]
    videos = [(stored_plan(one), probe(work.fetch(one.video))) for one in versions]
    pixels = min(COMPARED_PIXELS, *(one.width * one.height for one in versions))

    def clips(start: int, end: int) -> Iterator[Path]:
        for plan, video in videos:
            first, last = (round(f * float(plan.rate) / source.fps) for f in (start, end))
            at, scale = cutting.programme_frame(plan, first), pixels / plan.size[0] / plan.size[1]
            width, height = (2 * round(side * scale**0.5 / 2) for side in plan.size)
            stretch = _stretch(video, str(plan.rate), at, at + last - first, (width, height))
            yield _write(work, stretch, {"clip": video}, {"clip": video})

    return clips


CLIPPERS: dict[str, Callable[[Work, Source], Clipper]] = {
    Campaign.Task.SALIENT: _panorama,
    Campaign.Task.ATTENTION: _meeting,
    Campaign.Task.PREFERENCE: _pair,
}


def _proxies(work: Work, plan: Plan) -> dict[str, Media]:
    footage = footage_in(plan, work.job.project_id)
    return {name: probe(work.fetch(one.proxy)) for name, one in footage.items()}


def _stretch(media: Media, rate: str, start: int, end: int, size: tuple[int, int]) -> Plan:
    sources = [plans.Source(id="clip", path=media.path, projection="flat")]
    shots = [Shot(source="clip", start=start, end=end)]
    return Plan.model_validate({"rate": rate, "size": size, "sources": sources, "shots": shots})


def _write(
    work: Work, plan: Plan, seen: Mapping[str, Media], heard: Mapping[str, Media] | None = None
) -> Path:
    programme, file = Programme(plan, seen), work.scratch / "clip.mp4"
    mix = mix_of(plan, heard) if heard else None
    with closing(programme.frames("linear")) as frames:
        write_video(
            file,
            frames,
            size=plan.size,
            rate=plan.rate,
            colour=programme.colour,
            encoding=ENCODING,
            sound=programme_sound(plan, heard, mix) if heard and mix and mix.tracks else None,
            keyframes=range(0, plan.frame_count, max(round(KEYFRAME_SECONDS * plan.rate), 1)),
        )
    return file
