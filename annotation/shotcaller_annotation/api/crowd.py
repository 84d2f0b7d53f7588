"""What an annotator can do. Their token opens these addresses, and no others."""

from typing import Any, cast
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from shotcaller_annotation import joining, leases
from shotcaller_annotation.answers import Answer
from shotcaller_annotation.api import showing
from shotcaller_annotation.choosing import Purpose, State, has_passed
from shotcaller_annotation.models import Annotator, Assignment
from shotcaller_annotation.quality.pieces import Hearing
from shotcaller_web.api.authentication import ByToken
from shotcaller_web.api.base import Form, described_by, valid
from shotcaller_web.jobs.models import Job
from shotcaller_web.rate_limits import count

REQUESTS_PER_MINUTE = 600


class ByAnnotatorToken(ByToken):
    def authenticate(self, request: Request) -> tuple[None, Any]:
        token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")[2]
        if not (annotator := joining.annotator_by_token(token.strip())):
            raise AuthenticationFailed("Join the campaign by its link first.")
        count(str(annotator.id), REQUESTS_PER_MINUTE)
        return None, annotator


class _Described(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = ByAnnotatorToken
    name = "annotator"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class EnrolmentSerializer(Form):
    secret = serializers.CharField(max_length=64, help_text="The last part of the link.")
    worker = serializers.CharField(max_length=100, help_text="Their id on the crowd platform.")


class AnnotatorTokenSerializer(Form):
    token = serializers.CharField()


class AssignmentSerializer(Form):
    id = serializers.UUIDField()
    purpose = serializers.ChoiceField(["qualify", "label", "check"])
    material = showing.MaterialSerializer()
    draft = described_by(Answer, allow_null=True)
    marks = showing.documents("For a checker: the answer to verify.", allow_null=True)
    others = showing.documents("For a checker: the marks of each answer so far.")


class StepSerializer(Form):
    worker = serializers.CharField()
    done = serializers.IntegerField(help_text="The pieces that they have handed in.")
    assignment = AssignmentSerializer(allow_null=True)
    waiting = serializers.BooleanField(help_text="There is no piece now, but more may come.")
    unqualified = serializers.BooleanField()
    code = serializers.CharField(allow_null=True, help_text="Given once there is no piece.")


class HandedInSerializer(Form):
    answer = described_by(Answer)


class ReceiptSerializer(Form):
    passed = serializers.BooleanField(allow_null=True, help_text="Of a qualifying piece.")


class Enrol(APIView):
    authentication_classes = permission_classes = ()

    @extend_schema(request=EnrolmentSerializer, responses={201: AnnotatorTokenSerializer})
    def post(self, request: Request) -> Response:
        """Join a campaign. It needs no account."""
        return Response({"token": joining.join(**valid(EnrolmentSerializer, request.data))}, 201)


class CrowdView(APIView):
    authentication_classes = [ByAnnotatorToken]
    permission_classes = throttle_classes = ()

    @property
    def annotator(self) -> Annotator:
        return cast(Annotator, self.request.auth)


class Next(CrowdView):
    @extend_schema(request=None, responses=StepSerializer)
    def post(self, request: Request) -> Response:
        """The piece that the annotator holds, or else a new one, or else their code."""
        annotator = self.annotator
        held, campaign = leases.next_assignment(annotator), annotator.campaign
        done = annotator.assignments.filter(state__in=Assignment.HANDED_IN).count()
        is_cutting = campaign.sources.filter(job__state__in=Job.UNFINISHED).exists()
        may_go_on = annotator.counts and (annotator.is_checker or done < campaign.pieces_per_person)
        step = {
            "worker": annotator.worker,
            "done": done,
            "assignment": held and self._shown(held),
            "waiting": not held and may_go_on and (campaign.paused or is_cutting),
            "unqualified": annotator.standing == "unqualified" and not annotator.counts,
            "code": (campaign.completion_code or annotator.code) if done and not held else None,
        }
        return Response(step)

    def _shown(self, held: Assignment) -> dict[str, Any]:
        """A gold piece looks like any other."""
        piece, marks, others = held.piece, None, []
        if held.purpose == Purpose.CHECK:
            hearing, marks = Hearing(piece), piece.marks
            others = [hearing.marks_of(one) for one in hearing.answers if one.annotator.counts]
        return {
            "id": held.id,
            "purpose": Purpose.LABEL if held.purpose == Purpose.GOLD else held.purpose,
            "material": showing.material_of(self.request, piece, f"crowd/assignments/{held.id}"),
            "draft": held.answer,
            "marks": marks,
            "others": others,
        }


class Work(CrowdView):
    @extend_schema(request=HandedInSerializer, responses={204: None})
    def patch(self, request: Request, id: UUID) -> Response:
        """Save a draft. It renews the lease."""
        leases.save_draft(self.annotator, id, valid(HandedInSerializer, request.data)["answer"])
        return Response(status=204)

    @extend_schema(request=HandedInSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Hand a piece in. It is safe to repeat."""
        sent = leases.submit(self.annotator, id, valid(HandedInSerializer, request.data)["answer"])
        passed = has_passed(sent, self.annotator.campaign.task)
        return Response({"passed": passed if sent.purpose == Purpose.QUALIFY else None})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Give a piece back."""
        leases.skip(self.annotator, id)
        return Response(status=204)


class Clip(CrowdView):
    @extend_schema(responses=showing.CLIP)
    def get(self, request: Request, id: UUID, number: int) -> HttpResponseBase:
        """A clip of the piece, for as long as it is held."""
        held = self.annotator.assignments.get(id=id, state=State.HELD)
        return showing.clip_response(
            request, held.piece.clips[:: -1 if held.swapped else 1], number
        )
