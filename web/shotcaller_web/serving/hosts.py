"""Telling whoever reaches the server by an unknown name how to allow it."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.views import defaults


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    advice = (
        "This server is not known by that name. Start it with SHOTCALLER_URL set to this address.\n"
    )
    return HttpResponseBadRequest(advice, "text/plain")
