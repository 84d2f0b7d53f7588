"""The one view through which stored files leave the server."""

from pathlib import PurePosixPath
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from shotcaller_web.api.base import View, link
from shotcaller_web.edits.downloads import file_name
from shotcaller_web.edits.models import Version
from shotcaller_web.files.responses import file_response, proxy_response
from shotcaller_web.footage.models import Footage

FOOTAGE_FILES = ("original", "proxy", "filmstrip")
VERSION_FILES = ("video", "overview")


def media_link(request: HttpRequest, row: Footage | Version, file: str) -> str | None:
    return link(request, f"/api/v1/media/{row.id}/{file}") if getattr(row, file) else None


class Media(View):
    # A player makes a request at each seek, and a page one for each picture.
    throttle_classes = []

    @extend_schema(
        parameters=[
            OpenApiParameter("id", UUID, "path", description="Of footage, or of a version."),
            OpenApiParameter("file", str, "path", enum=[*FOOTAGE_FILES, *VERSION_FILES]),
            OpenApiParameter("download", str, enum=["1"], description="Save it, not show it."),
            OpenApiParameter("Range", str, "header"),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY, (206, "*/*"): OpenApiTypes.BINARY, 304: None},
    )
    def get(self, request: Request, id: UUID, file: str) -> HttpResponseBase:
        """A stored file, or a range of it. Footage and versions give these addresses."""
        try:
            return self._stored(request, id, file)
        except Http404:
            # A worker may have replaced the file between the reading of its row and its opening.
            return self._stored(request, id, file)

    def _stored(self, request: Request, id: UUID, file: str) -> HttpResponseBase:
        if file in FOOTAGE_FILES:
            footage = self.access.get(Footage.objects.defer("probed"), id=id)
            key = getattr(footage, file)
            name = f"{PurePosixPath(footage.name).stem} {file}{PurePosixPath(key).suffix}"
            if file == "original":
                # Never shown: a browser could take what a user uploaded for a page.
                return file_response(request, key, footage.name)
        elif file in VERSION_FILES:
            version = self.access.get(Version.objects.select_related("edit").defer("plan"), id=id)
            key = getattr(version, file)
            name = file_name(version.edit.name, version.number, key.rpartition(".")[2])
        else:
            raise Http404
        if not key:
            raise Http404
        if file == "proxy" and "download" not in request.query_params:
            return proxy_response(request, key)
        return file_response(request, key, name if "download" in request.query_params else None)
