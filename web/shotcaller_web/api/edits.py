"""Edits and their versions."""

from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller.timeline.plan import Plan
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByProject, Form, Rows, described_by, link, valid
from shotcaller_web.api.media import media_link
from shotcaller_web.api.projects import TitleSerializer
from shotcaller_web.edits.downloads import formats_of
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import received_plan
from shotcaller_web.edits.versions import add_version, create_edit
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.quota import check_room


class VersionSerializer(serializers.ModelSerializer[Version]):
    created_by = serializers.CharField(source="created_by.name", allow_null=True)
    video_url = serializers.SerializerMethodField()
    overview_url = serializers.SerializerMethodField()
    downloads = serializers.SerializerMethodField(help_text="Addresses, by the file's suffix.")

    class Meta:
        model = Version
        fields = [
            *("id", "edit", "number", "note", "created_by", "duration", "shot_count"),
            *("width", "height", "video_url", "video_bytes", "overview_url", "downloads"),
            *("has_angles", "created_at"),
        ]

    def get_video_url(self, version: Version) -> str | None:
        return media_link(self.context["request"], version, "video")

    def get_overview_url(self, version: Version) -> str | None:
        return media_link(self.context["request"], version, "overview")

    def get_downloads(self, version: Version) -> dict[str, str]:
        path = f"/api/v1/edits/{version.edit_id}/versions/{version.number}/plan"
        plan = link(self.context["request"], path)
        found = {suffix: f"{plan}.{suffix}" for suffix in formats_of(version)}
        video = self.get_video_url(version)
        return found | {"mp4": f"{video}?download=1"} if video else found


class EditSerializer(serializers.ModelSerializer[Edit]):
    latest = VersionSerializer()

    class Meta:
        model = Edit
        fields = ["id", "project", "name", "kind", "footage", "latest", "created_at"]


class _WithPlan(Form):
    plan = described_by(Plan, help_text="Each source's `path` is that of footage in the project.")


class NewEditSerializer(_WithPlan, TitleSerializer):
    project = serializers.UUIDField()


class NewVersionSerializer(_WithPlan):
    base = serializers.IntegerField(
        min_value=1, help_text="The version that you changed. Refused if it is not the latest."
    )
    note = serializers.CharField(max_length=200, required=False, allow_blank=True)


class Edits(Rows[Edit], RetrieveModelMixin, DestroyModelMixin):
    """An edit is a line of versions, each with a plan."""

    queryset = (
        Edit.objects.select_related("latest__created_by")
        .defer("latest__plan")
        .prefetch_related(Prefetch("footage", Footage.objects.only("id")))
    )
    serializer_class = EditSerializer
    filters = ByProject
    takes_plans = True

    @extend_schema(request=NewEditSerializer)
    def create(self, request: Request) -> Response:
        """Import a plan."""
        given = valid(NewEditSerializer, request.data)
        project = self.project(given["project"], Role.EDITOR)
        check_room(project.team_id)
        plan = received_plan(given["plan"], project.id)
        return self.answer(create_edit(project, given["name"], plan, self.access.user_id).edit, 201)

    @extend_schema(request=TitleSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Rename an edit."""
        return self.updated(TitleSerializer)


class Versions(Rows[Version]):
    """A version's plan never changes. To go back, add an old plan as a new version."""

    queryset = Version.objects.select_related("created_by").defer("plan")
    serializer_class = VersionSerializer
    filters = None  # type: ignore[assignment]
    takes_plans = True

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return queryset.filter(edit=self.edit(self.kwargs["id"]))

    def retrieve(self, request: Request, id: UUID, number: int) -> Response:
        version = self.filter_queryset(self.get_queryset()).get(number=number)
        return Response(self.get_serializer(version).data)

    @extend_schema(request=NewVersionSerializer)
    def create(self, request: Request, id: UUID) -> Response:
        """Save a plan that you changed."""
        edit, given = self.edit(id, Role.EDITOR), valid(NewVersionSerializer, request.data)
        check_room(edit.team_id)
        plan = received_plan(given.pop("plan"), edit.project_id)
        return self.answer(add_version(edit, plan, self.access.user_id, **given), 201)
