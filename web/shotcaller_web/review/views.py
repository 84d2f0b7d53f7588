"""The room's page, and what a link opens. A link reaches only its edit's latest version."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from shotcaller.timeline.plan_file import outline_of
from shotcaller_web.accounts.secrets import digest_of
from shotcaller_web.edits.models import Edit, Version
from shotcaller_web.edits.plans import footage_in
from shotcaller_web.edits.versions import latest_of
from shotcaller_web.files.responses import file_response, proxy_response
from shotcaller_web.pages.shell import access_of, named, page
from shotcaller_web.review.models import Link
from shotcaller_web.review.responses import evidence_response, room_response


@require_safe
def room(request: HttpRequest, edit_id: UUID) -> HttpResponse:
    edits = Edit.objects.select_related("project", "latest").defer("latest__plan")
    edit = access_of(request).get(edits, id=edit_id)
    assert edit.latest
    data = {
        "edit": named(edit) | {"latest": edit.latest.number},
        "project": named(edit.project),
    }
    return page(request, "review", edit.name, edit.team_id, **data)


@login_not_required
@require_safe
@never_cache
def shared(request: HttpRequest, secret: str) -> HttpResponse:
    link = _link(secret)
    context: dict[str, object] = {"title": link.edit.name}
    if link.shows_footage:
        data = {
            "edit": {"name": link.edit.name},
            "project": {},
            "shared": request.path,
            "can": {"view": True},
        }
        response = render(request, "pages/review.html", context | {"page": data})
    else:
        response = render(request, "pages/shared.html", context | {"version": _rendered(link)})
    response["X-Robots-Tag"] = "noindex"
    return response


@login_not_required
@require_safe
def shared_video(request: HttpRequest, secret: str) -> HttpResponseBase:
    if (version := _rendered(_link(secret))) is None:
        raise Http404
    return file_response(request, version.video)


@login_not_required
@require_safe
def shared_room(request: HttpRequest, secret: str) -> HttpResponse:
    return room_response(request, _opened(secret), lambda item: f"/shared/{secret}/proxy/{item.id}")


@login_not_required
@require_safe
def shared_evidence(request: HttpRequest, secret: str) -> HttpResponse:
    return evidence_response(request, _opened(secret))


@login_not_required
@require_safe
def shared_proxy(request: HttpRequest, secret: str, footage_id: UUID) -> HttpResponseBase:
    version = _opened(secret)
    for item in footage_in(outline_of(version.plan), version.edit.project_id).values():
        if item.id == footage_id and item.proxy:
            return proxy_response(request, item.proxy)
    raise Http404


def _link(secret: str, **wanted: object) -> Link:
    return get_object_or_404(
        Link.objects.select_related("edit"), digest=digest_of(secret), **wanted
    )


def _opened(secret: str) -> Version:
    return latest_of(_link(secret, shows_footage=True).edit)


def _rendered(link: Link) -> Version | None:
    """Never an older version's video, which may show what has been taken out since."""
    rendered, latest = Version.objects.defer("plan").exclude(video=""), link.edit.latest_id
    return rendered.filter(id=latest).first() if latest else None
