"""Making accounts: the first by the set-up link, the others by invitation."""

from collections.abc import Callable, Mapping
from datetime import timedelta

from axes.utils import reset
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from shotcaller.errors import InputError
from shotcaller_web.accounts.models import Invitation, Membership, Role, User
from shotcaller_web.accounts.secrets import digest_of, new_secret
from shotcaller_web.accounts.teams import create_team

INVITATION_LIFE = timedelta(days=7)


def new_user(email: str, name: str, password: str) -> User:
    """An unsaved user. Raises Django's ValidationError."""
    user = User(email=User.normalize_username(email), name=name.strip())
    user.full_clean(exclude=["password"])
    validate_password(password, user)
    user.set_password(password)
    return user


def reset_password(email: str, ask: Callable[[], str]) -> None:
    """For the server's operator. It also lifts a lock-out."""
    if not (user := User.objects.filter(email=User.normalize_username(email)).first()):
        raise InputError(f"{email}: there is no such user")
    try:
        validate_password(password := ask(), user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.set_password(password)
    user.save(update_fields=["password"])
    reset(username=user.email)


def attempted_email(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Failed sign-ins count against an account however its address is spelt."""
    given = credentials or request.POST
    return User.normalize_username(str(given.get("username") or given.get("email") or ""))[:254]


def setup_path() -> str | None:
    """The link that makes the first account. Only whoever can read the server's output has it."""
    return None if User.objects.exists() else f"/setup/{_setup_secret()}/"


def check_setup(secret: str) -> None:
    if User.objects.exists() or not constant_time_compare(secret, _setup_secret()):
        raise Http404


def create_first_user(secret: str, email: str, name: str, password: str, team_name: str) -> User:
    check_setup(secret)
    user = new_user(email, name, password)
    user.is_admin = True
    try:
        with transaction.atomic():
            user.save()
            create_team(team_name, user)
    except IntegrityError as error:
        raise Http404 from error
    return user


def _setup_secret() -> str:
    return salted_hmac("set-up link", "", algorithm="sha256").hexdigest()[:32]


def invite(by: Membership, role: str, note: str = "") -> tuple[Invitation, str]:
    """The invitation, and the path of its link, which cannot be shown again."""
    secret = new_secret()
    invitation = Invitation.objects.create(
        team_id=by.team_id,
        invited_by=by,
        role=role,
        note=note,
        digest=digest_of(secret),
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return invitation, f"/join/{secret}/"


def find_invitation(secret: str) -> Invitation:
    return get_object_or_404(
        Invitation.objects.select_related("team", "invited_by__user"),
        digest=digest_of(secret),
        expires_at__gt=timezone.now(),
        invited_by__role=Role.OWNER,
    )


@transaction.atomic
def accept_invitation(secret: str, user: User) -> Membership:
    """`user` is signed in, or comes from `new_user`. A member keeps their role, and the link."""
    invitation = find_invitation(secret)
    if member := Membership.objects.filter(team=invitation.team, user_id=user.id).first():
        return member
    if not Invitation.objects.filter(id=invitation.id).delete()[0]:
        raise Http404
    if user._state.adding:
        user.validate_unique()
        user.save()
    return Membership.objects.create(team=invitation.team, user=user, role=invitation.role)
