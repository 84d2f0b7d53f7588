"""One uploaded file."""

from pathlib import PurePosixPath

from django.db import models
from django.db.models.signals import post_delete

from shotcaller_web.files.discarding import discard_folder_of
from shotcaller_web.projects.models import ProjectRow


class Footage(ProjectRow):
    class State(models.TextChoices):
        UPLOADING = "uploading"
        CHECKING = "checking"
        READY = "ready"
        FAILED = "failed"

    path = models.CharField(
        max_length=255,
        help_text="What plans call it: its name, or `2/name` for the second of that name.",
    )
    size = models.BigIntegerField(help_text="In bytes.")
    received = models.BigIntegerField(default=0, help_text="The bytes uploaded so far.")
    received_at = models.DateTimeField(auto_now_add=True)
    upload_metadata = models.TextField(blank=True, help_text="As the tus client sent it.")
    state = models.CharField(max_length=16, choices=State, default=State.UPLOADING)
    error = models.TextField(blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    probed = models.JSONField(null=True, help_text="The engine's `Media`, without its path.")
    projection = models.CharField(max_length=20, blank=True)
    proxy = models.CharField(max_length=500, blank=True, help_text="A storage key.")
    filmstrip = models.CharField(max_length=500, blank=True, help_text="A storage key.")
    filmstrip_frames = models.PositiveIntegerField(
        default=0, help_text="How many pictures the filmstrip holds, side by side."
    )
    made_bytes = models.BigIntegerField(default=0, help_text="Of the proxy and the filmstrip.")

    class Meta(ProjectRow.Meta):
        constraints = [models.UniqueConstraint(fields=["project", "path"], name="one_file_a_path")]

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def is_panorama(self) -> bool:
        return self.projection not in ("", "flat")

    @property
    def original(self) -> str:
        """The key ends in the user's own name for the file, from which the engine takes hints."""
        return f"{self.folder}/original/{self.name}"


post_delete.connect(discard_folder_of, Footage)
