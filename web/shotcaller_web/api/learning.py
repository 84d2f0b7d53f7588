"""A team's trained models, and each project's choice of them."""

from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import DestroyModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller_training.teaching.report import CURRENT, NEW, Report
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByTeam, Form, Rows, View, described_by, valid
from shotcaller_web.api.jobs import JobSerializer
from shotcaller_web.documents import checked
from shotcaller_web.files.responses import file_response
from shotcaller_web.jobs.options import TrainOptions
from shotcaller_web.learning import choosing
from shotcaller_web.learning.material import material_of, start_training
from shotcaller_web.learning.models import Kind, TrainedModel
from shotcaller_web.projects.models import Project

TAGS = ["models"]


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    versions = serializers.DictField(child=serializers.CharField(), help_text="As plans have them.")
    score = serializers.SerializerMethodField(help_text="On the held-out labels, from 0 to 1.")
    compared_score = serializers.SerializerMethodField(help_text="That of `compared_with`.")
    promoted_by = serializers.CharField(source="promoted_by.name", allow_null=True)

    class Meta:
        model = TrainedModel
        fields = [
            *("id", "team", "kind", "number", "name", "job", "versions", "score", "compared_with"),
            *("compared_score", "promoted_by", "promoted_at", "created_at"),
        ]

    def get_score(self, model: TrainedModel) -> float:
        return Report.model_validate(model.report).score(NEW)

    def get_compared_score(self, model: TrainedModel) -> float:
        return Report.model_validate(model.report).score(CURRENT)


class ScoredModelSerializer(TrainedModelSerializer):
    report = described_by(Report)
    receipt = serializers.CharField(read_only=True, help_text="Give it back to promote the model.")

    class Meta(TrainedModelSerializer.Meta):
        fields = [*TrainedModelSerializer.Meta.fields, "report", "receipt"]


class TrainingSerializer(Form):
    project = serializers.UUIDField(help_text="Its model is the one to beat.")
    name = serializers.CharField(max_length=200, required=False, allow_blank=True)
    options = described_by(TrainOptions)


class PromotionSerializer(Form):
    receipt = serializers.CharField(max_length=100, help_text="As it came with the scores.")


class ModelFilters(ByTeam):
    kind = serializers.ChoiceField(Kind.values, required=False)
    job = serializers.UUIDField(required=False)


class Models(Rows[TrainedModel], DestroyModelMixin):
    """Models that the team has trained. One that has been promoted cannot be deleted."""

    queryset = TrainedModel.objects.select_related("promoted_by")
    serializer_class = TrainedModelSerializer
    filters = ModelFilters

    @extend_schema(request=TrainingSerializer, responses={201: JobSerializer})
    def create(self, request: Request) -> Response:
        """Start a job that trains a model. Once it succeeds, `?job=` finds the model."""
        given = valid(TrainingSerializer, request.data)
        project = self.project(given["project"], Role.EDITOR)
        options = checked(TrainOptions, given["options"], "options")
        job = start_training(project, options, given.get("name", ""), self.access.user_id)
        return Response(JobSerializer(job).data, 201)

    @extend_schema(responses=ScoredModelSerializer)
    def retrieve(self, request: Request, id: UUID) -> Response:
        """A model with its learning curve and its scores."""
        receipt = choosing.receipt_for(model := self.get_object(), self.access.user_id)
        return self.answer(model, report=model.report, receipt=receipt)

    @extend_schema(request=PromotionSerializer)
    @action(["post"], detail=True)
    def promote(self, request: Request, id: UUID) -> Response:
        """Let projects use a model. It takes a person who is signed in and has seen the scores."""
        self.access.require_person()
        model, given = self.get_object(), valid(PromotionSerializer, request.data)
        choosing.promote(model, self.access.user_id, given["receipt"])
        return self.answer(model)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["get"], detail=True)
    def download(self, request: Request, id: UUID) -> HttpResponseBase:
        """A model's folder as a zip file, for `--model` on the command line."""
        model = self.get_object()
        return file_response(request, model.archive, f"{model.kind}-{model.number}.zip")

    def perform_destroy(self, instance: TrainedModel) -> None:
        choosing.delete_candidate(instance)


class KindSerializer(Form):
    kind = serializers.ChoiceField(Kind.values)


class ModelChoiceSerializer(KindSerializer):
    model = serializers.UUIDField(allow_null=True, help_text="Null: the shipped one.")


class PastChoiceSerializer(Form):
    model = serializers.UUIDField(source="model_id", allow_null=True)
    chosen_by = serializers.CharField(source="created_by.name", allow_null=True)
    created_at = serializers.DateTimeField()


class ModelInUseSerializer(ModelChoiceSerializer):
    choices = PastChoiceSerializer(many=True, help_text="Newest first. A rollback undoes one.")
    labelled = serializers.IntegerField(help_text="The project's videos with accepted labels.")
    pinned = serializers.IntegerField(help_text="Its edits with pins to learn from.")
    edls = serializers.IntegerField()


class _OfProject(View):
    def in_use(self, project: Project) -> Response:
        rows = []
        for kind in Kind.values:
            choices = list(choosing.choices_of(project.id, kind)[:100])
            found = material_of(project, TrainOptions.model_validate({"kind": kind}))
            rows.append(
                {
                    "kind": kind,
                    "model": choices[0].model_id if choices else None,
                    "choices": choices,
                    "labelled": len(found.spheres) + len(found.meetings),
                    "pinned": len(found.pinned),
                    "edls": len(found.edls),
                }
            )
        return Response(ModelInUseSerializer(rows, many=True).data)


@extend_schema(tags=TAGS, responses=ModelInUseSerializer(many=True))
class ProjectModels(_OfProject):
    def get(self, request: Request, id: UUID) -> Response:
        """The models that the project's new edits are made with, and what could teach others."""
        return self.in_use(self.project(id, Role.VIEWER))

    @extend_schema(request=ModelChoiceSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Choose a promoted model, or the shipped one. Edits that exist keep their own."""
        project, given = self.project(id, Role.EDITOR), valid(ModelChoiceSerializer, request.data)
        model = given["model"] and self.access.get(TrainedModel.objects.all(), id=given["model"])
        choosing.choose(project, given["kind"], model, self.access.user_id)
        return self.in_use(project)


class Rollback(_OfProject):
    @extend_schema(tags=TAGS, request=KindSerializer, responses=ModelInUseSerializer(many=True))
    def post(self, request: Request, id: UUID) -> Response:
        """Go back to the model that the project used before its last choice."""
        project = self.project(id, Role.EDITOR)
        choosing.roll_back(project, valid(KindSerializer, request.data)["kind"])
        return self.in_use(project)
