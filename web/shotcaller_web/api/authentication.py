"""Who is asking, and how often. `request.auth` is their `Access`."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.contrib.auth import authenticate
from django.http import HttpRequest
from rest_framework.authentication import (
    BaseAuthentication,
    BasicAuthentication,
    SessionAuthentication,
)
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from shotcaller_web.accounts.access import Access
from shotcaller_web.accounts.models import User
from shotcaller_web.accounts.tokens import access_by_token
from shotcaller_web.rate_limits import TooOftenError, count, count_entry


class ByToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Access] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        if not (access := access_by_token(secret.strip())):
            raise AuthenticationFailed("The token is unknown, expired or revoked.")
        return None, access

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BySession(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Access] | None:
        found = super().authenticate(request)
        return (found[0], Access.of(found[0])) if found else None

    def enforce_csrf(self, request: Request) -> None:
        """On Django's request, since DRF's would parse the body before its sender is known."""
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


class ByPassword(BasicAuthentication):
    """Failures count together with those of the sign-in page."""

    def authenticate_credentials(  # type: ignore[override]
        self, userid: str, password: str, request: Request | None = None
    ) -> tuple[User, Access]:
        assert request
        count_entry(request)
        # A request of its own, or axes would answer a lock-out with a page.
        attempt = HttpRequest()
        attempt.META, attempt.path = request.META, request.path
        credentials = {"username": userid.replace("\0", ""), "password": password}
        if user := authenticate(attempt, **credentials):
            return user, Access.of(user)
        if AxesProxyHandler.is_locked(attempt, credentials):
            raise TooOftenError("Too many wrong passwords.", settings.AXES_COOLOFF_TIME.seconds)
        raise AuthenticationFailed("Wrong email or password.")


class IsKnown(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Access)


class RateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if isinstance(request.auth, Access):
            count(str(request.auth.user_id), settings.REQUESTS_PER_MINUTE)
        elif request.method == "POST":
            count_entry(request)
        return True
