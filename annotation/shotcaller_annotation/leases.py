"""Holding a piece, and handing it in. Each change is made under the team's lock."""

import secrets
from itertools import count
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from shotcaller_annotation.answers import checked_answer
from shotcaller_annotation.choosing import Purpose, State, choose, lapsed
from shotcaller_annotation.models import Annotator, Assignment, Campaign, Piece
from shotcaller_annotation.quality.settling import take_in
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.refusals import RefusalError

LONGEST_PAUSE_SECONDS = 60
"""A longer silence than this is not counted as work."""


class PieceLostError(RefusalError):
    code = "piece_lost"


@transaction.atomic
def next_assignment(annotator: Annotator) -> Assignment | None:
    """The one that they hold, or else a new one."""
    lock_team(annotator.team_id)
    annotator.refresh_from_db(from_queryset=Annotator.objects.select_related("campaign"))
    if held := annotator.assignments.filter(state=State.HELD).first():
        _touch(held)
        return held
    if annotator.campaign.paused or not annotator.counts or not (chosen := choose(annotator)):
        return None
    piece, purpose = chosen
    made = annotator.assignments.create(
        team_id=annotator.team_id,
        piece=piece,
        purpose=purpose,
        seat=_free_seat(piece, purpose) if purpose in (Purpose.LABEL, Purpose.CHECK) else None,
        swapped=annotator.campaign.task == Campaign.Task.PREFERENCE and bool(secrets.randbits(1)),
        touched_at=timezone.now(),
    )
    return annotator.assignments.get(id=made.id)


@transaction.atomic
def save_draft(annotator: Annotator, assignment_id: UUID, answer: object) -> None:
    assignment = _locked(annotator, assignment_id)
    if assignment.state != State.HELD:
        raise PieceLostError("This piece is no longer yours.")
    assignment.answer = checked_answer(answer, assignment.piece, whole=False)
    _touch(assignment)


@transaction.atomic
def submit(annotator: Annotator, assignment_id: UUID, answer: object) -> Assignment:
    """A repeat changes nothing. Work whose seat went to another is kept and credited, as `late`."""
    assignment = _locked(annotator, assignment_id)
    if assignment.state == State.RETURNED:
        raise PieceLostError("This piece is no longer yours.")
    if assignment.state in (State.HELD, State.ABANDONED):
        assignment.answer = checked_answer(answer, assignment.piece, whole=True)
        assignment.state = State.DONE if assignment.state == State.HELD else State.LATE
        _touch(assignment)
        if assignment.state == State.DONE:
            take_in(assignment)
    return assignment


@transaction.atomic
def skip(annotator: Annotator, assignment_id: UUID) -> None:
    assignment = _locked(annotator, assignment_id)
    if assignment.state == State.HELD:
        assignment.state, assignment.seat = State.RETURNED, None
        _touch(assignment)


def _locked(annotator: Annotator, assignment_id: UUID) -> Assignment:
    lock_team(annotator.team_id)
    own = Assignment.objects.filter(annotator=annotator)
    return own.select_related("annotator", "piece__campaign", "piece__source").get(id=assignment_id)


def _free_seat(piece: Piece, purpose: str) -> int:
    seats = piece.assignments.filter(purpose=purpose)
    seats.filter(lapsed()).update(state=State.ABANDONED, seat=None)
    taken = set(seats.values_list("seat", flat=True))
    return next(seat for seat in count() if seat not in taken)


def _touch(assignment: Assignment) -> None:
    now = timezone.now()
    assignment.seconds += min((now - assignment.touched_at).total_seconds(), LONGEST_PAUSE_SECONDS)
    assignment.touched_at = now
    assignment.save()
