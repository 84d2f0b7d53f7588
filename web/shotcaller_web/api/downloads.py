"""A version's plan, in any format."""

from uuid import UUID

from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from shotcaller.errors import InputError
from shotcaller.timeline.plan import Plan
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import View
from shotcaller_web.edits.downloads import CONTENT_TYPES, FORMATS, Download
from shotcaller_web.edits.models import Version
from shotcaller_web.files.responses import REVALIDATE, attachment, not_modified

LONGEST_MEDIA_ROOT = 1000
"""An EDL repeats it at every event."""


@extend_schema(
    parameters=[
        OpenApiParameter("suffix", str, "path", enum=FORMATS),
        OpenApiParameter("media_root", str, description="The footage's folder on your machine."),
        OpenApiParameter("If-None-Match", str, "header", description="An earlier answer's ETag."),
    ],
    responses={
        **{(200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()},
        (200, CONTENT_TYPES["otio"]): OpenApiTypes.OBJECT,
        (200, CONTENT_TYPES["json"]): Plan,
        304: None,
    },
)
class PlanFile(View):
    def get(
        self, request: Request, id: UUID, suffix: str, number: int | None = None
    ) -> HttpResponse:
        """The plan as JSON, EDL, Final Cut 7 XML, FCPXML or OTIO.

        A 360° edit's path comes as CSV, or as keyframes for Shotcut (`mlt`) and Kdenlive.
        An EDL holds 999 events, so a longer one comes as a ZIP of its parts.
        """
        if suffix not in FORMATS:
            raise Http404
        wanted = {"edit_id": id} if number is None else {"edit_id": id, "number": number}
        versions = Version.objects.filter(**wanted).order_by("-number")
        facts = versions.values_list("team", "id", "number", "edit__name")
        team, version, number, name = facts[:1].get()
        self.access.require(team, Role.VIEWER)
        media_root = request.query_params.get("media_root") or None
        if media_root and len(media_root) > LONGEST_MEDIA_ROOT:
            raise InputError(f"media_root: give at most {LONGEST_MEDIA_ROOT} characters")
        download = Download(version, number, name, suffix, media_root)
        # Weak, since it stands for the file whether or not that is sent compressed.
        headers = {"ETag": f"W/{download.etag}", "Cache-Control": REVALIDATE}
        if unchanged := not_modified(request, headers):
            return unchanged
        codings = request.META.get("HTTP_ACCEPT_ENCODING", "").replace(" ", "").split(",")
        content = download.content(may_deflate="deflate" in codings)
        headers["Vary"] = "Accept-Encoding"
        if content.is_deflated:
            headers["Content-Encoding"] = "deflate"
        headers["Content-Disposition"] = attachment(download.name(content.suffix))
        headers["Shotcaller-Version"] = str(download.number)
        return HttpResponse(content.body, CONTENT_TYPES[content.suffix], headers=headers)
