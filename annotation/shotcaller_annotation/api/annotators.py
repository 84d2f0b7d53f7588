"""The people in a campaign, as its owner sees them."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_annotation.joining import readmit
from shotcaller_annotation.models import Annotator
from shotcaller_annotation.quality.settling import give_verdict
from shotcaller_annotation.reports import with_work
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByTeam, Form, Rows, valid


class ByCampaign(ByTeam):
    campaign = serializers.UUIDField(required=False)


class AnnotatorSerializer(serializers.ModelSerializer[Annotator]):
    pieces_done = serializers.IntegerField()
    seconds = serializers.FloatField(help_text="Spent working.")

    class Meta:
        model = Annotator
        fields = [
            *("id", "campaign", "worker", "is_checker", "code", "standing", "verdict"),
            *("agreement", "gold_score", "lag_seconds", "pieces_done", "seconds", "created_at"),
        ]


class VerdictSerializer(Form):
    verdict = serializers.ChoiceField(
        Annotator.Verdict.values, allow_blank=True, help_text="Empty: go by their standing."
    )


class Annotators(Rows[Annotator]):
    """The answers of someone who is careless or barred have no vote."""

    queryset = with_work(Annotator.objects.all())
    serializer_class = AnnotatorSerializer
    filters = ByCampaign
    reads = writes = Role.OWNER

    @extend_schema(request=VerdictSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Trust or bar someone. Their pieces are decided again."""
        annotator = self.get_object()
        give_verdict(annotator, valid(VerdictSerializer, request.data)["verdict"])
        return self.answer(annotator)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def readmit(self, request: Request, id: UUID) -> Response:
        """Let someone join again with their id, as from another browser."""
        readmit(annotator := self.get_object())
        return self.answer(annotator)
