"""Promoting a model, and which one a project or a job uses."""

from collections.abc import Mapping
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from shotcaller.timeline.plan_file import outline_of
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.versions import latest_of
from shotcaller_web.jobs.models import Job
from shotcaller_web.learning.models import Choice, Kind, TrainedModel
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError


def receipt_for(model: TrainedModel, user_id: UUID) -> str:
    """It is sent only with the scores, so whoever returns it was shown them."""
    return salted_hmac("scores shown", f"{model.id} {user_id}", algorithm="sha256").hexdigest()


def promote(model: TrainedModel, user_id: UUID, receipt: str) -> None:
    if not constant_time_compare(receipt, receipt_for(model, user_id)):
        raise RefusalError("Look at the model's scores before you promote it.")
    candidate = TrainedModel.objects.filter(id=model.id, promoted_at=None)
    candidate.update(promoted_by=user_id, promoted_at=timezone.now())


@transaction.atomic
def delete_candidate(model: TrainedModel) -> None:
    lock_team(model.team_id)
    if not TrainedModel.objects.filter(id=model.id, promoted_at=None).delete()[0]:
        raise RefusalError("A promoted model is kept, since edits that it made are solved with it.")


def choices_of(project_id: UUID, kind: str) -> QuerySet[Choice]:
    """The one in force comes first."""
    choices = Choice.objects.filter(project_id=project_id, kind=kind)
    return choices.select_related("model", "created_by").order_by("-place")


def chosen(project_id: UUID, kind: str) -> TrainedModel | None:
    choice = choices_of(project_id, kind).first()
    return choice.model if choice else None


@transaction.atomic
def choose(project: Project, kind: str, model: TrainedModel | None, user_id: UUID) -> None:
    lock_team(project.team_id)
    if model and (model.kind, model.team_id) != (kind, project.team_id):
        raise RefusalError(f"That is not one of this team's {kind} models.")
    if model and not model.promoted_at:
        raise RefusalError("The model has not been promoted. Look at its scores first.")
    if model != chosen(project.id, kind):
        Choice.objects.create(
            team_id=project.team_id,
            project=project,
            kind=kind,
            place=choices_of(project.id, kind).count(),
            model=model,
            created_by_id=user_id,
        )


@transaction.atomic
def roll_back(project: Project, kind: str) -> None:
    lock_team(project.team_id)
    if (choice := choices_of(project.id, kind).first()) is None:
        raise RefusalError(f"The project has always used the shipped {kind} model.")
    choice.delete()


def models_for(job: Job) -> list[TrainedModel]:
    """A new edit is made with its project's models. An old one keeps its own, unless asked."""
    if job.base is None or job.options.get("model") == "project":
        return [model for kind in Kind.values if (model := chosen(job.project_id, kind))]
    is_correction = job.kind == Job.Kind.CORRECT
    version = latest_of(job.base.edit) if is_correction else job.base
    return makers_of(job.team_id, outline_of(version.plan).models)


def makers_of(team_id: UUID, versions: Mapping[str, str]) -> list[TrainedModel]:
    promoted = TrainedModel.objects.filter(team_id=team_id).exclude(promoted_at=None)
    found = {m.kind: m for m in promoted.defer("report") if m.versions.items() & versions.items()}
    return list(found.values())
