"""Folders whose rows are gone."""

from django.db import models


class Discard(models.Model):
    """Written with the deletion itself, so that a crash cannot leave the files behind."""

    folder = models.CharField(max_length=300)
    emptied = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.folder
