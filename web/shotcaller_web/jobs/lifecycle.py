"""A job's changes of state. Each is a conditional update, so of two that race, one wins."""

from django.db import transaction
from django.utils import timezone

from shotcaller.media.probe import Media
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.downloads import prepare_downloads
from shotcaller_web.files.paths import without_server_paths
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import stored_form
from shotcaller_web.jobs.dispatch import wake_worker
from shotcaller_web.jobs.models import Job, Task
from shotcaller_web.refusals import RefusalError
from shotcaller_web.webhooks.announcing import announce


@transaction.atomic
def queue(job: Job) -> None:
    """Give a job its first task, which waits until all of its footage has been checked."""
    lock_team(job.team_id)
    _release(Task.objects.create(job=job, stage=Task.FIRST_STAGE))


def succeed(job: Job) -> bool:
    """Call it in the transaction that publishes the results. False: the job had already ended."""
    if (ended := _end(job, Job.State.SUCCEEDED, progress=1)) and (version := job.version):
        transaction.on_commit(lambda: prepare_downloads(version), robust=True)
    return ended


def fail(job: Job, message: str) -> bool:
    return _end(job, Job.State.FAILED, error=without_server_paths(message))


def cancel(job: Job) -> None:
    if not _end(job, Job.State.CANCELLED) and job.state != Job.State.CANCELLED:
        raise RefusalError(f"The job has already {job.state}.")


@transaction.atomic
def retry(job: Job) -> None:
    lock_team(job.team_id)
    ended = Job.objects.filter(id=job.id, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    fresh = {"stage": "", "progress": 0, "error": "", "started_at": None, "finished_at": None}
    if not ended.update(state=Job.State.QUEUED, run=job.run + 1, notices=[], **fresh):
        raise RefusalError("Only a failed or a cancelled job can be tried again.")
    job.refresh_from_db()
    failed = job.footage.filter(state=Footage.State.FAILED)
    if job.kind == Job.Kind.INGEST:
        failed.update(state=Footage.State.CHECKING, error="")
    elif footage := failed.first():
        raise RefusalError(f"The footage cannot be used: {footage.error}")
    queue(job)


@transaction.atomic
def accept_footage(footage: Footage, media: Media, projection: str) -> None:
    """Footage can be edited as soon as it is probed. Its proxy may come later."""
    lock_team(footage.team_id)
    footage.state, footage.error = Footage.State.READY, ""
    footage.probed, footage.projection = stored_form(media), projection
    footage.save(update_fields=["state", "error", "probed", "projection"])
    first_tasks = Task.objects.filter(stage=Task.FIRST_STAGE, state=Task.State.WAITING)
    for task in first_tasks.filter(job__footage=footage).select_related("job"):
        _release(task)


def _release(task: Task) -> None:
    unchecked = task.job.footage.exclude(state=Footage.State.READY)
    if task.job.kind == Job.Kind.INGEST or not unchecked.exists():
        Task.objects.filter(id=task.id).update(state=Task.State.READY)
        wake_worker(task)


@transaction.atomic
def _end(job: Job, state: Job.State, **changes: object) -> bool:
    """Its tasks go, which is how a worker that still holds one learns to stop."""
    lock_team(job.team_id)
    unfinished = Job.objects.filter(id=job.id, run=job.run, state__in=Job.UNFINISHED)
    ended = unfinished.update(state=state, stage="", finished_at=timezone.now(), **changes)
    if Job.objects.filter(id=job.id).exists():
        job.refresh_from_db()
    if ended:
        job.tasks.all().delete()
        if job.kind == Job.Kind.INGEST:
            _refuse_unchecked_footage(job)
        announce(job)
    return bool(ended)


def _refuse_unchecked_footage(ingest: Job) -> None:
    for footage in ingest.footage.filter(state=Footage.State.CHECKING):
        footage.state = Footage.State.FAILED
        footage.error = ingest.error or f"{footage.name}: its check was cancelled"
        footage.save(update_fields=["state", "error"])
        for job in footage.jobs.filter(state=Job.State.QUEUED):
            fail(job, footage.error)
