"""Teams, their members, and invitations."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from shotcaller_web.accounts import people, teams
from shotcaller_web.accounts.models import Invitation, Membership, Role, Team, User
from shotcaller_web.api.base import Form, Rows, View, link, team_field, valid
from shotcaller_web.api.people import NameSerializer
from shotcaller_web.footage.deleting import delete_whole
from shotcaller_web.footage.quota import storage_used


class TeamSerializer(serializers.ModelSerializer[Team]):
    role = serializers.SerializerMethodField(help_text="Yours.")
    storage_used = serializers.IntegerField(help_text="In bytes, as are the two limits.")
    storage_limit = serializers.SerializerMethodField()
    largest_file = serializers.SerializerMethodField()

    class Meta:
        model = Team
        fields = [
            "id",
            "name",
            "role",
            "storage_used",
            "storage_limit",
            "largest_file",
            "created_at",
        ]

    @extend_schema_field(serializers.ChoiceField(Role.values))
    def get_role(self, team: Team) -> str:
        return str(self.context["request"].auth.roles.get(team.id, Role.OWNER))

    def get_storage_limit(self, team: Team) -> int:
        return settings.TEAM_STORAGE_BYTES

    def get_largest_file(self, team: Team) -> int:
        return settings.LARGEST_FILE_BYTES


class Teams(
    View,
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    GenericViewSet[Team],
):
    """The teams that you are in. Deleting one deletes all that it holds."""

    queryset = Team.objects.annotate(storage_used=storage_used())
    serializer_class = TeamSerializer
    lookup_field = "id"
    lookup_value_converter = "uuid"

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return queryset.filter(id__in=self.access.roles)

    def check_object_permissions(self, request: Request, obj: Team) -> None:
        self.access.require(
            obj.id, Role.ANNOTATOR if request.method in SAFE_METHODS else Role.OWNER
        )

    @extend_schema(request=NameSerializer)
    def create(self, request: Request) -> Response:
        """Make a team. Only the server's first user can, and not with a token."""
        self.access.require_person()
        if not (user := User.objects.get(id=self.access.user_id)).is_admin:
            raise PermissionDenied("Only the server's first user makes teams.")
        team = teams.create_team(valid(NameSerializer, request.data)["name"], user)
        return Response(self.get_serializer(self.get_queryset().get(id=team.id)).data, 201)

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Rename a team."""
        Team.objects.filter(id=self.get_object().id).update(**valid(NameSerializer, request.data))
        return self.retrieve(request)

    def perform_destroy(self, instance: Team) -> None:
        delete_whole(instance)


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.name")
    email = serializers.CharField(source="user.email")

    class Meta:
        model = Membership
        fields = ["id", "team", "user", "name", "email", "role", "created_at"]


class RoleSerializer(Form):
    role = serializers.ChoiceField(Role.values)


class Members(mixins.DestroyModelMixin, Rows[Membership]):
    """An owner changes roles and removes members. Anyone may leave."""

    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    reads = writes = Role.ANNOTATOR

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        known = Q(user=self.access.user_id) | Q(team__in=self.access.teams(Role.VIEWER))
        return super().filter_queryset(queryset).filter(known)

    @extend_schema(request=RoleSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        member = self.get_object()
        self.access.require(member.team_id, Role.OWNER)
        teams.change_role(member, valid(RoleSerializer, request.data)["role"])
        return self.answer(member)

    def perform_destroy(self, instance: Membership) -> None:
        self.access.require_self_or_owner(instance)
        teams.remove_member(instance)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ["id", "team", "role", "note", "expires_at", "created_at"]


class InvitationWithLinkSerializer(InvitationSerializer):
    url = serializers.CharField(help_text="Shown this once. It serves one person, for a week.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "url"]


class NewInvitationSerializer(RoleSerializer):
    team = team_field()
    note = serializers.CharField(max_length=100, required=False, allow_blank=True)


class Invitations(mixins.DestroyModelMixin, Rows[Invitation]):
    """Links that have not been used yet."""

    queryset = Invitation.objects.all()
    serializer_class = InvitationSerializer
    reads = writes = Role.OWNER

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return super().filter_queryset(queryset).filter(expires_at__gt=timezone.now())

    @extend_schema(request=NewInvitationSerializer, responses={201: InvitationWithLinkSerializer})
    def create(self, request: Request) -> Response:
        """Make a link, to pass on yourself. The server sends no mail."""
        given = valid(NewInvitationSerializer, request.data)
        invitation, path = people.invite(
            self.member_in(given.pop("team", None), Role.OWNER), **given
        )
        return self.answer(invitation, 201, url=link(request, path))
