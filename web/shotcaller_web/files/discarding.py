"""Removing the files of deleted rows."""

from datetime import timedelta
from typing import Protocol

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from shotcaller_web.files.models import Discard
from shotcaller_web.files.storage import store

LATE_WRITES = timedelta(hours=1)
"""A worker may still write into a folder for a while before it learns of the deletion."""


class HasFolder(Protocol):
    @property
    def folder(self) -> str: ...


def discard(folder: str) -> None:
    row = Discard.objects.create(folder=folder)
    transaction.on_commit(lambda: _empty(row), robust=True)


def discard_folder_of(instance: HasFolder, origin: object, **_: object) -> None:
    """A receiver of `post_delete`, which cascades send too."""
    is_within_origin = instance.folder.startswith(f"{getattr(origin, 'folder', '')}/")
    if not is_within_origin:
        discard(instance.folder)


def remove_discarded() -> None:
    is_old = Q(created_at__lt=timezone.now() - LATE_WRITES)
    for row in Discard.objects.filter(is_old | Q(emptied=False)):
        _empty(row)
        Discard.objects.filter(is_old, id=row.id).delete()


def _empty(row: Discard) -> None:
    store().remove_folder(row.folder)
    Discard.objects.filter(id=row.id).update(emptied=True)
