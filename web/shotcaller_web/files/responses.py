"""A stored file as an HTTP response, whole or in part."""

import hashlib
import re
import threading
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import BinaryIO

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from shotcaller_web.files.storage import store
from shotcaller_web.refusals import RefusalError

CONTENT_TYPES = {
    ".mp4": "video/mp4",
    ".m4a": "audio/mp4",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".zip": "application/zip",
}
LONGEST_PLAYED_RANGE = 8 * 2**20
"""A player asks for all that follows, and then stops reading. From S3, that would hold a thread."""
LONGEST_PROXY_RANGE = 2**19
"""A browser has six connections to a host, which the players of six angles would hold for good."""
MOST_RELAYS = 16
"""Longer answers from S3 at once. Each holds a thread for as long as its client takes."""
REVALIDATE = "private, no-cache"


class BeyondTheEndError(RefusalError):
    status = 416
    code = "range_not_satisfiable"


class TooManyDownloadsError(RefusalError):
    status = 503
    code = "busy"


class _Relay:
    places = threading.Semaphore(MOST_RELAYS)

    def __init__(self, body: BinaryIO) -> None:
        self.read, self._held = body.read, ExitStack()
        self._held.callback(body.close)
        if not self.places.acquire(blocking=False):
            self.close()
            raise TooManyDownloadsError("Too many downloads at once.", {"Retry-After": "10"})
        self._held.callback(self.places.release)

    def close(self) -> None:
        self._held.close()


def proxy_response(request: HttpRequest, key: str) -> HttpResponseBase:
    response = file_response(request, key, longest_played=LONGEST_PROXY_RANGE)
    # A browser's cache turns "all that follows" into a closed range, which has to be sent whole.
    response["Cache-Control"] = "private, no-store"
    return response


def file_response(
    request: HttpRequest, key: str, save_as: str | None = None, longest_played: int | None = None
) -> HttpResponseBase:
    try:
        return _file_response(request, key, save_as, longest_played)
    except FileNotFoundError as error:
        raise Http404 from error


def _file_response(
    request: HttpRequest, key: str, save_as: str | None, longest_played: int | None
) -> HttpResponseBase:
    size = store().size(key)
    etag = f'"{hashlib.sha256(f"{key} {size}".encode()).hexdigest()[:32]}"'
    headers = {"ETag": etag, "Accept-Ranges": "bytes", "Cache-Control": REVALIDATE}
    if unchanged := not_modified(request, headers):
        return unchanged
    asked = (
        request.headers.get("Range", "") if request.headers.get("If-Range", etag) == etag else ""
    )
    part = _range(asked, size)
    if part and not save_as and asked.endswith("-"):
        part = part[: longest_played or (None if store().is_local else LONGEST_PLAYED_RANGE)]
    sent = part or range(size)
    response: HttpResponseBase = HttpResponse()
    if request.method != "HEAD":
        body = store().read_range(key, sent.start, sent.stop)
        holds_a_thread = not store().is_local and len(sent) > LONGEST_PLAYED_RANGE
        response = FileResponse(_Relay(body) if holds_a_thread else body)
        response.block_size = 2**18
    if part:
        response.status_code = 206
        headers["Content-Range"] = f"bytes {part.start}-{part[-1]}/{size}"
    suffix = PurePosixPath(key).suffix.lower()
    headers |= {
        "Content-Length": str(len(sent)),
        "Content-Type": CONTENT_TYPES.get(suffix, "application/octet-stream"),
        "Content-Disposition": attachment(save_as) if save_as else "inline",
    }
    for name, value in headers.items():
        response[name] = value
    return response


def not_modified(request: HttpRequest, headers: dict[str, str]) -> HttpResponse | None:
    """The answer to a conditional request whose condition, on the ETag in `headers`, ends it."""
    whole = HttpResponse(headers=headers)
    answer = get_conditional_response(request, etag=headers["ETag"], response=whole)
    return None if answer is whole else answer


def attachment(name: str) -> str:
    return content_disposition_header(True, name) or "attachment"


def _range(header: str, size: int) -> range | None:
    """HTTP lets a server ignore what it cannot read, and a list of several ranges."""
    if not (found := re.fullmatch(r"bytes=([0-9]{0,19})-([0-9]{0,19})", header)):
        return None
    first, last = found.groups()
    if not (first or last) or (first and last and int(last) < int(first)):
        return None
    start = int(first) if first else max(size - int(last), 0)
    if start >= size:
        message = f"The file has {size} bytes."
        raise BeyondTheEndError(message, headers={"Content-Range": f"bytes */{size}"})
    return range(start, min(int(last) + 1, size) if first and last else size)
