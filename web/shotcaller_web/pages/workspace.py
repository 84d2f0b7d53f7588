"""The pages behind the sign-in. Each checks access; its script does the rest through the API."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from shotcaller_web.accounts.models import Role
from shotcaller_web.edits.models import Edit
from shotcaller_web.pages.shell import Shell, access_of, named, page
from shotcaller_web.projects.models import Project


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    member = Shell(request).member
    return redirect("projects", member.team_id) if member else redirect("account")


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    return page(request, "account", "Your account", None)


@require_safe
def projects(request: HttpRequest, team_id: UUID) -> HttpResponse:
    access_of(request).require(team_id, Role.ANNOTATOR)
    return page(request, "projects", "Projects", team_id)


@require_safe
def members(request: HttpRequest, team_id: UUID) -> HttpResponse:
    access_of(request).require(team_id, Role.VIEWER)
    return page(request, "members", "Team", team_id)


@require_safe
def integrations(request: HttpRequest, team_id: UUID) -> HttpResponse:
    access_of(request).require(team_id, Role.VIEWER)
    return page(request, "integrations", "API and webhooks", team_id)


@require_safe
def project(request: HttpRequest, project_id: UUID) -> HttpResponse:
    found = access_of(request).get(Project.objects.all(), id=project_id)
    return page(request, "project", found.name, found.team_id, project=named(found))


@require_safe
def models(request: HttpRequest, project_id: UUID) -> HttpResponse:
    found = access_of(request).get(Project.objects.all(), id=project_id)
    return page(request, "models", "Models", found.team_id, project=named(found))


@require_safe
def edit(request: HttpRequest, edit_id: UUID) -> HttpResponse:
    found = access_of(request).get(Edit.objects.select_related("project"), id=edit_id)
    data = {"edit": named(found), "project": named(found.project)}
    return page(request, "edit", found.name, found.team_id, **data)
