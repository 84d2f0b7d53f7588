"""How a campaign stands, for its owner."""

from typing import Any

from django.db.models import Avg, Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from shotcaller_annotation.models import Annotator, Assignment, Campaign, Piece
from shotcaller_annotation.preferences import comparison_of


def with_progress(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    accepted = Count("pieces", filter=Q(pieces__state=Piece.State.ACCEPTED))
    return campaigns.annotate(piece_count=Count("pieces"), accepted_count=accepted)


def with_work(annotators: QuerySet[Annotator]) -> QuerySet[Annotator]:
    return annotators.annotate(
        pieces_done=Count("assignments", filter=Q(assignments__state__in=Assignment.HANDED_IN)),
        seconds=Coalesce(Sum("assignments__seconds"), 0.0),
    )


def report_of(campaign: Campaign) -> dict[str, Any]:
    pieces, work = campaign.pieces.all(), Assignment.objects.filter(piece__campaign=campaign)
    states = dict(pieces.values_list("state").annotate(Count("id")))
    accepted = pieces.filter(state=Piece.State.ACCEPTED).values_list("source")
    frames = dict(accepted.annotate(frames=Sum(F("end") - F("start"))))
    sources = list(campaign.sources.select_related("job").order_by("created_at"))
    return {
        "pieces": {state: states.get(state, 0) for state in Piece.State.values},
        "gold": pieces.filter(gold=True).count(),
        "answers": work.filter(state__in=Assignment.HANDED_IN).count(),
        "agreement": pieces.aggregate(mean=Avg("agreement"))["mean"],
        "seconds_spent": work.aggregate(total=Sum("seconds"))["total"] or 0,
        "seconds_accepted": sum(frames.get(source.id, 0) / source.fps for source in sources),
        "jobs": [source.job for source in sources if source.job],
        "comparisons": [comparison_of(source) for source in sources if source.rival_id],
    }
