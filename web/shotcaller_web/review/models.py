"""What people say about an edit, and who outside the team may see it."""

from django.db import models

from shotcaller_web.accounts.models import TeamRow, User
from shotcaller_web.edits.models import Edit, Version

LONGEST_COMMENT = 2000
MOST_COMMENTS = 2000
MOST_LINKS = 100


class Comment(TeamRow):
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    frame = models.PositiveIntegerField(
        help_text="Of the recording, so that no correction moves it."
    )
    version = models.PositiveIntegerField(help_text="The number of the one that it was made on.")
    text = models.CharField(max_length=LONGEST_COMMENT)
    resolved = models.BooleanField(default=False)


class Approval(TeamRow):
    """Of one version. A later version is not approved until someone says so."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="approvals")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "user"], name="one_approval_each")
        ]


class Link(TeamRow):
    """Whoever has its secret may watch the edit, with no account."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=200, blank=True, help_text="Whom it is for.")
    shows_footage = models.BooleanField(
        default=False,
        help_text="It opens the review room, with all the footage, and not just the video.",
    )
