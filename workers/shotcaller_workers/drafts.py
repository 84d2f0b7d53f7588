"""Storing a job's files so that none outlives the job unless a row names it."""

from pathlib import Path, PurePosixPath
from uuid import uuid4

from django.db import transaction
from django.db.models import F

from shotcaller_web.files.discarding import discard
from shotcaller_web.files.storage import store
from shotcaller_web.jobs.models import Draft, Job


def store_draft(job: Job, file: Path, under: str | None = None) -> str:
    """Move a file into storage under a new key, in the job's own folder unless told where."""
    own = f"{under}/{uuid4().hex}" if under else f"{job.folder}/{job.run}"
    key = f"{own}/{file.name}" if under else f"{own}/{uuid4().hex}-{file.name}"
    return store_draft_as(job, file, key)


def store_draft_as(job: Job, file: Path, key: str) -> str:
    """The key's folder is the draft, so it must hold nothing else that is to stay."""
    Draft.objects.get_or_create(folder=str(PurePosixPath(key).parent), job=job, run=job.run)
    store().put(key, file)
    return key


def publish_file(key: str, replacing: str = "") -> str:
    """Keep a draft for good. Call it in the transaction that writes its key to a row."""
    Draft.objects.filter(folder=str(PurePosixPath(key).parent)).delete()
    if replacing:
        discard(str(PurePosixPath(replacing).parent))
    return key


def discard_ended_drafts() -> None:
    ended = Draft.objects.exclude(job__state__in=Job.UNFINISHED, job__run=F("run"))
    for draft_id, folder in ended.values_list("id", "folder"):
        with transaction.atomic():
            if Draft.objects.filter(id=draft_id).delete()[0]:
                discard(folder)
