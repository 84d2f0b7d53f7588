"""What happens round every request."""

import logging
import time
from collections.abc import Callable
from http import HTTPMethod

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from shotcaller_web.rate_limits import TooOftenError, count_entry
from shotcaller_web.serving.metrics import REQUEST_SECONDS

Handler = Callable[[HttpRequest], HttpResponseBase]
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

logger = logging.getLogger("shotcaller_web.requests")


def recording(handle: Handler) -> Handler:
    """By route and not by path, which may hold the secret of a link."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        start = time.perf_counter()
        response = handle(request)
        seconds, status = time.perf_counter() - start, response.status_code
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        match = request.resolver_match
        route = f"/{match.route}" if match else "other"
        REQUEST_SECONDS.labels(method, route, status).observe(seconds)
        is_routine = method in ("GET", "HEAD") and status < 400
        if logger.isEnabledFor(level := logging.DEBUG if is_routine else logging.INFO):
            facts = {
                "method": method,
                "route": route,
                "id": match and match.kwargs.get("id"),
                "status": status,
                "seconds": round(seconds, 4),
                "client": request.META.get("REMOTE_ADDR"),
                "user": getattr(getattr(request, "auth", None), "user_id", None),
            }
            logger.log(level, f"{method} {route} {status}", extra=facts)
        return response

    return middleware


def finishing(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = handle(request)
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        # waitress would send the body, which the client would take for the next answer.
        if request.method == "HEAD" and isinstance(response, HttpResponse):
            response.content = b""
        return response

    return middleware


class EntryLimit(MiddlewareMixin):
    """For the pages' forms that anyone may post. The API counts its own."""

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        is_open = not getattr(view, "login_required", True)
        if request.method == "POST" and is_open and not request.path.startswith("/api/"):
            try:
                count_entry(request)
            except TooOftenError as error:
                return HttpResponse(str(error), "text/plain", error.status, headers=error.headers)
        return None
