"""Footage. It arrives through `uploads`."""

from fractions import Fraction
from typing import Any

from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin

from shotcaller_web.api.base import ByProject, Rows, link
from shotcaller_web.api.media import media_link
from shotcaller_web.footage.deleting import delete_footage
from shotcaller_web.footage.models import Footage


def _probed(place: str, field: type[serializers.Field], help_text: str) -> Any:  # type: ignore[type-arg]
    return field(source=f"probed.{place}", allow_null=True, read_only=True, help_text=help_text)


class FootageSerializer(serializers.ModelSerializer[Footage]):
    name = serializers.CharField()
    duration = _probed("duration", serializers.FloatField, "In seconds.")
    width = _probed("video.width", serializers.IntegerField, "Of the upright picture.")
    height = _probed("video.height", serializers.IntegerField, "Of the upright picture.")
    timecode = _probed("timecode", serializers.CharField, "Of the first frame.")
    rate = serializers.SerializerMethodField(help_text="Frames a second, as in `30000/1001`.")
    channels = serializers.SerializerMethodField(help_text="In all of its sound streams.")
    upload_url = serializers.SerializerMethodField(help_text="Where to resume an upload.")
    original_url = serializers.SerializerMethodField()
    proxy_url = serializers.SerializerMethodField()
    filmstrip_url = serializers.SerializerMethodField()

    class Meta:
        model = Footage
        fields = [
            *("id", "project", "name", "path", "size", "received", "state", "error", "sha256"),
            *("duration", "width", "height", "rate", "channels", "timecode", "projection"),
            *("upload_url", "original_url", "proxy_url", "filmstrip_url", "filmstrip_frames"),
            "created_at",
        ]

    def get_rate(self, footage: Footage) -> str | None:
        video = footage.probed and footage.probed["video"]
        return "{}/{}".format(*Fraction(video["rate"]).as_integer_ratio()) if video else None

    def get_channels(self, footage: Footage) -> int | None:
        return sum(s["channels"] for s in footage.probed["sounds"]) if footage.probed else None

    def get_upload_url(self, footage: Footage) -> str | None:
        if footage.state != Footage.State.UPLOADING:
            return None
        return link(self.context["request"], f"/api/v1/uploads/{footage.id}/")

    def get_original_url(self, footage: Footage) -> str | None:
        if footage.state == Footage.State.UPLOADING:
            return None
        return media_link(self.context["request"], footage, "original")

    def get_proxy_url(self, footage: Footage) -> str | None:
        return media_link(self.context["request"], footage, "proxy")

    def get_filmstrip_url(self, footage: Footage) -> str | None:
        # A page that shows the early filmstrip must fetch the full one that replaces it.
        url = media_link(self.context["request"], footage, "filmstrip")
        return url and f"{url}?frames={footage.filmstrip_frames}"


class FootageFilters(ByProject):
    state = serializers.ChoiceField(Footage.State.values, required=False)


class FootageFiles(Rows[Footage], RetrieveModelMixin, DestroyModelMixin):
    """Deleting footage also deletes its proxy, and every job and edit that used it."""

    queryset = Footage.objects.all()
    serializer_class = FootageSerializer
    filters = FootageFilters

    def perform_destroy(self, instance: Footage) -> None:
        delete_footage(instance)
