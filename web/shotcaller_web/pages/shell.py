"""The frame round every page: who is signed in, the team they are in, and what they may do."""

from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.functional import SimpleLazyObject

from shotcaller_web.accounts.access import Access
from shotcaller_web.accounts.models import Membership, Role, User

LAST_TEAM = "team"


class Shell:
    def __init__(self, request: HttpRequest, team_id: UUID | None = None) -> None:
        """With no team given, it is the one that was last visited, or else the first."""
        memberships = user_of(request).memberships.select_related("team")
        self.memberships = list(memberships.order_by("team__name", "created_at"))
        wanted = str(team_id or request.session.get(LAST_TEAM))
        chosen = [member for member in self.memberships if str(member.team_id) == wanted]
        self.member: Membership | None = next(iter(chosen or self.memberships), None)

    @property
    def can(self) -> dict[str, bool]:
        least = {"view": Role.VIEWER, "edit": Role.EDITOR, "manage": Role.OWNER}
        role = self.member.role if self.member else None
        return {action: role in needed.and_above for action, needed in least.items()}


def context(request: HttpRequest) -> dict[str, object]:
    """A context processor, so that forms and error pages have the frame too."""
    return {"shell": SimpleLazyObject(lambda: Shell(request))}


def user_of(request: HttpRequest) -> User:
    """For views behind the sign-in."""
    return cast(User, request.user)


def access_of(request: HttpRequest) -> Access:
    return Access.of(user_of(request))


def named(row: Any) -> dict[str, object]:
    return {"id": row.id, "name": row.name}


def page(
    request: HttpRequest, name: str, title: str, team_id: UUID | None, **data: object
) -> HttpResponse:
    """Draw `pages/<name>.html`, whose script finds `data` in `page` of `js/lib/page.js`.

    The caller has checked that the user may see the page.
    """
    shell, user = Shell(request, team_id), user_of(request)
    if team_id and request.session.get(LAST_TEAM) != str(team_id):
        request.session[LAST_TEAM] = str(team_id)
    data |= {
        "can": shell.can,
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "user": {"id": user.id, "name": user.name, "email": user.email, "isAdmin": user.is_admin},
    }
    if member := shell.member:
        data["team"] = {"id": member.team_id, "name": member.team.name, "role": member.role}
    response = render(request, f"pages/{name}.html", {"shell": shell, "title": title, "page": data})
    add_never_cache_headers(response)
    return response
