"""Making and changing a campaign. A job for each of its sources cuts the pieces."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import transaction

from shotcaller.errors import InputError
from shotcaller.timeline.cast import SCREENS
from shotcaller.timeline.plan import Plan
from shotcaller_annotation.models import Campaign, Chooses, Source
from shotcaller_annotation.mosaics import tiles_of
from shotcaller_annotation.quality.settling import settle
from shotcaller_web.accounts.secrets import new_secret
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.models import Version
from shotcaller_web.edits.plans import footage_in, stored_plan
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.probes import media_of
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.lifecycle import cancel
from shotcaller_web.jobs.models import Job
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError

PIECE_SECONDS: dict[str, int] = {
    Campaign.Task.SALIENT: 10,
    Campaign.Task.ATTENTION: 30,
    Campaign.Task.PREFERENCE: 20,
}


@transaction.atomic
def create_campaign(
    project: Project,
    user_id: UUID | None,
    *,
    footage: Sequence[Footage] = (),
    versions: Sequence[Version] = (),
    pairs: Sequence[tuple[Version, Version]] = (),
    **settings: Any,
) -> Campaign:
    """`salient` takes `footage`, `attention` takes `versions`, and `preference` takes `pairs`."""
    lock_team(project.team_id)
    settings.setdefault("piece_seconds", PIECE_SECONDS[settings["task"]])
    campaign = Campaign.objects.create(
        team_id=project.team_id, project=project, created_by_id=user_id, **settings
    )
    sources = [
        *map(_panorama, footage),
        *(_meeting(version, campaign.chooses) for version in versions),
        *(_pair(*pair) for pair in pairs),
    ]
    for source, files in sources:
        name = f"{campaign.name}: {source.name}"[:200]
        source.job = create_job(project, Job.Kind.CAMPAIGN, files, name=name, user_id=user_id)
        source.team_id, source.project, source.campaign = project.team_id, project, campaign
        source.save()
    return campaign


@transaction.atomic
def change_campaign(campaign: Campaign, **changes: Any) -> None:
    lock_team(campaign.team_id)
    campaign.refresh_from_db()
    before = campaign.people_per_piece, campaign.checks
    Campaign.objects.filter(id=campaign.id).update(**changes)
    campaign.refresh_from_db()
    if before != (campaign.people_per_piece, campaign.checks):
        begun = campaign.pieces.filter(assignments__seat__isnull=False)
        settle(campaign, set(begun.values_list("id", flat=True)))


def renew_links(campaign: Campaign) -> None:
    change_campaign(campaign, annotator_secret=new_secret(), checker_secret=new_secret())


@transaction.atomic
def delete_campaign(campaign: Campaign) -> None:
    """Its accepted labels stay."""
    lock_team(campaign.team_id)
    for job in Job.objects.filter(source__campaign=campaign, state__in=Job.UNFINISHED):
        cancel(job)
    Job.objects.filter(source__campaign=campaign).delete()
    campaign.delete()


def choices_of(plan: Plan, chooses: str) -> list[str]:
    if not plan.cast:
        raise InputError("the edit is not a multi-camera cut, so it has no cameras or people")
    if chooses == Chooses.CAMERA:
        return [camera.name for camera in plan.cast.cameras]
    return [*plan.cast.names, *SCREENS]


def check_panorama(footage: Footage) -> None:
    if not footage.is_panorama:
        raise InputError(f"{footage.name} is not 360° footage")


def _panorama(footage: Footage) -> tuple[Source, list[Footage]]:
    _check_proxies([footage])
    check_panorama(footage)
    rate = media_of(footage, Path(footage.path)).picture.rate
    return Source(footage=footage, name=footage.path, rate=str(rate)), [footage]


def _meeting(version: Version, chooses: str) -> tuple[Source, list[Footage]]:
    plan = stored_plan(version)
    choices = choices_of(plan, chooses)
    files = list(set(footage_in(plan, version.edit.project_id).values()))
    _check_proxies(files)
    shown = {"name": _name(version), "choices": choices, "tiles": tiles_of(plan)}
    return Source(version=version, rate=str(plan.rate), **shown), files


def _pair(version: Version, rival: Version) -> tuple[Source, list[Footage]]:
    if version == rival:
        raise InputError(f"{_name(version)} cannot be compared with itself")
    for one in (version, rival):
        if not one.video:
            raise RefusalError(f"{_name(one)} has no video yet. Render it first.")
    names = {"name": _name(version), "rival_name": _name(rival)}
    return Source(version=version, rival=rival, rate=str(stored_plan(version).rate), **names), []


def _check_proxies(files: Sequence[Footage]) -> None:
    for footage in files:
        if not footage.proxy:
            raise RefusalError(f"The review copy of {footage.name} is not ready yet.")


def _name(version: Version) -> str:
    return f"{version.edit.name}, version {version.number}"
