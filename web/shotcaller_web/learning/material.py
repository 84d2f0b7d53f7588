"""What a team has to learn from, and starting the job that does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from shotcaller.errors import InputError
from shotcaller.timeline.pins import Follow, Take, View
from shotcaller.timeline.plan_file import outline_of
from shotcaller_training.teaching.cmx import parse_edl
from shotcaller_web.edits.models import Edit
from shotcaller_web.edits.plans import footage_in, media_in
from shotcaller_web.edits.versions import latest_of
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from shotcaller_web.jobs.options import TrainOptions
from shotcaller_web.learning.models import Edl
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError

MOST_EDLS = 1000
"""In a project."""


@dataclass(frozen=True)
class Material:
    spheres: list[Footage]
    """With accepted labels."""
    meetings: list[Edit]
    """With accepted labels."""
    pinned: list[Edit]
    edls: list[Edl]

    @property
    def footage(self) -> list[Footage]:
        edits = [*self.meetings, *self.pinned, *(edl.edit for edl in self.edls)]
        return list({*self.spheres, *Footage.objects.filter(edits__in=edits)})


def material_of(project: Project, options: TrainOptions) -> Material:
    """Labels are the annotation app's, which builds on this one, so they are reached by name."""
    projects = Project.objects.filter(team=project.team, id__in=options.projects or [project.id])
    is_pilot = options.kind == "pilot"
    edits = Edit.objects.filter(project__in=projects).order_by("created_at")
    directed = edits.filter(kind=Edit.Kind.PILOT if is_pilot else Edit.Kind.CUT)
    pinned = [edit for edit in directed if _has_pins(edit)] if options.pins else []
    if is_pilot:
        footage = Footage.objects.filter(project__in=projects, **_labelled("", options))
        return Material(list(footage.distinct().order_by("created_at")), [], pinned, [])
    edls = Edl.objects.filter(edit__in=edits).select_related("edit").defer("text")
    meetings = edits.filter(**_labelled("versions__", options)).distinct()
    return Material([], list(meetings), pinned, list(edls.order_by("created_at")))


def start_training(project: Project, options: TrainOptions, name: str, user_id: UUID) -> Job:
    known = Project.objects.filter(team_id=project.team_id, id__in=options.projects)
    if known.count() < len(set(options.projects)):
        raise InputError("projects: each must be one of the team's")
    if not (footage := material_of(project, options).footage):
        more = "" if options.kind == "pilot" else ", an editor's EDL"
        raise RefusalError(f"There is nothing to learn from: add labels{more} or review pins.")
    given = options.model_dump(mode="json")
    return create_job(project, Job.Kind.TRAIN, footage, options=given, name=name, user_id=user_id)


def add_edl(edit: Edit, name: str, text: str, user_id: UUID) -> Edl:
    """It is refused now, rather than in training, if it does not fit the edit's footage."""
    from shotcaller_training.teaching.conforming import conform

    plan = outline_of(latest_of(edit).plan)
    if plan.cast is None:
        raise InputError("an EDL teaches through a multi-camera edit of the same footage")
    if Edl.objects.filter(project_id=edit.project_id).count() >= MOST_EDLS:
        raise RefusalError(f"The project is at its limit of {MOST_EDLS} EDLs.")
    footage, events = footage_in(plan, edit.project_id), parse_edl(text, name)
    shots = conform(events, plan.sources, media_in(footage, Path("/")), plan.rate, name)
    return Edl.objects.create(
        team_id=edit.team_id,
        project_id=edit.project_id,
        edit=edit,
        name=name,
        shot_count=len(shots),
        skipped_count=max(len(events) - len(shots), 0),
        seconds=round(sum(shot.end - shot.start for shot in shots), 1),
        text=text,
        created_by_id=user_id,
    )


def _labelled(prefix: str, options: TrainOptions) -> dict[str, Any]:
    if options.domain:
        return {f"{prefix}labels__domain__iexact": options.domain}
    return {f"{prefix}labels__isnull": False}


def _has_pins(edit: Edit) -> bool:
    pins = outline_of(latest_of(edit).plan).pins
    return any(isinstance(pin, Follow | View | Take) for pin in pins)
