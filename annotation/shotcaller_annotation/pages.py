"""The owner's pages, and the annotator's one. Their scripts do the rest through the API."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from shotcaller_annotation.joining import campaign_by_link
from shotcaller_annotation.models import Campaign, Piece
from shotcaller_web.accounts.models import Role
from shotcaller_web.pages.shell import access_of, named, page
from shotcaller_web.projects.models import Project


@require_safe
def labels(request: HttpRequest, project_id: UUID) -> HttpResponse:
    project = access_of(request).get(Project.objects.all(), id=project_id)
    return page(request, "labels", "Annotation", project.team_id, project=named(project))


@require_safe
def campaign(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    found = access_of(request).get(Campaign.objects.all(), Role.OWNER, id=campaign_id)
    return page(request, "campaign", found.name, found.team_id, **_trail(found))


@require_safe
def piece(request: HttpRequest, piece_id: UUID) -> HttpResponse:
    found = access_of(request).get(Piece.objects.all(), Role.OWNER, id=piece_id)
    return page(request, "piece", "Piece", found.team_id, piece=found.id, **_trail(found.campaign))


@login_not_required
@never_cache
@require_safe
def annotate(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        found = campaign_by_link(secret)
    except Http404:
        return render(request, "pages/spent_campaign.html", status=404)
    told = ("id", "name", "task", "domain", "instructions", "chooses", "pieces_per_person")
    data = {
        "campaign": {name: getattr(found, name) for name in told},
        "secret": secret,
        "isChecker": secret == found.checker_secret,
        "email": getattr(request.user, "email", ""),
    }
    return render(request, "pages/annotate.html", {"title": found.name, "page": data})


def _trail(found: Campaign) -> dict[str, object]:
    return {"campaign": named(found), "project": named(found.project)}


urlpatterns = [
    path("projects/<uuid:project_id>/annotation/", labels),
    path("campaigns/<uuid:campaign_id>/", campaign),
    path("pieces/<uuid:piece_id>/", piece),
    path("annotate/<secret>/", annotate),
]
