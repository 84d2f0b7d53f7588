"""Read-only links to an edit."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role
from shotcaller_web.accounts.secrets import digest_of, new_secret
from shotcaller_web.api.base import ByEdit, Rows, link, valid
from shotcaller_web.refusals import RefusalError
from shotcaller_web.review.models import MOST_LINKS, Link


class LinkSerializer(serializers.ModelSerializer[Link]):
    class Meta:
        model = Link
        fields = ["id", "edit", "note", "shows_footage", "created_at"]


class NewLinkSerializer(serializers.ModelSerializer[Link]):
    edit = serializers.UUIDField()

    class Meta:
        model = Link
        fields = ["edit", "note", "shows_footage"]


class MadeLinkSerializer(LinkSerializer):
    url = serializers.URLField(help_text="It is given only now.")

    class Meta(LinkSerializer.Meta):
        fields = [*LinkSerializer.Meta.fields, "url"]


class Links(Rows[Link], DestroyModelMixin):
    """A link shows an edit's latest version to anyone who has it, until it is deleted."""

    queryset = Link.objects.all()
    serializer_class = LinkSerializer
    filters = ByEdit
    reads = Role.EDITOR

    @extend_schema(request=NewLinkSerializer, responses={201: MadeLinkSerializer})
    def create(self, request: Request) -> Response:
        given, secret = valid(NewLinkSerializer, request.data), new_secret()
        edit = self.edit(given.pop("edit"), Role.EDITOR)
        if edit.links.count() >= MOST_LINKS:
            raise RefusalError(f"The edit is at its limit of {MOST_LINKS} links.")
        made = edit.links.create(team_id=edit.team_id, digest=digest_of(secret), **given)
        return self.answer(made, 201, url=link(request, f"/shared/{secret}/"))
