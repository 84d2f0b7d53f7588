"""Campaigns. Only an owner makes one, since it shows the team's footage to outsiders."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_annotation import campaigns
from shotcaller_annotation.api.labels import text_file
from shotcaller_annotation.labels.files import as_csv
from shotcaller_annotation.models import Campaign
from shotcaller_annotation.reports import report_of, with_progress, with_work
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByProject, Form, Rows, View, link, valid
from shotcaller_web.api.jobs import JobSerializer
from shotcaller_web.edits.models import Version

MOST_SOURCES = 200
CHANGEABLE = [
    *("name", "instructions", "people_per_piece", "checks", "pieces_per_person"),
    *("completion_code", "paused"),
]
FIXED = ["task", "domain", "chooses", "piece_seconds", "known_labels"]
LIMITS: dict[str, dict[str, Any]] = {
    "people_per_piece": {"min_value": 1, "max_value": 20},
    "checks": {"max_value": 2},
    "pieces_per_person": {"min_value": 1, "max_value": 1000},
    "piece_seconds": {"min_value": 2, "max_value": 60, "required": False},
    "name": {"required": False},
}
SOURCES = {"salient": "footage", "attention": "edits", "preference": "pairs"}


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    piece_count = serializers.IntegerField()
    accepted_count = serializers.IntegerField()
    annotator_url = serializers.SerializerMethodField()
    checker_url = serializers.SerializerMethodField()

    class Meta:
        model = Campaign
        fields = [
            *("id", "project", *CHANGEABLE, *FIXED, "piece_count", "accepted_count"),
            *("annotator_url", "checker_url", "created_at"),
        ]

    def get_annotator_url(self, campaign: Campaign) -> str:
        return link(self.context["request"], f"/annotate/{campaign.annotator_secret}/")

    def get_checker_url(self, campaign: Campaign) -> str:
        return link(self.context["request"], f"/annotate/{campaign.checker_secret}/")


class OpenCampaignSerializer(CampaignSerializer):
    piece_count = accepted_count = checker_url = None  # type: ignore[assignment]

    class Meta(CampaignSerializer.Meta):
        fields = ["name", "task", "annotator_url"]


class CampaignChangeSerializer(serializers.ModelSerializer[Campaign]):
    class Meta:
        model = Campaign
        fields = CHANGEABLE
        extra_kwargs = LIMITS


def _some(child: serializers.Field[Any, Any, Any, Any], text: str) -> serializers.ListField:
    limits = {"min_length": 1, "max_length": MOST_SOURCES}
    return serializers.ListField(child=child, required=False, help_text=text, **limits)  # type: ignore[arg-type]


class NewCampaignSerializer(CampaignChangeSerializer):
    project = serializers.UUIDField()
    name = serializers.CharField(max_length=200)
    footage = _some(serializers.UUIDField(), "For `salient`: 360° clips.")
    edits = _some(serializers.UUIDField(), "For `attention`: cuts, each in its latest version.")
    pairs = _some(
        serializers.ListField(child=serializers.UUIDField(), min_length=2, max_length=2),
        "For `preference`: the ids of two rendered versions, of one edit or of two.",
    )

    class Meta(CampaignChangeSerializer.Meta):
        fields = ["project", *CHANGEABLE, *FIXED, *SOURCES.values()]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        wanted = SOURCES[given["task"]]
        if given.keys() & set(SOURCES.values()) != {wanted}:
            raise serializers.ValidationError(
                {wanted: "This task takes this, and no other source."}
            )
        return given


class ComparisonSerializer(Form):
    name = serializers.CharField()
    rival_name = serializers.CharField()
    wins = serializers.IntegerField(help_text="Of the first edit over its rival.")
    losses = serializers.IntegerField()
    ties = serializers.IntegerField()
    people = serializers.IntegerField()
    p_value = serializers.FloatField(help_text="Of a two-tailed binomial test, without the ties.")


class ReportSerializer(Form):
    pieces = serializers.DictField(child=serializers.IntegerField(), help_text="By state.")
    gold = serializers.IntegerField()
    answers = serializers.IntegerField()
    agreement = serializers.FloatField(allow_null=True, help_text="The mean of its pieces'.")
    seconds_spent = serializers.FloatField()
    seconds_accepted = serializers.FloatField(help_text="Of footage.")
    jobs = JobSerializer(many=True, help_text="Those that cut its pieces.")
    comparisons = ComparisonSerializer(many=True)


class Campaigns(Rows[Campaign], RetrieveModelMixin, DestroyModelMixin):
    """Footage that people label, or edits that they compare. Deleting one keeps its labels."""

    queryset = with_progress(Campaign.objects.all())
    serializer_class = CampaignSerializer
    filters = ByProject
    reads = writes = Role.OWNER

    @extend_schema(request=NewCampaignSerializer)
    def create(self, request: Request) -> Response:
        """Start a campaign. Its pieces appear as its jobs cut them."""
        given = valid(NewCampaignSerializer, request.data)
        project = self.project(given.pop("project"), Role.OWNER)
        versions = Version.objects.filter(edit__project=project)
        footage, edits, pairs = (given.pop(name, []) for name in SOURCES.values())
        made = campaigns.create_campaign(
            project,
            self.access.user_id,
            footage=[project.footage_set.get(id=one) for one in dict.fromkeys(footage)],
            versions=[versions.filter(edit=one).latest("number") for one in dict.fromkeys(edits)],
            pairs=[(versions.get(id=one), versions.get(id=other)) for one, other in pairs],
            **given,
        )
        return self.answer(made, 201)

    @extend_schema(request=CampaignChangeSerializer)
    def partial_update(self, request: Request, id: UUID) -> Response:
        campaign = self.get_object()
        campaigns.change_campaign(campaign, **valid(CampaignChangeSerializer, request.data))
        return self.answer(campaign)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def links(self, request: Request, id: UUID) -> Response:
        """Replace both links. Those who have joined carry on."""
        campaigns.renew_links(campaign := self.get_object())
        return self.answer(campaign)

    @extend_schema(responses=ReportSerializer)
    @action(["get"], detail=True)
    def report(self, request: Request, id: UUID) -> Response:
        """Progress, agreement, time spent, and a preference study's results."""
        return Response(ReportSerializer(report_of(self.get_object())).data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(["get"], detail=True)
    def payroll(self, request: Request, id: UUID) -> HttpResponse:
        """Each person's code, work and standing, as CSV."""
        campaign = self.get_object()
        columns = ["worker", "code", "is_checker", "pieces_done", "seconds", "agreement"]
        columns += ["gold_score", "lag_seconds", "standing", "verdict"]
        rows = with_work(campaign.annotators.order_by("worker_key")).values_list(*columns)
        rounded = ([round(c, 2) if isinstance(c, float) else c for c in row] for row in rows)
        return text_file(as_csv(columns, rounded), f"{campaign.name} people", "csv")

    def perform_destroy(self, instance: Campaign) -> None:
        campaigns.delete_campaign(instance)


class OpenCampaigns(View):
    @extend_schema(responses=OpenCampaignSerializer(many=True), tags=["campaigns"])
    def get(self, request: Request, id: UUID) -> Response:
        """The campaigns that a team's members can work on."""
        self.access.require(id, Role.ANNOTATOR)
        found = Campaign.objects.filter(team_id=id, paused=False).order_by("-created_at")
        return Response(OpenCampaignSerializer(found, many=True, context={"request": request}).data)
