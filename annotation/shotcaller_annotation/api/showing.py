"""A piece as the page that marks it needs it. Nothing here says where in the footage it lies."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from shotcaller_annotation.models import Piece
from shotcaller_web.api.base import Form, link
from shotcaller_web.files.responses import file_response

CLIP = {(200, "*/*"): OpenApiTypes.BINARY, (206, "*/*"): OpenApiTypes.BINARY, 304: None}


def documents(text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.JSONField(), help_text=text, **options)


class MaterialSerializer(Form):
    task = serializers.CharField()
    chooses = serializers.CharField(help_text="In a meeting, `camera` or `target`.")
    frames = serializers.IntegerField()
    rate = serializers.CharField(help_text="Frames a second, as in `30000/1001`.")
    clips = serializers.ListField(child=serializers.URLField(), help_text="Two for a preference.")
    choices = serializers.ListField(child=serializers.CharField())
    tiles = documents("Each camera's `name`, whom it `shows`, and its `area` of the clip.")
    boxes = documents("Each tracked object's `points`: frame, yaw, pitch, width and height.")


def material_of(request: HttpRequest, piece: Piece, path: str) -> dict[str, Any]:
    source = piece.source
    return {
        "task": piece.campaign.task,
        "chooses": piece.campaign.chooses,
        "frames": piece.frame_count,
        "rate": source.rate,
        "clips": [link(request, f"/api/v1/{path}/clips/{n + 1}") for n in range(len(piece.clips))],
        "choices": source.choices,
        "tiles": source.tiles,
        "boxes": piece.boxes,
    }


def clip_response(request: HttpRequest, clips: list[str], number: int) -> HttpResponseBase:
    if not 1 <= number <= len(clips):
        raise Http404
    response = file_response(request, clips[number - 1])
    # An annotator's browser must not keep the footage once the piece is handed in.
    response["Cache-Control"] = "private, no-store"
    return response
