"""Who reaches what. Every view finds its objects through an `Access`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from shotcaller_web.accounts.models import Membership, Role, TeamRow, User

Owned = TypeVar("Owned", bound=TeamRow)


@dataclass(frozen=True)
class Access:
    user_id: UUID
    roles: Mapping[UUID, str]
    """By team."""
    by_token: bool = False

    @classmethod
    def of(cls, user: User) -> "Access":
        return cls(user.id, dict(user.memberships.values_list("team_id", "role")))

    def teams(self, least: Role) -> list[UUID]:
        return [team for team, role in self.roles.items() if role in least.and_above]

    def allows(self, team_id: UUID, least: Role) -> bool:
        return self.roles.get(team_id) in least.and_above

    def require(self, team_id: UUID, least: Role) -> None:
        """Another team's object looks the same as one that does not exist."""
        if team_id not in self.roles:
            raise Http404
        if not self.allows(team_id, least):
            raise PermissionDenied(f"This needs the role of {least.value} in the team.")

    def require_person(self) -> None:
        """A token that leaks must not be able to outlive its revocation, or widen its reach."""
        if self.by_token:
            raise PermissionDenied("A token cannot do this. Sign in.")

    def require_self_or_owner(self, member: Membership) -> None:
        if self.by_token or member.user_id != self.user_id:
            self.require(member.team_id, Role.OWNER)

    def visible(self, rows: QuerySet[Owned], least: Role = Role.VIEWER) -> QuerySet[Owned]:
        return rows.filter(team_id__in=self.teams(least))

    def get(self, rows: QuerySet[Owned], least: Role = Role.VIEWER, **lookup: object) -> Owned:
        row = get_object_or_404(rows, **lookup)
        self.require(row.team_id, least)
        return row
