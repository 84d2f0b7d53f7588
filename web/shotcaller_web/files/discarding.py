"""Removing the files of deleted rows."""

from datetime import timedelta
from typing import Protocol

from django.db import transaction
from django.utils import timezone

from shotcaller_web.files.models import Discard
from shotcaller_web.files.storage import store

LATE_WRITES = timedelta(hours=1)
"""A worker may still write into a folder for a while before it learns of the deletion."""


class HasFolder(Protocol):
    @property
    def folder(self) -> str: ...


def discard(folder: str) -> None:
    Discard.objects.create(folder=folder)
    transaction.on_commit(lambda: store().remove_folder(folder), robust=True)


def discard_folder_of(instance: HasFolder, **_: object) -> None:
    """A receiver of `post_delete`, which cascades send too."""
    discard(instance.folder)


def remove_discarded() -> None:
    for row in Discard.objects.all():
        store().remove_folder(row.folder)
        if row.created_at < timezone.now() - LATE_WRITES:
            row.delete()
