"""Taking a file of labels in for a clip or a meeting, and giving theirs out as one."""

from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from django.db import transaction

from shotcaller.errors import InputError
from shotcaller.timeline.rates import frame_at
from shotcaller_annotation.campaigns import check_panorama, choices_of
from shotcaller_annotation.labels import files
from shotcaller_annotation.labels.accepted import merged
from shotcaller_annotation.marks import Mark
from shotcaller_annotation.models import Chooses, Label
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.models import Edit
from shotcaller_web.edits.plans import stored_plan
from shotcaller_web.edits.versions import latest_of
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of


def import_for_footage(footage: Footage, content: bytes, domain: str, user_id: UUID) -> Label:
    check_panorama(footage)
    media = media_of(footage, Path(footage.path))
    table = files.table_in(content, files.SPHERE_COLUMNS)
    marks = files.sphere_marks(table, frame_at(media.duration, media.picture.rate))
    return _add(footage, marks, footage=footage, domain=domain, created_by_id=user_id)


def import_for_edit(edit: Edit, content: bytes, domain: str, user_id: UUID) -> Label:
    version, table = latest_of(edit), files.table_in(content, ("start", "end"))
    named = [column for column in Chooses.values if column in table.columns]
    if len(named) != 1:
        raise InputError("labels: beside start and end, give one column, camera or target")
    plan = stored_plan(version)
    choices = choices_of(plan, named[0])
    ends = [source.recording_seconds(source.duration or 0) for source in plan.sources]
    frame_count = max(plan.shots[-1].end, frame_at(max(ends), plan.rate))
    marks = files.meeting_marks(table, named[0], choices, plan.rate, frame_count)
    about = {"chooses": named[0], "choices": choices, "domain": domain, "created_by_id": user_id}
    return _add(edit, marks, version=version, **about)


def footage_file(footage: Footage, suffix: str) -> str:
    rows = files.sphere_rows(merged(footage.labels.all()))
    return _written(files.SPHERE_COLUMNS, rows, suffix, footage=footage.path)


def edit_file(edit: Edit, chooses: str | None, suffix: str) -> str:
    labels = Label.objects.filter(version__edit=edit)
    latest = labels.order_by("-created_at").values_list("chooses", flat=True).first()
    chooses = chooses or latest or Chooses.CAMERA.value
    labels, rate = labels.filter(chooses=chooses), stored_plan(latest_of(edit)).rate
    choices = sorted({name for some in labels.values_list("choices", flat=True) for name in some})
    rows = files.meeting_rows(merged(labels, choices), choices, rate)
    return _written(("start", "end", chooses), rows, suffix, edit=edit.name)


def _written(columns: Sequence[str], rows: list[files.Row], suffix: str, **about: str) -> str:
    if suffix == "json":
        return files.as_json(columns, rows, **about)
    # The engine's commands read these files, and to them each row is something to show.
    return files.as_csv(columns, (row for row in rows if row[-1] is not None))


@transaction.atomic
def _add(holder: Footage | Edit, marks: list[Mark], **fields: object) -> Label:
    lock_team(holder.team_id)
    if not (frames := [frame for frame, mark in enumerate(marks) if mark is not None]):
        raise InputError("labels: no row lies within the recording")
    place = {"team_id": holder.team_id, "project_id": holder.project_id, "start": frames[0]}
    return Label.objects.create(marks=marks[frames[0] :], frames=len(frames), **place, **fields)
