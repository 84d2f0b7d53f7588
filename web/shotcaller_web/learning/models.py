"""A model never changes once trained. A project's choices are a stack, so they can be undone."""

from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.accounts.models import TeamRow, User
from shotcaller_web.edits.models import Edit
from shotcaller_web.files.discarding import discard_folder_of
from shotcaller_web.jobs.models import Job
from shotcaller_web.projects.models import ProjectRow


class Kind(models.TextChoices):
    PILOT = "pilot"
    ATTENTION = "attention"


class TrainedModel(TeamRow):
    kind = models.CharField(max_length=16, choices=Kind)
    number = models.PositiveIntegerField(help_text="Counted from 1, for each team and kind.")
    name = models.CharField(max_length=200)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    compared_with = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The current model of its scores. Null: the shipped one.",
    )
    versions = models.JSONField(help_text="Of its graphs, as in a plan's `models`.")
    report = models.JSONField()
    archive = models.CharField(max_length=500, help_text="A storage key.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    promoted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    promoted_at = models.DateTimeField(null=True, help_text="Until then, no project can use it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "kind", "number"], name="one_model_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def folder(self) -> str:
        return f"teams/{self.team_id}/models/{self.id}"


class Choice(ProjectRow):
    """The one with the highest place is in force."""

    kind = models.CharField(max_length=16, choices=Kind)
    place = models.PositiveIntegerField()
    model = models.ForeignKey(
        TrainedModel, models.CASCADE, null=True, related_name="+", help_text="Null: the shipped."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "place"], name="one_choice_a_place")
        ]


class Edl(ProjectRow):
    """An editor's own cut of the footage of an edit, whose plan gives the sync and who is who."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="edls")
    name = models.CharField(max_length=200)
    shot_count = models.PositiveIntegerField(help_text="The events that show the edit's cameras.")
    skipped_count = models.PositiveIntegerField(help_text="The picture events of other footage.")
    seconds = models.FloatField()
    text = models.TextField()


post_delete.connect(discard_folder_of, TrainedModel)
