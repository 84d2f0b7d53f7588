"""A piece's answer and state, and each answer's score, from all that has been sent for it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from shotcaller_annotation.marks import Mark
from shotcaller_annotation.models import Assignment, Campaign, Label, Piece
from shotcaller_annotation.preferences import preferred
from shotcaller_annotation.quality.consensus import consensus
from shotcaller_annotation.quality.lag import on_time
from shotcaller_annotation.quality.trails import Trail
from shotcaller_annotation.tracks import Tracks

LEAST_AGREEMENT = 0.85
"""A piece is disputed if fewer of its frames than this have a majority."""
UNTRIED_TRUST = 0.8
OTHER_PERSON_CREDIT = 0.5
"""To follow another skater than the majority did is a matter of taste, and not carelessness."""
Purpose = Assignment.Purpose


class Hearing:
    """The answers to one piece."""

    def __init__(self, piece: Piece) -> None:
        self.piece, self.tracks = piece, Tracks(piece.boxes, piece.frame_count)

    @cached_property
    def answers(self) -> list[Assignment]:
        done = self.piece.assignments.filter(state=Assignment.State.DONE)
        return list(done.select_related("annotator").order_by("touched_at"))

    def marks_of(self, answer: Assignment) -> list[Mark]:
        lag = answer.annotator.lag_seconds
        return on_time(answer.answer or {}, lag, self.piece.source.fps, self.tracks)

    def score(self, answer: Assignment, reference: Trail) -> None:
        trail = Trail.of(self.marks_of(answer))
        credit = trail.likeness(reference)
        if answer.purpose == Purpose.LABEL:
            on_someone = self.tracks.people_under(trail.directions).any(-1)
            credit = np.maximum(credit, OTHER_PERSON_CREDIT * on_someone)
        answer.evidence = float(reference.marked.mean())
        answer.score = float(credit[reference.marked].mean()) if answer.evidence else None

    def settle(self) -> None:
        piece, scored = self.piece, [a for a in self.answers if a.purpose != Purpose.CHECK]
        if piece.campaign.task == Campaign.Task.PREFERENCE:
            self._count_preferences()
        else:
            reference = Trail.of(self._decide())
            for answer in scored:
                self.score(answer, reference)
            self._keep_label()
        Assignment.objects.bulk_update(scored, ["score", "evidence"])
        piece.save(update_fields=["state", "marks", "agreement"])

    def _counted(self, purpose: str) -> list[Assignment]:
        return [a for a in self.answers if a.purpose == purpose and a.annotator.counts]

    def _is_full(self) -> bool:
        labels = sum(answer.purpose == Purpose.LABEL for answer in self.answers)
        return labels >= self.piece.campaign.people_per_piece

    def _decide(self) -> list[Mark]:
        """Gives the marks that answers can be scored against."""
        piece, checks = self.piece, self._counted(Purpose.CHECK)
        majority = self._vote()
        is_agreed = (piece.agreement or 0) >= LEAST_AGREEMENT
        wanted_checks = max(piece.campaign.checks, 0 if is_agreed else 1)
        if piece.ruling or checks:
            piece.marks = piece.ruling or self.marks_of(checks[-1])
            is_final = piece.ruling or len(checks) >= wanted_checks
            piece.state = Piece.State.ACCEPTED if is_final else Piece.State.CHECKING
            return list(piece.marks)
        if piece.given:
            piece.state, piece.marks = Piece.State.CHECKING, piece.given
        elif not is_agreed:
            piece.state = Piece.State.DISPUTED if self._is_full() else Piece.State.OPEN
        elif wanted_checks:
            piece.state = Piece.State.CHECKING
        else:
            piece.state, piece.marks = Piece.State.ACCEPTED, majority
        # One person's word is no test of that person.
        return majority if piece.campaign.people_per_piece > 1 else [None] * piece.frame_count

    def _vote(self) -> list[Mark]:
        """Until all have answered, a majority is one that those still to come cannot overturn."""
        piece, voters = self.piece, self._counted(Purpose.LABEL)
        piece.marks = piece.agreement = None
        if not voters:
            return [None] * piece.frame_count
        wanted = piece.campaign.people_per_piece
        quorum = max((len(voters) if self._is_full() else wanted) // 2 + 1, min(wanted, 2))
        trust = [voter.annotator.agreement or UNTRIED_TRUST for voter in voters]
        found = consensus([Trail.of(self.marks_of(voter)) for voter in voters], trust, self.tracks)
        piece.marks = found.marks
        if len(voters) >= quorum:
            piece.agreement = float((found.support >= quorum).mean())
        return found.held_by(quorum)

    def _count_preferences(self) -> None:
        votes = [preferred(answer) for answer in self.answers]
        for answer, vote in zip(self.answers, votes, strict=True):
            if len(votes) > 1:
                answer.score, answer.evidence = (votes.count(vote) - 1) / (len(votes) - 1), 1
        self.piece.state = Piece.State.ACCEPTED if self._is_full() else Piece.State.OPEN

    def _keep_label(self) -> None:
        piece, campaign = self.piece, self.piece.campaign
        if piece.state != Piece.State.ACCEPTED:
            Label.objects.filter(piece=piece).delete()
            return
        marks: Sequence[Mark] = piece.marks or []
        label = {
            "team_id": piece.team_id,
            "project_id": campaign.project_id,
            "footage_id": piece.source.footage_id,
            "version_id": piece.source.version_id,
            "domain": campaign.domain,
            "chooses": campaign.chooses,
            "choices": piece.source.choices,
            "start": piece.start,
            "frames": sum(mark is not None for mark in marks),
            "marks": marks,
        }
        Label.objects.update_or_create(piece=piece, defaults=label)
