"""Projects, and the base of what they hold."""

from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.accounts.models import TeamRow, User
from shotcaller_web.files.discarding import discard_folder_of


class Project(TeamRow):
    name = models.CharField(max_length=200)

    class Meta:
        indexes = [models.Index(fields=["team", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        return f"teams/{self.team_id}/{self.id}"

    @property
    def cache_folder(self) -> str:
        """For what is observed in several files at once. Deleting any footage empties it."""
        return f"{self.folder}/cache"


class ProjectRow(TeamRow):
    """Whatever a project holds. Its files lie in its `folder`, which goes when the row does."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="%(class)s_set")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["project", "-created_at"]),
            models.Index(fields=["team", "-created_at"]),
        ]

    @property
    def folder(self) -> str:
        return f"teams/{self.team_id}/{self.project_id}/{self._meta.model_name}/{self.id}"


post_delete.connect(discard_folder_of, Project)
