"""Rendering a plan."""

from shotcaller.exporting.build import VIDEO_NAME
from shotcaller.rendering.video import render_video
from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.plans import localised, stored_plan
from shotcaller_web.jobs.models import Task
from shotcaller_workers.drafts import store_draft
from shotcaller_workers.outcomes import Next, Outcome
from shotcaller_workers.stages.publishing import edit_folder, publish_version, publish_video
from shotcaller_workers.work import Work


def start(work: Work) -> Outcome:
    return Outcome(then=rendering_steps(work, localised(_stored(work), work.paths), {}))


def rendering_steps(work: Work, plan: Plan, made: dict[str, str]) -> list[list[Next]]:
    return [[Next("join", Task.Queue.RENDER, "Rendering", plan.frame_count / 25, made)]]


def join(work: Work) -> Outcome:
    job, stored, file = work.job, _stored(work), work.scratch / VIDEO_NAME
    plan = localised(stored, work.paths)
    render_video(plan, work.media(plan), file, work.progress)
    size = file.stat().st_size
    video = store_draft(job, file, edit_folder(job))

    def publish() -> None:
        overview = work.arguments.get("overview")
        version = publish_version(job, stored, overview) if overview else job.base
        assert version
        publish_video(job, version, video, size)

    return Outcome(publish=publish)


def _stored(work: Work) -> Plan:
    if key := work.arguments.get("plan"):
        return Plan.model_validate_json(work.fetch(key).read_bytes())
    assert work.job.base
    return stored_plan(work.job.base)
