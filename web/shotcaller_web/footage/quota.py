"""How much a team may store: its footage, the proxies and filmstrips, and its renders."""

from uuid import UUID

from django.conf import settings
from django.db.models import Expression, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from pydantic import ByteSize

from shotcaller_web.accounts.models import Team
from shotcaller_web.refusals import TooLargeError


def in_words(size: int) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")


def with_storage_used(teams: QuerySet[Team]) -> QuerySet[Team]:
    """An upload counts in full from its start."""

    def total(column: str) -> Expression:
        sums = Team.objects.filter(id=OuterRef("id")).values(total=Sum(F(column)))
        return Coalesce(Subquery(sums), 0)

    footage = total("footage_set__size") + total("footage_set__made_bytes")
    return teams.annotate(storage_used=footage + total("version_set__video_bytes"))


def check_room(team_id: UUID, more_bytes: int = 0) -> None:
    used = with_storage_used(Team.objects.filter(id=team_id)).values("storage_used").get()
    if used["storage_used"] + more_bytes > settings.TEAM_STORAGE_BYTES:
        raise TooLargeError(
            f"The team has used {in_words(used['storage_used'])} of its "
            f"{in_words(settings.TEAM_STORAGE_BYTES)}. Delete footage or edits to make room."
        )
