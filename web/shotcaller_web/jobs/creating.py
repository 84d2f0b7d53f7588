"""Making a job, once whatever can be seen to be wrong with it has been refused."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from uuid import UUID

from django.db import transaction
from pydantic import ValidationError

from shotcaller.errors import InputError, first_problem
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.documents import checked
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.quota import check_room
from shotcaller_web.jobs.lifecycle import queue
from shotcaller_web.jobs.models import Job
from shotcaller_web.jobs.options import OPTIONS, CutOptions, Options
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError

MOST_UNFINISHED_JOBS = 1000


@transaction.atomic
def create_job(
    project: Project,
    kind: str,
    footage: Sequence[Footage] = (),
    *,
    base: Version | None = None,
    options: Mapping[str, object] | None = None,
    name: str = "",
    user_id: UUID | None = None,
) -> Job:
    """A job on an edit starts from `base`, and takes that edit's footage."""
    lock_team(project.team_id)
    if base:
        footage = list(base.edit.footage.all())
        if kind == Job.Kind.REPLAN and base.edit.kind == Edit.Kind.IMPORTED:
            raise InputError("the edit was not made by a director, so it cannot be solved again")
        if kind == Job.Kind.ANGLES and not base.has_angles:
            raise InputError("the edit has no virtual cameras to render")
    chosen = _checked(kind, options or {}, footage)
    if kind != Job.Kind.INGEST:
        _check_usable(footage)
        _check_load(project)
    job = Job.objects.create(
        team_id=project.team_id,
        project=project,
        kind=kind,
        name=name or (base.edit.name if base else _default_name(kind, project, footage)),
        options=chosen.model_dump(mode="json"),
        edit=base.edit if base else None,
        base=base,
        created_by_id=user_id,
    )
    job.footage.set(footage)
    queue(job)
    return job


@transaction.atomic
def create_once(
    team_id: UUID, key: str, request: object, create: Callable[[], Job]
) -> tuple[Job, bool]:
    """The job that was first made under this key, and whether that was just now."""
    digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
    lock_team(team_id)
    if key and (earlier := Job.objects.filter(team_id=team_id, idempotency_key=key).first()):
        if earlier.request_digest != digest:
            raise RefusalError("This Idempotency-Key was used for a different request.")
        return earlier, False
    job = create()
    job.idempotency_key, job.request_digest = key, digest
    job.save(update_fields=["idempotency_key", "request_digest"])
    return job, True


def _checked(kind: str, options: Mapping[str, object], footage: Sequence[Footage]) -> Options:
    chosen = checked(OPTIONS[kind], options, "options")
    if isinstance(chosen, CutOptions):
        try:
            chosen.as_room({item.id: Path("/", item.original) for item in footage})
        except ValidationError as error:
            raise InputError(f"options: {first_problem(error)}") from error
    return chosen


def _check_usable(footage: Sequence[Footage]) -> None:
    for item in footage:
        if item.state == Footage.State.UPLOADING:
            raise RefusalError(f"{item.name} is still being uploaded.")
        if item.state == Footage.State.FAILED:
            raise RefusalError(f"The footage cannot be used: {item.error}")


def _check_load(project: Project) -> None:
    check_room(project.team_id)
    unfinished = Job.objects.filter(team_id=project.team_id, state__in=Job.UNFINISHED)
    if unfinished.count() >= MOST_UNFINISHED_JOBS:
        raise RefusalError(f"The team is at its limit of {MOST_UNFINISHED_JOBS} unfinished jobs.")


def _default_name(kind: str, project: Project, footage: Sequence[Footage]) -> str:
    if kind == Job.Kind.INGEST:
        return footage[0].name
    return PurePosixPath(footage[0].name).stem if kind == Job.Kind.PILOT else project.name
