"""Users, teams, and the ways into a team."""

import uuid
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.files.discarding import discard_folder_of


class Role(models.TextChoices):
    """From the least to the most that a member may do. Each role includes those before it."""

    ANNOTATOR = "annotator"
    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    @property
    def and_above(self) -> list[str]:
        return Role.values[Role.values.index(self) :]


class Row(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=User.normalize_username(username or ""))


class User(Row, AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    is_admin = models.BooleanField(
        default=False, help_text="The first user, who alone makes teams and reads the metrics."
    )

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            # Of two people who open the set-up link at once, one loses.
            models.UniqueConstraint(
                fields=["is_admin"], condition=models.Q(is_admin=True), name="one_admin"
            )
        ]

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().lower()


class Team(Row):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        return f"teams/{self.id}"


class TeamRow(Row):
    """Whatever belongs to a team. `access` decides who reaches it."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="%(class)s_set")

    class Meta:
        abstract = True


class Membership(TeamRow):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "team"], name="one_role_in_a_team")]


class Invitation(TeamRow):
    """Used once, and then deleted. It goes with its maker's membership."""

    role = models.CharField(max_length=16, choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is meant for.")
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    expires_at = models.DateTimeField()


class Token(TeamRow):
    """Acts for one member in one team."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    role = models.CharField(
        max_length=16, choices=Role, help_text="The most it may do; never more than its member."
    )
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=16, help_text="Its first letters, to recognise it by.")
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True)


post_delete.connect(discard_folder_of, Team)
