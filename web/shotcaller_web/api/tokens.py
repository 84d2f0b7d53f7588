"""API tokens."""

from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role, Token
from shotcaller_web.accounts.tokens import create_token
from shotcaller_web.api.authentication import ByPassword, BySession, ByToken
from shotcaller_web.api.base import Form, Rows, team_field, valid


class TokenSerializer(serializers.ModelSerializer[Token]):
    user_name = serializers.CharField(source="membership.user.name")

    class Meta:
        model = Token
        fields = [
            *("id", "team", "user_name", "name", "role", "prefix"),
            *("expires_at", "last_used_at", "created_at"),
        ]


class TokenWithSecretSerializer(TokenSerializer):
    secret = serializers.SerializerMethodField(help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]

    def get_secret(self, token: Token) -> str:
        return str(self.context["secret"])


class NewTokenSerializer(Form):
    team = team_field()
    name = serializers.CharField(max_length=100)
    role = serializers.ChoiceField(Role.values, required=False, help_text="At most your own.")
    expires_at = serializers.DateTimeField(required=False, allow_null=True)


class Tokens(DestroyModelMixin, Rows[Token]):
    """Your tokens. An owner sees, and can revoke, all of the team's."""

    queryset = Token.objects.select_related("membership__user")
    serializer_class = TokenSerializer
    authentication_classes = [ByToken, BySession, ByPassword]
    reads = writes = Role.ANNOTATOR

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        own = Q(membership__user=self.access.user_id)
        owned = Q(team__in=self.access.teams(Role.OWNER))
        return super().filter_queryset(queryset).filter(own | owned)

    @extend_schema(request=NewTokenSerializer, responses={201: TokenWithSecretSerializer})
    def create(self, request: Request) -> Response:
        """Make a token. Give your email and password by basic authentication, or be signed in."""
        self.access.require_person()
        given = valid(NewTokenSerializer, request.data)
        member = self.member_in(given.pop("team", None), Role.ANNOTATOR)
        token, secret = create_token(member, **given)
        return Response(TokenWithSecretSerializer(token, context={"secret": secret}).data, 201)

    def perform_destroy(self, instance: Token) -> None:
        self.access.require_self_or_owner(instance.membership)
        instance.delete()
