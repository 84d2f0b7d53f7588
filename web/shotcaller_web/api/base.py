"""What all views share. None reaches a row except through the caller's `Access`."""

from typing import Any, TypeVar, cast
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from drf_spectacular.utils import extend_schema_field
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.permissions import SAFE_METHODS
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import GenericViewSet

from shotcaller_web.accounts.access import Access
from shotcaller_web.accounts.models import Membership, Role, TeamRow
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.edits.models import Edit
from shotcaller_web.projects.models import Project

Owned = TypeVar("Owned", bound=TeamRow)
Form = serializers.Serializer[Any]


class ByTeam(Form):
    team = serializers.UUIDField(required=False)


class ByProject(ByTeam):
    project = serializers.UUIDField(required=False)


class ByEdit(ByTeam):
    edit = serializers.UUIDField(required=False)


def team_field() -> serializers.UUIDField:
    return serializers.UUIDField(required=False, help_text="Needed only if you are in several.")


def described_by(model: type[BaseModel], **options: Any) -> Any:
    """A field that the schema describes by a pydantic model, which also checks it later."""
    field = type("Described", (serializers.JSONField,), {})
    return extend_schema_field(model)(field)(**options)  # type: ignore[arg-type]


def link(request: HttpRequest, path: str) -> str:
    return (
        f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )


def valid(form: type[Form], data: Any) -> dict[str, Any]:
    """A misspelt key is an error, not a silently ignored wish."""
    filled = form(data=data)
    filled.is_valid(raise_exception=True)
    if isinstance(data, dict) and (unknown := data.keys() - filled.fields.keys()):
        raise serializers.ValidationError(dict.fromkeys(sorted(unknown)[:10], "No such field."))
    return cast(dict[str, Any], filled.validated_data)


class View(APIView):
    @property
    def access(self) -> Access:
        return cast(Access, self.request.auth)

    def project(self, id: UUID | str, least: Role = Role.VIEWER) -> Project:
        return self.access.get(Project.objects.all(), least, id=id)

    def edit(self, id: UUID, least: Role = Role.VIEWER) -> Edit:
        return self.access.get(Edit.objects.all(), least, id=id)

    def member_in(self, team_id: UUID | None, least: Role) -> Membership:
        if team_id is None:
            if len(self.access.roles) != 1:
                raise serializers.ValidationError({"team": "Say which team."})
            (team_id,) = self.access.roles
        self.access.require(team_id, least)
        return Membership.objects.get(team_id=team_id, user_id=self.access.user_id)


class Rows(View, ListModelMixin, GenericViewSet[Owned]):
    """A team's rows of one kind."""

    reads = Role.VIEWER
    writes = Role.EDITOR
    filters: type[Form] = ByTeam
    lookup_field = "id"
    lookup_value_converter = "uuid"

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        wanted = self.filters(data=self.request.query_params.dict())
        wanted.is_valid(raise_exception=True)
        return self.access.visible(queryset, self.reads).filter(**wanted.validated_data)

    def get_object(self) -> Owned:
        least = self.reads if self.request.method in SAFE_METHODS else self.writes
        return self.access.get(self.get_queryset(), least, id=self.kwargs["id"])

    def answer(self, row: Owned, status: int = 200, **extra: object) -> Response:
        shown = self.get_serializer(self.get_queryset().get(id=row.id))
        return Response({**shown.data, **extra}, status)

    def updated(self, form: type[Form]) -> Response:
        row = self.get_object()
        type(row)._default_manager.filter(id=row.id).update(**valid(form, self.request.data))
        return self.answer(row)

    @transaction.atomic
    def perform_destroy(self, instance: Owned) -> None:
        lock_team(instance.team_id)
        instance.delete()
