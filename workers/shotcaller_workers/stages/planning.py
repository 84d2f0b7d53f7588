"""From observations to a plan and its overview, for the first time or again."""

import time
from pathlib import Path
from typing import Any

from PIL.Image import Image

from shotcaller.progress import Progress
from shotcaller.timeline.pins import as_pins
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import plan_json
from shotcaller.verbs.arguments import as_size
from shotcaller.verbs.cut import cut
from shotcaller.verbs.replan import job_of, replan
from shotcaller.verbs.trained import SHIPPED
from shotcaller_web.edits.plans import delocalised, localised, stored_plan
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.jobs.options import (
    OPTIONS,
    CutOptions,
    EditingOptions,
    PilotOptions,
    ReplanOptions,
)
from shotcaller_web.learning.models import Kind
from shotcaller_workers.drafts import store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages import costs
from shotcaller_workers.stages.observing import pilot_job, room_of, studying_tasks, watching_tasks
from shotcaller_workers.stages.publishing import edit_folder, publish_version
from shotcaller_workers.stages.rendering import rendering_steps
from shotcaller_workers.work import Work

LONGEST_QUICK_SECONDS = 10


class NotQuickError(Exception):
    """A re-plan is observing again, as after a change of model."""


def start(work: Work) -> Outcome:
    kind = work.job.base.edit.kind if work.job.base else work.job.kind
    observing = watching_tasks(work) if kind == Job.Kind.PILOT else studying_tasks(work)
    seconds = sum(task.seconds for task in observing) / 20
    if (options := _options(work)).render:
        media = [media_of(footage, Path(footage.path)) for footage in work.footage]
        lengths = [one.duration for one in media]
        length = sum(lengths) if kind == Job.Kind.PILOT else max(lengths)
        seconds += length * costs.rendering(media, as_size(options.size))
    return Outcome(then=[observing, [Next("plan", Task.Queue.OBSERVE, "Directing", seconds)]])


def start_again(work: Work) -> Outcome:
    """A re-plan is made at once, in the quick queue, if what it needs is in the cache."""
    try:
        return _planned(work, while_quick(work))
    except NotQuickError:
        return start(work)


def while_quick(work: Work) -> Progress:
    """It raises `NotQuickError` once the engine has been observing for too long."""
    began = None

    def progress(stage: str, share: float) -> None:
        nonlocal began
        work.report(0)
        began = began or time.monotonic()
        if share < 1 and time.monotonic() - began > LONGEST_QUICK_SECONDS:
            raise NotQuickError

    return progress


def plan(work: Work) -> Outcome:
    return _planned(work, lambda *_: work.report(0))


def _planned(work: Work, progress: Progress) -> Outcome:
    local = _directed(work, progress)
    stored = delocalised(local, work.places)
    picture = work.scratch / "overview.png"
    _overview(work, local, progress).save(picture, compress_level=1)
    overview = store_draft(work.job, picture, edit_folder(work.job))
    if not _options(work).render:
        return Outcome(publish=lambda: publish_version(work.job, stored, overview))
    file = work.scratch / "plan.json"
    file.write_text(plan_json(stored), encoding="utf-8")
    made = {"plan": store_draft(work.job, file), "overview": overview}
    return Outcome(then=rendering_steps(work, local, made))


def _directed(work: Work, progress: Progress) -> Plan:
    common: dict[str, Any] = {"progress": progress, "backend": work.backend}
    is_cut = (work.job.base.edit.kind if work.job.base else work.job.kind) == Job.Kind.CUT
    common["model"] = work.model_folder(Kind.ATTENTION if is_cut else Kind.PILOT) or SHIPPED
    if work.job.base:
        again = work.options(ReplanOptions)
        base = localised(stored_plan(work.job.base), work.places)
        common["footage"] = work.media(base)
        return replan(base, pins=again.pins, style=again.style, size=again.size, **common)
    if work.job.kind == Job.Kind.CUT:
        given = work.options(CutOptions)
        return cut(
            room=room_of(work), pins=given.pins, heads=given.heads, size=given.size, **common
        )
    chosen, job = work.options(PilotOptions), pilot_job(work)
    return job.plan(
        chosen.as_style(), as_size(chosen.size), as_pins(chosen.pins, job.recording.rate)
    )


def _overview(work: Work, plan: Plan, progress: Progress) -> Image:
    if plan.cast:
        _ = work.paths  # Its thumbnails are read from the footage.
    return job_of(plan, work.backend, progress, work.media(plan)).overview(plan)


def _options(work: Work) -> EditingOptions:
    options = work.options(OPTIONS[work.job.kind])
    assert isinstance(options, EditingOptions)
    return options
