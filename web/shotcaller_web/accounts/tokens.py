"""API tokens."""

from datetime import datetime, timedelta

from django.utils import timezone

from shotcaller_web.accounts.access import Access
from shotcaller_web.accounts.models import Membership, Role, Token
from shotcaller_web.accounts.secrets import digest_of, new_secret

USE_RECORDED_EVERY = timedelta(minutes=1)


def create_token(
    member: Membership, name: str, role: str | None = None, expires_at: datetime | None = None
) -> tuple[Token, str]:
    """The token, and its secret, which cannot be shown again."""
    secret = new_secret("sc_")
    token = Token.objects.create(
        team_id=member.team_id,
        membership=member,
        name=name,
        role=_lesser(role or member.role, member.role),
        digest=digest_of(secret),
        prefix=secret[:9],
        expires_at=expires_at,
    )
    return token, secret


def access_by_token(secret: str) -> Access | None:
    tokens = Token.objects.filter(digest=digest_of(secret))
    columns = "team", "role", "membership__role", "membership__user", "expires_at", "last_used_at"
    now = timezone.now()
    for team, role, member_role, user, expires_at, last_used_at in tokens.values_list(*columns):
        if expires_at is None or now < expires_at:
            if last_used_at is None or now - last_used_at > USE_RECORDED_EVERY:
                tokens.update(last_used_at=now)
            return Access(user, {team: _lesser(role, member_role)}, by_token=True)
    return None


def _lesser(*roles: str) -> str:
    return min(roles, key=Role.values.index)
