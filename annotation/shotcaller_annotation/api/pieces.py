"""A campaign's pieces and their answers, as its owner sees them."""

from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_annotation.answers import Answer
from shotcaller_annotation.api import showing
from shotcaller_annotation.api.annotators import ByCampaign
from shotcaller_annotation.models import Piece
from shotcaller_annotation.preferences import preferred
from shotcaller_annotation.quality.pieces import Hearing
from shotcaller_annotation.quality.settling import rule
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import Form, Rows, described_by, valid


class PieceFilters(ByCampaign):
    state = serializers.ChoiceField(Piece.State.values, required=False)
    gold = serializers.BooleanField(required=False)


class PieceSerializer(serializers.ModelSerializer[Piece]):
    name = serializers.CharField(source="source.name", help_text="Of its footage or edit.")
    rate = serializers.CharField(source="source.rate")

    class Meta:
        model = Piece
        fields = [
            *("id", "campaign", "name", "rate", "start", "end", "state", "gold"),
            *("uncertainty", "agreement", "created_at"),
        ]


class GivenAnswerSerializer(Form):
    worker = serializers.CharField()
    purpose = serializers.CharField()
    counts = serializers.BooleanField(help_text="Whether it has a vote.")
    score = serializers.FloatField(allow_null=True)
    marks = showing.documents("With the reaction lag taken out.", required=False)
    outcome = serializers.CharField(required=False, help_text="`win`, `loss` or `tie`.")


class WholePieceSerializer(PieceSerializer):
    material = showing.MaterialSerializer()
    marks = showing.documents("The best answer so far.", allow_null=True)
    answers = GivenAnswerSerializer(many=True, help_text="The latest 25.")

    class Meta(PieceSerializer.Meta):
        fields = [*PieceSerializer.Meta.fields, "material", "marks", "answers"]


class RulingSerializer(Form):
    answer = described_by(Answer, required=False, help_text="Absent: the best answer so far.")
    gold = serializers.BooleanField(default=False, help_text="Test annotators with it.")


class Pieces(Rows[Piece]):
    """Short stretches of a campaign's sources."""

    queryset = Piece.objects.select_related("source").defer("given", "ruling", "marks", "boxes")
    serializer_class = PieceSerializer
    filters = PieceFilters
    reads = writes = Role.OWNER

    @extend_schema(responses=WholePieceSerializer)
    def retrieve(self, request: Request, id: UUID) -> Response:
        piece = self.get_object()
        hearing = Hearing(piece)
        answers = [
            {"worker": one.annotator.worker, "purpose": one.purpose, "score": one.score}
            | {"counts": one.annotator.counts}
            | (
                {"outcome": preferred(one)}
                if piece.source.rival_id
                else {"marks": hearing.marks_of(one)}
            )
            for one in hearing.answers[-25:]
        ]
        material = showing.material_of(request, piece, f"pieces/{piece.id}")
        return self.answer(piece, material=material, marks=piece.marks, answers=answers)

    @extend_schema(request=RulingSerializer)
    @action(["post"], detail=True)
    def ruling(self, request: Request, id: UUID) -> Response:
        """Settle a piece yourself, or make it gold."""
        piece, given = self.get_object(), valid(RulingSerializer, request.data)
        rule(Piece.objects.get(id=piece.id), given.get("answer"), gold=given["gold"])
        return self.answer(piece)

    @extend_schema(responses=showing.CLIP)
    def clip(self, request: Request, id: UUID, number: int) -> HttpResponseBase:
        """A piece's clip."""
        return showing.clip_response(request, self.get_object().clips, number)
