"""Deleting footage, and all that was made from it."""

from django.db import transaction
from django.utils import timezone

from shotcaller_web.accounts.models import Team
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.models import Edit
from shotcaller_web.files.discarding import discard
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.uploads import IDLE_LIFE, partial_file, uploads_folder
from shotcaller_web.jobs.models import Job
from shotcaller_web.projects.models import Project


@transaction.atomic
def delete_footage(footage: Footage) -> None:
    lock_team(footage.team_id)
    Job.objects.filter(footage=footage).delete()
    Edit.objects.filter(footage=footage).delete()
    if footage.state == Footage.State.READY:
        discard(footage.project.cache_folder)
    partial = partial_file(footage)
    transaction.on_commit(lambda: partial.unlink(missing_ok=True))
    footage.delete()


def delete_whole(holder: Project | Team) -> None:
    with transaction.atomic():
        lock_team(holder.team_id if isinstance(holder, Project) else holder.id)
        holder.delete()
    remove_abandoned_uploads()


def remove_abandoned_uploads() -> None:
    uploading = Footage.objects.filter(state=Footage.State.UPLOADING)
    uploading.filter(received_at__lt=timezone.now() - IDLE_LIFE).delete()
    # Listed first: a file that is made after the query would seem to have no row.
    files = list(uploads_folder().iterdir())
    wanted = {str(footage) for footage in uploading.values_list("id", flat=True)}
    for path in files:
        if path.stem not in wanted:
            path.unlink(missing_ok=True)
