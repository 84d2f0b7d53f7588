"""Editors' EDLs."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import DestroyModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByProject, Form, Rows, valid
from shotcaller_web.learning.material import add_edl
from shotcaller_web.learning.models import Edl


class EdlSerializer(serializers.ModelSerializer[Edl]):
    class Meta:
        model = Edl
        fields = [
            *("id", "project", "edit", "name", "shot_count", "skipped_count", "seconds"),
            "created_at",
        ]


class NewEdlSerializer(Form):
    edit = serializers.UUIDField(help_text="A multi-camera edit of the same footage.")
    name = serializers.CharField(max_length=200)
    text = serializers.CharField(trim_whitespace=False, help_text="CMX 3600.")


@extend_schema(tags=["models"])
class Edls(Rows[Edl], DestroyModelMixin):
    """Editors' own cuts, from which a house style is learned."""

    queryset = Edl.objects.defer("text")
    serializer_class = EdlSerializer
    filters = ByProject
    takes_plans = True

    @extend_schema(request=NewEdlSerializer)
    def create(self, request: Request) -> Response:
        given = valid(NewEdlSerializer, request.data)
        edit = self.edit(given["edit"], Role.EDITOR)
        return self.answer(add_edl(edit, given["name"], given["text"], self.access.user_id), 201)
