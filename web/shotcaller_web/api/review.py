"""Correcting an edit, and what the review room draws."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import View, link
from shotcaller_web.api.edits import VersionSerializer
from shotcaller_web.api.jobs import JobSerializer
from shotcaller_web.documents import checked
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.jobs.models import Job
from shotcaller_web.jobs.options import Change
from shotcaller_web.review.correcting import correct
from shotcaller_web.review.evidence import Evidence
from shotcaller_web.review.responses import evidence_response, room_response
from shotcaller_web.review.room import Room


class Corrections(View):
    @extend_schema(
        request=Change,
        responses={201: VersionSerializer, 202: JobSerializer, 204: None},
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Correct the latest version, whichever that is by now.

        The answer is the new version (201), or empty if nothing changed (204). A change that
        needs footage or a model gives the job that will make the version (202).
        """
        edit = self.access.get(Edit.objects.select_related("project"), Role.EDITOR, id=id)
        change = checked(Change, request.data)
        if (made := correct(edit, change, self.access.user_id)) is None:
            return Response(status=204)
        if isinstance(made, Job):
            return Response(JobSerializer(made, context={"request": request}).data, 202)
        return Response(VersionSerializer(made, context={"request": request}).data, 201)


class OfVersion(View):
    def version(self, least: Role = Role.VIEWER) -> Version:
        edit = self.edit(self.kwargs["id"], least)
        return edit.versions.get(number=self.kwargs["number"])


class RoomView(OfVersion):
    @extend_schema(responses=Room)
    def get(self, request: Request, id: UUID, number: int) -> HttpResponse:
        """A version's plan, with the proxies from which it can be previewed."""
        return room_response(
            request, self.version(), lambda item: link(request, f"/api/v1/media/{item.id}/proxy")
        )


class EvidenceView(OfVersion):
    @extend_schema(
        parameters=[
            OpenApiParameter("frame", int, description="Every box in this frame's minute.")
        ],
        responses=Evidence,
    )
    def get(self, request: Request, id: UUID, number: int) -> HttpResponse:
        """What the director saw and heard: tracked objects, or levels, speech and attention."""
        return evidence_response(request, self.version())
