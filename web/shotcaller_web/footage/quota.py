"""How much a team may store: its footage and previews, plans and renders, and campaigns' clips."""

from uuid import UUID

from django.conf import settings
from django.db.models import Expression, F, OuterRef, Subquery, Sum
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce
from pydantic import ByteSize

from shotcaller_web.accounts.models import Team
from shotcaller_web.refusals import TooLargeError


def in_words(size: int) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")


def storage_used() -> Expression:
    """For a query of teams. An upload counts in full from its start."""

    def total(size: Combinable) -> Expression:
        sums = Team.objects.filter(id=OuterRef("id")).values(total=Sum(size))
        return Coalesce(Subquery(sums), 0)

    footage = total(F("footage_set__size") + F("footage_set__made_bytes"))
    versions = total(F("version_set__video_bytes") + F("version_set__plan_bytes"))
    return footage + versions + total(F("piece_set__clip_bytes"))


def check_room(team_id: UUID, more_bytes: int = 0) -> None:
    used = Team.objects.values_list(storage_used(), flat=True).get(id=team_id)
    if used + more_bytes > settings.TEAM_STORAGE_BYTES:
        raise TooLargeError(
            f"The team has used {in_words(used)} of its "
            f"{in_words(settings.TEAM_STORAGE_BYTES)}. Delete footage or edits to make room."
        )
