"""Rendering on many workers: batches of pieces and the sound at once, and then the join.

Whatever an earlier video of the same edit already shows is copied from it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from shotcaller.exporting.build import VIDEO_NAME
from shotcaller.rendering.pieces import Piece
from shotcaller.rendering.video import Render
from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.plans import localised, stored_plan
from shotcaller_web.files.storage import store
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.publishing import edit_folder, publish_version, publish_video
from shotcaller_workers.work import Work

LARGEST_BATCH = 6
FEWEST_SHARED = 3
"""With fewer pieces to draw, the join draws them itself."""
URGENT_SECONDS = 60
"""So small a re-render goes before its team's long jobs."""


def start(work: Work) -> Outcome:
    return Outcome(then=rendering_steps(work, localised(_stored(work), work.places), {}))


def rendering_steps(work: Work, plan: Plan, made: dict[str, str]) -> list[list[Next]]:
    """`made` has the stored `plan` and `overview` of a version that is not yet published."""
    media = work.media(plan)
    earlier = _earlier_videos(work)
    pieces, sound = Render(plan, media).missing(_keys_in(work, earlier))
    frame_cost = costs.rendering(media.values(), plan.size) / plan.rate
    sound_cost = costs.HEARING_A_SECOND * plan.frame_count / plan.rate
    drawing = frame_cost * sum(piece.count for piece in pieces) + sound * sound_cost
    urgent = work.job.base is not None and drawing < URGENT_SECONDS

    def task(stage: str, label: str, seconds: float, **arguments: object) -> Next:
        return Next(stage, Task.Queue.RENDER, label, seconds, made | arguments, urgent)

    if len(pieces) < FEWEST_SHARED:
        return [[task("join", "Rendering", drawing + sound_cost / 5, earlier=earlier)]]
    shared = [task("draw", "Rendering", sound_cost, starts=[], sound=True)] if sound else []
    for batch in _batches(pieces):
        seconds = frame_cost * sum(piece.count for piece in batch)
        starts = [piece.frames.start for piece in batch]
        shared.append(task("draw", "Rendering", seconds, starts=starts, sound=False))
    return [shared, [task("join", "Joining", sound_cost / 5, earlier=earlier)]]


def draw(work: Work) -> Outcome:
    render, file = _render(work, _stored(work)), work.scratch / "pieces.mp4"
    pieces = [piece for piece in render.pieces if piece.frames.start in work.arguments["starts"]]
    render.draw(file, pieces, work.arguments["sound"], work.progress)
    return Outcome(result=store_draft(work.job, file))


def join(work: Work) -> Outcome:
    job, stored, file = work.job, _stored(work), work.scratch / VIDEO_NAME
    render = _render(work, stored)
    parts = _fetched(work, [*work.arguments["earlier"], *work.results("draw")])
    render.write(file, work.progress, parts)
    size = file.stat().st_size
    video = store_draft(job, file, edit_folder(job))
    listing = work.scratch / "listing"
    listing.write_text(" ".join([*(piece.key for piece in render.pieces), render.sound or ""]))
    store().put(_listing_of(video), listing)

    def publish() -> None:
        made, version = work.arguments, job.base
        if "plan" in made:
            version = publish_version(job, stored, made["overview"])
        assert version
        publish_video(job, version, video, size)

    return Outcome(publish=publish)


def _batches(pieces: Sequence[Piece]) -> Iterator[Sequence[Piece]]:
    """Large at first, since each costs a seek, and then small, so that workers end together."""
    while pieces:
        count = min(len(pieces) // 5 + 1, LARGEST_BATCH)
        yield pieces[:count]
        pieces = pieces[count:]


def _stored(work: Work) -> Plan:
    if key := work.arguments.get("plan"):
        return Plan.model_validate_json(work.fetch(key).read_bytes())
    assert work.job.base
    return stored_plan(work.job.base)


def _render(work: Work, stored: Plan) -> Render:
    plan = localised(stored, work.paths)
    return Render(plan, work.media(plan))


def _earlier_videos(work: Work) -> list[str]:
    """That of the version that the job starts from, and the edit's newest."""
    if not (base := work.job.base):
        return []
    rendered = base.edit.versions.exclude(video="").order_by("-number")
    return sorted({base.video, *rendered.values_list("video", flat=True)[:1]} - {""})


def _listing_of(video: str) -> str:
    """A video's keys lie beside it too, so that they can be read without copying it."""
    return str(PurePosixPath(video).with_name("pieces.txt"))


def _keys_in(work: Work, videos: Sequence[str]) -> set[str]:
    listings = _fetched(work, [_listing_of(video) for video in videos])
    return {key for listing in listings for key in listing.read_text().split()}


def _fetched(work: Work, keys: Sequence[str]) -> Iterator[Path]:
    """A video may have been replaced meanwhile. What it held is then drawn again."""
    for key in keys:
        work.report(0)
        with suppress(FileNotFoundError):
            if (path := work.fetch(key)).exists():
                yield path
