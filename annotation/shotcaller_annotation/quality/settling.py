"""Keeping pieces and standings in step. The caller holds the team's lock.

An answer changes its piece, and so the scores of all who answered it. If one of them is then
found careless, or cleared, their other pieces change in turn.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction

from shotcaller.errors import InputError
from shotcaller_annotation.answers import checked_answer
from shotcaller_annotation.models import Annotator, Assignment, Campaign, Label, Piece
from shotcaller_annotation.quality.lag import USUAL_LAG_SECONDS, lag_costs, on_time
from shotcaller_annotation.quality.people import assess, time_again
from shotcaller_annotation.quality.pieces import Hearing, Purpose
from shotcaller_annotation.quality.trails import Trail
from shotcaller_web.accounts.teams import lock_team

MOST_ROUNDS = 4
RETIMED_PIECES = 10
"""A new estimate of someone's lag redoes only their latest pieces: by then it hardly moves."""


def take_in(answer: Assignment) -> None:
    piece, annotator = answer.piece, answer.annotator
    campaign, hearing = piece.campaign, Hearing(piece)
    is_test = answer.purpose in (Purpose.QUALIFY, Purpose.GOLD)
    gold = Trail.of(piece.ruling) if is_test and piece.ruling else None
    pieces = set() if is_test else {piece.id}
    if answer.answer and any(answer.answer.get("speeds", ())):
        answer.lag_costs = lag_costs(answer.answer, piece.source.fps, hearing.tracks, gold)
        answer.save(update_fields=["lag_costs"])
        if time_again(annotator):
            pieces.update(_pieces_of(annotator)[:RETIMED_PIECES])
    if gold:
        hearing.score(answer, gold)
        answer.save(update_fields=["score", "evidence"])
        if assess(annotator, campaign.task):
            pieces.update(_pieces_of(annotator))
    settle(campaign, pieces)


def settle(campaign: Campaign, pieces: Iterable[UUID]) -> None:
    for rounds_left in reversed(range(MOST_ROUNDS)):
        people: dict[UUID, Annotator] = {}
        for piece in campaign.pieces.filter(id__in=pieces).select_related("source").iterator(50):
            (hearing := Hearing(piece)).settle()
            people |= {answer.annotator_id: answer.annotator for answer in hearing.answers}
        # The last round changes no standing, so that the pieces are left true to them.
        changed = [one for one in people.values() if rounds_left and assess(one, campaign.task)]
        pieces = {piece for person in changed for piece in _pieces_of(person)}


@transaction.atomic
def give_verdict(annotator: Annotator, verdict: str) -> None:
    lock_team(annotator.team_id)
    Annotator.objects.filter(id=annotator.id).update(verdict=verdict)
    if verdict == Annotator.Verdict.BARRED:
        held = annotator.assignments.filter(state=Assignment.State.HELD)
        held.update(state=Assignment.State.RETURNED, seat=None)
    settle(annotator.campaign, _pieces_of(annotator))


@transaction.atomic
def rule(piece: Piece, answer: object | None, *, gold: bool) -> None:
    """The owner's own answer. With none, they accept the piece's best so far."""
    lock_team(piece.team_id)
    piece.refresh_from_db()
    if piece.campaign.task == Campaign.Task.PREFERENCE:
        raise InputError("a preference study has no right answer")
    if answer is not None:
        given, tracks = checked_answer(answer, piece, whole=True), Hearing(piece).tracks
        piece.marks = on_time(given, USUAL_LAG_SECONDS, piece.source.fps, tracks)
    if piece.marks is None:
        raise InputError("answer: the piece has none yet, so give one")
    piece.ruling, piece.gold = piece.marks, gold
    piece.save(update_fields=["ruling", "gold"])
    # Made anew, the label outranks any that was imported meanwhile.
    Label.objects.filter(piece=piece).delete()
    settle(piece.campaign, [piece.id])


def _pieces_of(annotator: Annotator) -> list[UUID]:
    """Those that their answers shape, the latest first."""
    shaping = annotator.assignments.filter(state=Assignment.State.DONE, seat__isnull=False)
    return list(shaping.order_by("-touched_at").values_list("piece", flat=True))
