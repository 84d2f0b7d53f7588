"""Accepted labels, in and out."""

from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from django.db.models import Sum
from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_annotation.labels import exchange
from shotcaller_annotation.models import Chooses, Label
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import Form, View, valid
from shotcaller_web.edits.models import Edit
from shotcaller_web.files.responses import attachment
from shotcaller_web.footage.models import Footage
from shotcaller_web.refusals import TooLargeError

LARGEST_FILE_BYTES = 32 * 2**20
TYPES = {"csv": "text/csv", "json": "application/json"}


def text_file(text: str, name: str, suffix: str) -> HttpResponse:
    saved_as = attachment("".join(c for c in f"{name}.{suffix}" if c.isprintable()))
    # Excel takes a CSV for UTF-8 only if it begins with the mark.
    content = text.encode("utf-8" if text.isascii() or suffix == "json" else "utf-8-sig")
    headers = {"Content-Disposition": saved_as, "Content-Type": f"{TYPES[suffix]}; charset=utf-8"}
    return HttpResponse(content, headers=headers)


class ImportOptions(Form):
    domain = serializers.CharField(max_length=100, allow_blank=True, default="")


class ExportOptions(Form):
    chooses = serializers.ChoiceField(
        Chooses.values, required=False, help_text="Of a meeting. By default, as last labelled."
    )


class LabelledSerializer(Form):
    frames = serializers.IntegerField(help_text="A frame that was labelled again counts again.")


class HeldLabelsSerializer(LabelledSerializer):
    footage = serializers.UUIDField(allow_null=True)
    edit = serializers.UUIDField(allow_null=True, source="version__edit")
    chooses = serializers.CharField()


class _OfOne(View):
    holder: type[Footage] | type[Edit] = Footage

    def found(self, id: UUID, least: Role) -> Any:
        return self.access.get(self.holder.objects.all(), least, id=id)


class Labels(_OfOne):
    @extend_schema(
        request=dict.fromkeys(TYPES.values(), OpenApiTypes.BINARY),
        parameters=[ImportOptions],
        responses={201: LabelledSerializer},
        tags=["labels"],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Import labels. The body is the file, and its frames replace the same frames."""
        holder = self.found(id, Role.EDITOR)
        domain = valid(ImportOptions, request.query_params.dict())["domain"]
        content = request.stream.read(LARGEST_FILE_BYTES + 1) if request.stream else b""
        if len(content) > LARGEST_FILE_BYTES:
            raise TooLargeError(f"A file of labels is at most {LARGEST_FILE_BYTES >> 20} MiB.")
        take = exchange.import_for_edit if self.holder is Edit else exchange.import_for_footage
        return Response({"frames": take(holder, content, domain, self.access.user_id).frames}, 201)

    @extend_schema(responses={204: None}, tags=["labels"])
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete its labels, but for those of campaigns that still exist."""
        of = "version__edit" if self.holder is Edit else "footage"
        Label.objects.filter(piece=None, **{of: self.found(id, Role.EDITOR)}).delete()
        return Response(status=204)


class LabelFile(_OfOne):
    @extend_schema(
        parameters=[OpenApiParameter("suffix", str, "path", enum=[*TYPES]), ExportOptions],
        responses={(200, "text/csv"): OpenApiTypes.STR, (200, "application/json"): dict},
        tags=["labels"],
    )
    def get(self, request: Request, id: UUID, suffix: str) -> HttpResponse:
        """Its accepted labels."""
        holder = self.found(id, Role.VIEWER)
        chooses = valid(ExportOptions, request.query_params.dict()).get("chooses")
        if suffix not in TYPES:
            raise Http404
        if self.holder is Edit:
            return text_file(exchange.edit_file(holder, chooses, suffix), holder.name, suffix)
        name = PurePosixPath(holder.name).stem
        return text_file(exchange.footage_file(holder, suffix), name, suffix)


class ProjectLabels(View):
    @extend_schema(responses=HeldLabelsSerializer(many=True), tags=["labels"])
    def get(self, request: Request, id: UUID) -> Response:
        """Which of a project's footage and edits have labels."""
        labels = Label.objects.filter(project=self.project(id))
        held = labels.values("footage", "version__edit", "chooses").annotate(frames=Sum("frames"))
        return Response(HeldLabelsSerializer(held, many=True).data)
