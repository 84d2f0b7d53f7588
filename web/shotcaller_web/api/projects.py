"""Projects."""

from uuid import UUID

from django.db.models import Count, OuterRef, Subquery
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import Form, Rows, team_field, valid
from shotcaller_web.footage.deleting import delete_whole
from shotcaller_web.projects.models import Project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    footage_count = serializers.IntegerField()
    edit_count = serializers.IntegerField()

    class Meta:
        model = Project
        fields = ["id", "team", "name", "footage_count", "edit_count", "created_at"]


class TitleSerializer(Form):
    name = serializers.CharField(max_length=200)


class NewProjectSerializer(TitleSerializer):
    team = team_field()


def _count(relation: str) -> Subquery:
    """Two joins in one query would multiply each other's rows."""
    return Subquery(
        Project.objects.filter(id=OuterRef("id")).annotate(n=Count(relation)).values("n")
    )


class Projects(Rows[Project], RetrieveModelMixin, DestroyModelMixin):
    """A project holds footage, jobs and edits. Deleting it deletes them."""

    queryset = Project.objects.annotate(
        footage_count=_count("footage_set"), edit_count=_count("edit_set")
    )
    serializer_class = ProjectSerializer

    @extend_schema(request=NewProjectSerializer)
    def create(self, request: Request) -> Response:
        given = valid(NewProjectSerializer, request.data)
        member = self.member_in(given.get("team"), Role.EDITOR)
        return self.answer(Project.objects.create(team_id=member.team_id, name=given["name"]), 201)

    @extend_schema(request=TitleSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        return self.updated(TitleSerializer)

    def perform_destroy(self, instance: Project) -> None:
        delete_whole(instance)
