"""A job's edit. Its rows appear in one transaction, after all of its files have been stored."""

from uuid import UUID, uuid5

from shotcaller.timeline.plan import Plan
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import stored_plan
from shotcaller_web.edits.versions import add_version, create_edit
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from shotcaller_workers.drafts import publish_file


def edit_folder(job: Job) -> str:
    """Of the edit that the job adds to, or of the one that it will make."""
    return Edit(id=_edit_id(job), team_id=job.team_id, project_id=job.project_id).folder


def publish_version(job: Job, plan: Plan, overview: str) -> Version:
    if job.edit and job.base:
        note = f"Solved again from version {job.base.number}"
        version = add_version(job.edit, plan, job.created_by_id, note)
        _keep_what_overtook(job, job.base, version)
    else:
        version = create_edit(job.project, job.name, plan, job.created_by_id, _edit_id(job))
    Version.objects.filter(id=version.id).update(overview=publish_file(overview))
    Job.objects.filter(id=job.id).update(edit=version.edit_id, version=version)
    return version


def publish_video(job: Job, version: Version, video: str, size: int) -> None:
    row = Version.objects.filter(id=version.id)
    earlier = row.values_list("video", flat=True).get()
    row.update(video=publish_file(video, earlier), video_bytes=size)
    Job.objects.filter(id=job.id).update(version=version)


def _keep_what_overtook(job: Job, base: Version, made: Version) -> None:
    """What was corrected while the job ran stays the latest, and the job's changes are added."""
    between = base.edit.versions.filter(number__gt=base.number, number__lt=made.number)
    # With an earlier one among them, the job was meant to branch from an old version.
    if between.filter(created_at__lt=job.created_at).exists():
        return
    if overtaking := between.order_by("-number").first():
        note = f"Kept version {overtaking.number}, which was made meanwhile"
        kept = add_version(base.edit, stored_plan(overtaking), overtaking.created_by_id, note)
        changes = {name: job.options[name] for name in ("pins", "style", "size")}
        create_job(
            job.project, Job.Kind.CORRECT, base=kept, options=changes, user_id=job.created_by_id
        )


def _edit_id(job: Job) -> UUID:
    return job.edit_id or uuid5(job.id, "edit")
