"""Which piece an annotator gets next. The caller holds the team's lock."""

import random
from datetime import timedelta
from itertools import takewhile

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from shotcaller_annotation.models import Annotator, Assignment, Piece
from shotcaller_annotation.quality.people import PASS_MARKS

LEASE = timedelta(minutes=10)
QUALIFYING_TRIES = 2
SPARE_PIECES = 5
"""How many can be skipped or lost. With no limit, one person could leaf through all the footage."""
GOLD_CHANCES = (0, 0.1, 0.2, 0.3, 0.5, 1)
"""By the number of pieces since the last test. About one piece in five is gold."""
Purpose = Assignment.Purpose
State = Assignment.State


def lapsed() -> Q:
    """The holder keeps such a piece until somebody else is given their seat."""
    return Q(state=State.HELD, touched_at__lt=timezone.now() - LEASE)


def choose(annotator: Annotator) -> tuple[Piece, Purpose] | None:
    campaign = annotator.campaign
    unseen = campaign.pieces.exclude(assignments__annotator=annotator).only("id", "campaign")
    if annotator.is_checker:
        piece = _to_check(unseen)
        return (piece, Purpose.CHECK) if piece else None
    history = list(annotator.assignments.order_by("-created_at").defer("answer"))
    done = sum(earlier.state in Assignment.HANDED_IN for earlier in history)
    if max(done, len(history) - SPARE_PIECES) >= campaign.pieces_per_person:
        return None
    gold = unseen.filter(gold=True).order_by("?").first()
    is_new = _has_yet_to_qualify(annotator, history)
    if is_new and history and (len(history) >= QUALIFYING_TRIES or not gold):
        annotator.standing = Annotator.Standing.UNQUALIFIED
        annotator.save(update_fields=["standing"])
        return None
    if not (piece := _to_label(unseen, campaign.people_per_piece)):
        return None
    since_a_test = len(list(takewhile(lambda earlier: earlier.purpose == Purpose.LABEL, history)))
    chance = GOLD_CHANCES[min(since_a_test, len(GOLD_CHANCES) - 1)]
    if gold and (is_new or random.random() < chance):
        return gold, Purpose.QUALIFY if is_new else Purpose.GOLD
    return piece, Purpose.LABEL


def has_passed(test: Assignment, task: str) -> bool:
    return test.score is not None and test.score >= PASS_MARKS[task]


def _has_yet_to_qualify(annotator: Annotator, history: list[Assignment]) -> bool:
    """Those who began before there was any gold are not sent back to the start."""
    task = annotator.campaign.task
    is_past = any(one.purpose != Purpose.QUALIFY or has_passed(one, task) for one in history)
    return not is_past and annotator.verdict != Annotator.Verdict.TRUSTED


def _seated(purpose: Purpose) -> QuerySet[Assignment]:
    seats = Assignment.objects.filter(piece=OuterRef("id"), purpose=purpose, seat__isnull=False)
    return seats.exclude(lapsed())


def _to_label(pieces: QuerySet[Piece], people: int) -> Piece | None:
    """A piece that already has its majority waits until the others have theirs."""
    taken = _seated(Purpose.LABEL).values("piece").annotate(n=Count("id")).values("n")
    free = (
        pieces.filter(ruling__isnull=True, given__isnull=True)
        .alias(taken=Coalesce(Subquery(taken), 0))
        .filter(taken__lt=people)
        .order_by("-uncertainty", "start", "id")
    )
    undecided = free.filter(state=Piece.State.OPEN).first()
    return undecided or free.exclude(Exists(_seated(Purpose.CHECK))).first()


def _to_check(pieces: QuerySet[Piece]) -> Piece | None:
    """Checkers take turns, so that the second sees the first one's corrections."""
    free = pieces.exclude(Exists(_seated(Purpose.CHECK).filter(state=State.HELD)))
    waiting = free.filter(state__in=[Piece.State.DISPUTED, Piece.State.CHECKING])
    return waiting.order_by("-state", "-uncertainty", "start", "id").first()
