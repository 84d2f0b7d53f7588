"""Resumable uploads, by the tus protocol 1.0."""

import base64
import re
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.http import http_date
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response

from shotcaller.errors import InputError
from shotcaller_web.accounts.models import Role
from shotcaller_web.api.base import View, link
from shotcaller_web.api.footage import FootageSerializer
from shotcaller_web.footage import uploads
from shotcaller_web.footage.deleting import delete_footage
from shotcaller_web.footage.models import Footage
from shotcaller_web.refusals import RefusalError

TUS = "1.0.0"
CHUNK_TYPES = ("application/offset+octet-stream", "application/octet-stream")
"""The protocol's own, and the one that clients generated from the schema know."""
LONGEST_METADATA = 8192
NAMES = ("project", "filename", "name")


class TusVersionError(RefusalError):
    status = 412
    code = "unsupported_version"


def _header(name: str, kind: type, description: str, required: bool = True) -> OpenApiParameter:
    return OpenApiParameter(name, kind, "header", required, description)


class _Tus(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """Java's own HTTP client cannot send PATCH. Only a POST may stand in, as a link cannot."""
        if request.method == "POST" and (method := request.headers.get("X-HTTP-Method-Override")):
            request.method = method.upper()
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method != "OPTIONS" and request.headers.get("Tus-Resumable", TUS) != TUS:
            raise TusVersionError(f"This server speaks tus {TUS}.", {"Tus-Version": TUS})

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | {
            "Tus-Resumable": TUS,
            "Cache-Control": "no-store",
        }

    def number(self, header: str, default: str = "") -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text := self.request.headers.get(header) or default):
            raise InputError(f"{header}: give a whole number of bytes")
        return int(text)

    def progress(self, footage: Footage) -> dict[str, str]:
        headers = {"Upload-Offset": str(uploads.offset_of(footage))}
        if footage.state == Footage.State.UPLOADING:
            expiry = footage.received_at + uploads.IDLE_LIFE
            headers["Upload-Expires"] = http_date(expiry.timestamp())
        return headers | {"Upload-Length": str(footage.size)}


class Uploads(_Tus):
    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        headers = {
            "Tus-Version": TUS,
            "Tus-Extension": "creation,expiration,checksum,termination",
            "Tus-Max-Size": str(settings.LARGEST_FILE_BYTES),
            "Tus-Checksum-Algorithm": ",".join(uploads.CHECKSUMS),
        }
        return Response(status=204, headers=headers)

    @extend_schema(
        request=None,
        parameters=[
            _header("Upload-Length", int, "The file's size in bytes."),
            _header("Upload-Metadata", str, "`project ID,filename NAME`, values in Base64.", False),
            OpenApiParameter("project", UUID, description="In place of the metadata."),
            OpenApiParameter("filename", str, description="In place of the metadata."),
        ],
        responses={201: FootageSerializer},
    )
    def post(self, request: Request) -> Response:
        """Begin an upload. Send its bytes to `upload_url`, which is also the `Location`."""
        metadata = request.headers.get("Upload-Metadata", "")
        given = request.query_params.dict() | _names_in(metadata)
        if not given.get("project") or not (filename := given.get("filename") or given.get("name")):
            raise InputError("Upload-Metadata: give the project and the filename")
        project = self.project(given["project"], Role.EDITOR)
        size = self.number("Upload-Length")
        footage = uploads.begin_upload(project, filename, size, self.access.user_id, metadata)
        headers = {"Location": link(request, f"/api/v1/uploads/{footage.id}/")}
        shown = FootageSerializer(footage, context={"request": request})
        return Response(shown.data, 201, headers=headers | self.progress(footage))


class Upload(_Tus):
    # The size of a file, not the number of its chunks, is what is limited.
    throttle_classes = []

    def footage(self, id: UUID) -> Footage:
        return self.access.get(Footage.objects.all(), Role.EDITOR, id=id)

    def head(self, request: Request, id: UUID) -> Response:
        """Ask where to resume. The answer is the header `Upload-Offset`."""
        footage = self.footage(id)
        metadata = {"Upload-Metadata": footage.upload_metadata} if footage.upload_metadata else {}
        return Response(headers=self.progress(footage) | metadata)

    @extend_schema(
        request=dict.fromkeys(CHUNK_TYPES, OpenApiTypes.BINARY),
        parameters=[
            _header("Upload-Offset", int, "Where in the file this chunk starts."),
            _header("Upload-Checksum", str, "Of the chunk, as in `sha256 BASE64`.", False),
        ],
        responses={204: None},
    )
    def patch(self, request: Request, id: UUID) -> Response:
        """Send the next chunk, of at most 256 MiB. `HEAD` gives the offset to resume from."""
        footage = self.footage(id)
        if request.content_type not in CHUNK_TYPES:
            raise UnsupportedMediaType(request.content_type, f"Send a chunk as {CHUNK_TYPES[0]}.")
        offset, length = self.number("Upload-Offset"), self.number("Content-Length", "0")
        checksum = _checksum(request.headers.get("Upload-Checksum"))
        uploads.append(footage, uploads.Chunk(offset, length, request._request.read, checksum))
        return Response(status=204, headers=self.progress(footage))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Give up an upload that is not complete."""
        if (footage := self.footage(id)).state != Footage.State.UPLOADING:
            raise RefusalError("The upload is complete. Delete the footage instead.")
        delete_footage(footage)
        return Response(status=204)


def _names_in(metadata: str) -> dict[str, str]:
    """Other keys may hold any bytes, and are only handed back."""
    if len(metadata) > LONGEST_METADATA or not (metadata.isascii() and metadata.isprintable()):
        raise InputError(f"Upload-Metadata: give at most {LONGEST_METADATA} characters of ASCII")
    pairs = (pair.strip().partition(" ") for pair in metadata.split(","))
    try:
        values = {key: base64.b64decode(value, validate=True) for key, _, value in pairs}
        return {key: value.decode() for key, value in values.items() if key in NAMES}
    except ValueError as error:
        raise InputError("Upload-Metadata: each value is Base64, and a name is UTF-8") from error


def _checksum(header: str | None) -> tuple[str, bytes] | None:
    if header is None:
        return None
    name, _, digest = header.partition(" ")
    if name not in uploads.CHECKSUMS:
        raise InputError(f"Upload-Checksum: use one of {', '.join(uploads.CHECKSUMS)}")
    try:
        return name, base64.b64decode(digest, validate=True)
    except ValueError as error:
        raise InputError("Upload-Checksum: give the digest in Base64") from error
