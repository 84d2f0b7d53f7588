"""Jobs."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from django.http import Http404
from drf_spectacular.utils import (
    OpenApiParameter,
    PolymorphicProxySerializer,
    extend_schema,
)
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import DestroyModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller.errors import InputError
from shotcaller.multicam.setup.room import MOST_FILES
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import ByProject, Form, Rows, described_by, valid
from shotcaller_web.edits.models import Version
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.creating import create_job, create_once
from shotcaller_web.jobs.models import Job
from shotcaller_web.jobs.options import OPTIONS, Suggestion
from shotcaller_web.refusals import RefusalError


class JobSerializer(serializers.ModelSerializer[Job]):
    seconds_left = serializers.FloatField(allow_null=True, help_text="An estimate.")
    notices = serializers.ListField(
        child=serializers.CharField(), help_text="Worth reading, as when a file was left out."
    )
    result = described_by(Suggestion, allow_null=True)
    version = serializers.IntegerField(
        source="version.number", allow_null=True, help_text="The one that it made or rendered."
    )

    class Meta:
        model = Job
        fields = [
            *("id", "project", "kind", "name", "state", "stage", "progress", "seconds_left"),
            *("error", "notices", "options", "result", "footage", "edit", "version"),
            *("created_at", "started_at", "finished_at"),
        ]


class _FromFootage(Form):
    footage = serializers.ListField(
        child=serializers.UUIDField(), min_length=1, max_length=MOST_FILES
    )
    project = serializers.UUIDField(required=False, help_text="If given, the footage's own.")
    name = serializers.CharField(max_length=200, required=False, allow_blank=True)


class _FromEdit(Form):
    edit = serializers.UUIDField()
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="By default, the latest."
    )


def _form(kind: str, base: type[Form]) -> type[Form]:
    fields = {
        "kind": serializers.ChoiceField([kind]),
        "options": described_by(OPTIONS[kind], required=False),
    }
    return type(f"{kind.title()}JobSerializer", (base,), fields)


FORMS = {
    **{kind: _form(kind, _FromFootage) for kind in ("propose", "pilot", "cut")},
    **{kind: _form(kind, _FromEdit) for kind in ("replan", "render", "angles")},
}


class JobFilters(ByProject):
    edit = serializers.UUIDField(required=False)
    kind = serializers.ChoiceField(Job.Kind.values, required=False)
    state = serializers.ChoiceField(Job.State.values, required=False)


class Jobs(Rows[Job], RetrieveModelMixin, DestroyModelMixin):
    """Slow work. Poll a job until its state is `succeeded`, `failed` or `cancelled`."""

    queryset = (
        Job.objects.select_related("version")
        .defer("version__plan")
        .prefetch_related(Prefetch("footage", Footage.objects.only("id")))
    )
    serializer_class = JobSerializer
    filters = JobFilters

    @extend_schema(
        request=PolymorphicProxySerializer("NewJob", dict(FORMS), "kind"),
        parameters=[
            OpenApiParameter(
                "Idempotency-Key",
                {"type": "string", "maxLength": 255},
                "header",
                description="A repeat of the request gives the same job, with status 200.",
            )
        ],
        responses={200: JobSerializer, 201: JobSerializer},
    )
    def create(self, request: Request) -> Response:
        """Start a job. It waits for footage that is still being checked."""
        kind = request.data.get("kind") if isinstance(request.data, dict) else None
        if not isinstance(kind, str) or kind not in FORMS:
            raise serializers.ValidationError({"kind": f"Use one of {', '.join(FORMS)}."})
        given = valid(FORMS[kind], request.data)
        key = request.headers.get("Idempotency-Key", "")
        if len(key) > 255 or not key.isprintable():
            raise InputError("Idempotency-Key: give at most 255 printable characters")
        base = self._base(given) if "edit" in given else None
        footage = [] if base else self._footage(given)
        project = base.edit.project if base else footage[0].project
        create = partial(
            create_job,
            project,
            kind,
            footage,
            base=base,
            options=given.get("options"),
            name=given.get("name", ""),
            user_id=self.access.user_id,
        )
        job, is_new = create_once(project.team_id, key, request.data, create)
        return self.answer(job, 201 if is_new else 200)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, id: UUID) -> Response:
        """Stop a job. It leaves nothing behind."""
        lifecycle.cancel(job := self.get_object())
        return self.answer(job)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, id: UUID) -> Response:
        """Run a failed or a cancelled job again."""
        lifecycle.retry(job := self.get_object())
        return self.answer(job)

    def perform_destroy(self, instance: Job) -> None:
        if not Job.objects.filter(id=instance.id).exclude(state__in=Job.UNFINISHED).delete()[0]:
            raise RefusalError("Cancel the job first.")

    def _base(self, given: dict[str, Any]) -> Version:
        edit = self.edit(given["edit"], Role.EDITOR)
        wanted = {"number": given["version"]} if "version" in given else {"id": edit.latest_id}
        return edit.versions.defer("plan").get(**wanted)

    def _footage(self, given: dict[str, Any]) -> list[Footage]:
        ids = list(dict.fromkeys(given["footage"]))
        found = Footage.objects.in_bulk(ids)
        if len(found) < len(ids) or any(f.team_id not in self.access.roles for f in found.values()):
            raise Http404
        first = found[ids[0]]
        self.access.require(first.team_id, Role.EDITOR)
        if {f.project_id for f in found.values()} != {given.get("project", first.project_id)}:
            raise serializers.ValidationError({"footage": "It must all be in the one project."})
        return [found[footage] for footage in ids]
