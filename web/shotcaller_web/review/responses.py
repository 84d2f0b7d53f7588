"""The room's data as HTTP responses, the same for members and for those who hold a link."""

import gzip
from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse

from shotcaller_web.edits.models import Version
from shotcaller_web.footage.models import Footage
from shotcaller_web.review.evidence import evidence_of
from shotcaller_web.review.room import room_json

LOOPBACK = ("127.0.0.1", "::1")


def room_response(
    request: HttpRequest, version: Version, address: Callable[[Footage], str]
) -> HttpResponse:
    return _json(request, room_json(version, address))


def evidence_response(request: HttpRequest, version: Version) -> HttpResponse:
    frame = request.GET.get("frame")
    if frame is not None and not (frame.isascii() and frame.isdecimal() and len(frame) < 10):
        raise Http404
    return _json(request, evidence_of(version, int(frame) if frame else None).model_dump_json())


def _json(request: HttpRequest, text: str) -> HttpResponse:
    """Packed at the quickest level, and only for a network: someone is waiting for it."""
    body, headers = text.encode(), {"Vary": "Accept-Encoding"}
    is_near = request.META.get("REMOTE_ADDR") in LOOPBACK
    if not is_near and "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
    return HttpResponse(body, "application/json", headers=headers)
