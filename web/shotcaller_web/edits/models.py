"""An edit is a line of versions. A version's plan never changes."""

from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.accounts.models import TeamRow, User
from shotcaller_web.files.discarding import discard_folder_of
from shotcaller_web.footage.models import Footage
from shotcaller_web.projects.models import ProjectRow


class Edit(ProjectRow):
    class Kind(models.TextChoices):
        PILOT = "pilot"
        CUT = "cut"
        IMPORTED = "imported"

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind)
    footage = models.ManyToManyField(
        Footage, related_name="edits", help_text="All that any of its versions uses."
    )
    latest = models.OneToOneField("Version", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name


class Version(TeamRow):
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(help_text="Counted from 1.")
    note = models.CharField(max_length=200, blank=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=64, help_text="The SHA-256 of the plan.")
    duration = models.FloatField(help_text="Of the programme, in seconds.")
    shot_count = models.PositiveIntegerField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    has_path = models.BooleanField(help_text="It has 360° views, and so a camera path.")
    has_mlt = models.BooleanField(help_text="Shotcut and Kdenlive can follow its path.")
    has_angles = models.BooleanField(default=False, help_text="It has virtual cameras.")
    overview = models.CharField(max_length=500, blank=True, help_text="A storage key.")
    video = models.CharField(max_length=500, blank=True, help_text="A storage key.")
    video_bytes = models.BigIntegerField(default=0)
    plan_bytes = models.BigIntegerField(default=0)
    # Last, so that SQLite reads the other columns without stepping through a long plan.
    plan = models.TextField(help_text="`plan.json`, in which a source's path is its footage's.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["edit", "number"], name="one_of_a_number")]


class Export(models.Model):
    """A version in one format, kept because making it costs ten times as much as sending it."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="exports", db_index=False)
    format = models.CharField(max_length=8)
    etag = models.CharField(max_length=64, help_text="It is stale if this is not the download's.")
    suffix = models.CharField(max_length=8)
    compressed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "format"], name="one_a_format")]

    def __str__(self) -> str:
        return f"{self.version_id}.{self.format}"


post_delete.connect(discard_folder_of, Edit)
