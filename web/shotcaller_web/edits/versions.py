"""Making edits and adding versions, from plans in the stored form."""

import hashlib
from uuid import UUID, uuid4

from django.db import transaction

from shotcaller.exporting.mlt import why_no_mlt
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import plan_json
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import footage_in
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError


@transaction.atomic
def create_edit(
    project: Project, name: str, plan: Plan, user_id: UUID | None, edit_id: UUID | None = None
) -> Version:
    """A job chooses `edit_id` early, so that it can store the edit's files before its row."""
    edit = Edit.objects.create(
        id=edit_id or uuid4(),
        team_id=project.team_id,
        project=project,
        name=name,
        kind=plan.job or Edit.Kind.IMPORTED,
        created_by_id=user_id,
    )
    return add_version(edit, plan, user_id)


@transaction.atomic
def add_version(
    edit: Edit, plan: Plan, user_id: UUID | None, note: str = "", base: int | None = None
) -> Version:
    """With `base`, it is refused unless that is still the latest version's number."""
    footage = footage_in(plan, edit.project_id)
    Edit.objects.select_for_update(no_key=True).get(id=edit.id)
    latest = edit.versions.order_by("-number").values_list("number", flat=True).first() or 0
    if base is not None and base != latest:
        raise RefusalError(f"The edit is at version {latest}, not {base}. Fetch it and try again.")
    content = (text := plan_json(plan)).encode()
    edit.latest = version = Version.objects.create(
        team_id=edit.team_id,
        edit=edit,
        number=latest + 1,
        note=note,
        created_by_id=user_id,
        plan=text,
        plan_bytes=len(content),
        digest=hashlib.sha256(content).hexdigest(),
        duration=float(plan.frame_count / plan.rate),
        shot_count=len(plan.shots),
        width=plan.size[0],
        height=plan.size[1],
        has_path=any(shot.view for shot in plan.shots),
        has_angles=bool(plan.angles and plan.cast),
        has_mlt=why_no_mlt(plan) is None,
    )
    edit.save(update_fields=["latest"])
    edit.footage.add(*footage.values())
    return version


def latest_of(edit: Edit) -> Version:
    """As it is now, which `edit.latest` may no longer be."""
    return edit.versions.latest("number")
