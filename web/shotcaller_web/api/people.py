"""The caller's own account, and the two ways to get one."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts import people
from shotcaller_web.accounts.models import Membership, User
from shotcaller_web.accounts.tokens import create_token
from shotcaller_web.api.base import Form, View, valid
from shotcaller_web.api.tokens import TokenWithSecretSerializer


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "email", "name", "is_admin"]


class NameSerializer(Form):
    name = serializers.CharField(max_length=100)


class JoinSerializer(NameSerializer):
    secret = serializers.CharField(help_text="The last part of the link.")
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


class SetupSerializer(JoinSerializer):
    team_name = serializers.CharField(max_length=100)


@extend_schema(tags=["account"], responses=UserSerializer)
class Me(View):
    def get(self, request: Request) -> Response:
        """Who you are."""
        return Response(UserSerializer(User.objects.get(id=self.access.user_id)).data)

    @extend_schema(request=NameSerializer)
    def patch(self, request: Request) -> Response:
        """Change your name. Not with a token."""
        self.access.require_person()
        User.objects.filter(id=self.access.user_id).update(**valid(NameSerializer, request.data))
        return self.get(request)


@extend_schema(tags=["account"], responses={201: TokenWithSecretSerializer})
class _Entrance(View):
    authentication_classes = []
    permission_classes = [AllowAny]

    def first_token(self, member: Membership) -> Response:
        token, secret = create_token(member, "First token")
        return Response(TokenWithSecretSerializer(token, context={"secret": secret}).data, 201)


class Setup(_Entrance):
    @extend_schema(request=SetupSerializer)
    def post(self, request: Request) -> Response:
        """Make the first account and team, with the link that the server printed."""
        user = people.create_first_user(**valid(SetupSerializer, request.data))
        return self.first_token(user.memberships.get())


class Join(_Entrance):
    @extend_schema(request=JoinSerializer)
    def post(self, request: Request) -> Response:
        """Make an account with an invitation."""
        given = valid(JoinSerializer, request.data)
        # First, so that nobody learns which addresses have accounts without an invitation.
        people.find_invitation(secret := given.pop("secret"))
        user = people.new_user(**given)
        with transaction.atomic():
            return self.first_token(people.accept_invitation(secret, user))
