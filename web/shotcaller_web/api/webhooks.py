"""Webhooks."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import Form, Rows, team_field, valid
from shotcaller_web.api.bodies import Pages
from shotcaller_web.webhooks.announcing import add_webhook, ping
from shotcaller_web.webhooks.models import Delivery, Webhook


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    class Meta:
        model = Webhook
        fields = ["id", "team", "url", "created_at"]


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="Shown this once. It signs each delivery.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class NewWebhookSerializer(Form):
    team = team_field()
    url = serializers.CharField(max_length=2000)


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    class Meta:
        model = Delivery
        fields = ["id", "event", "job", "state", "attempts", "outcome", "created_at"]


class Webhooks(Rows[Webhook], RetrieveModelMixin, DestroyModelMixin):
    """Addresses that hear of each job of the team as it ends."""

    queryset = Webhook.objects.all()
    serializer_class = WebhookSerializer
    reads = writes = Role.OWNER

    @extend_schema(request=NewWebhookSerializer, responses={201: WebhookWithSecretSerializer})
    def create(self, request: Request) -> Response:
        given = valid(NewWebhookSerializer, request.data)
        webhook = add_webhook(self.member_in(given.get("team"), Role.OWNER).team_id, given["url"])
        return self.answer(webhook, 201, secret=webhook.secret)

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(["post"], detail=True)
    def ping(self, request: Request, id: UUID) -> Response:
        """Send a signed test event."""
        return Response(DeliverySerializer(ping(self.get_object())).data, 202)

    @extend_schema(responses=DeliverySerializer(many=True))
    @action(["get"], detail=True)
    def deliveries(self, request: Request, id: UUID) -> Response:
        """What was sent in the last 30 days, and how it was answered."""
        pages = Pages()
        page = pages.paginate_queryset(self.get_object().deliveries.defer("body"), request) or []
        return pages.get_paginated_response(DeliverySerializer(page, many=True).data)
