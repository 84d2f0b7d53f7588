"""Backing up a running installation.

A file is stored before the row that names it, never changes, and goes after that row. So the files
that exist just before and just after one moment of the database are all that it names, unless
something was deleted in between. Then a later moment is taken.
"""

import io
import os
import shutil
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.utils import timezone

from shotcaller.errors import InputError
from shotcaller.progress import Progress, reported, silent
from shotcaller_web.environment import read_environment
from shotcaller_web.files.models import Discard
from shotcaller_web.files.storage import store
from shotcaller_web.operations import tables
from shotcaller_web.operations.manifest import (
    DATABASE,
    FILES,
    MANIFEST,
    SECRET,
    Content,
    Manifest,
    measure,
)

MOST_MOMENTS = 20


def back_up(target: Path, progress: Progress = silent) -> Manifest:
    if not tables.applied_migrations():
        raise InputError(f"{settings.DATA_FOLDER}: Shotcaller has no data here to back up")
    if target.resolve().is_relative_to(settings.DATA_FOLDER.resolve()):
        raise InputError(f"{target}: a backup belongs outside the data folder")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target}: already exists; give each backup a new or empty folder")
    target.mkdir(parents=True, exist_ok=True)
    # It holds everyone's footage and password hashes.
    target.chmod(0o700)
    try:
        return _write(target, progress)
    except BaseException:
        shutil.rmtree(target, ignore_errors=True)
        raise


def content_of(key: str, copy: Path | None = None) -> Content:
    size = store().size(key)
    return measure(store().read_range(key, 0, size) if size else io.BytesIO(), copy)


def _write(target: Path, progress: Progress) -> Manifest:
    copies = _Copies(target / FILES)
    copies.catch_up(progress)
    for _ in range(MOST_MOMENTS):
        before = copies.catch_up()
        with tables.one_moment(), (target / DATABASE).open("w", encoding="utf-8") as file:
            moment, migrations = timezone.now(), tables.applied_migrations()
            rows, deletions = tables.dump(migrations, file), _deletions()
            file.flush()
            os.fsync(file.fileno())
        copies.keep_only(before | copies.catch_up())
        if _deletions() <= deletions:
            break
    else:
        raise OSError("things are being deleted too fast for a true backup; try again later")
    environment = read_environment()
    if not environment.secret_key:
        measure(environment.secret_file.open("rb"), target / SECRET)
    manifest = Manifest(
        shotcaller=version("shotcaller"),
        made_at=moment,
        migrations=migrations,
        rows=rows,
        database=measure((target / DATABASE).open("rb")),
        files=copies.contents,
    )
    measure(io.BytesIO(manifest.model_dump_json(indent=1).encode()), target / MANIFEST)
    return manifest


def _deletions() -> set[int]:
    """Every job that ends discards its pieces. No restore needs those, as jobs start again."""
    return set(Discard.objects.exclude(folder__contains="/job/").values_list("id", flat=True))


class _Copies:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.contents: dict[str, Content] = {}

    def catch_up(self, progress: Progress = silent) -> set[str]:
        """Copy what is new, and give the keys of all that is stored."""
        keys = {key for key in store().keys("") if not _is_draft(key)}
        new = sorted(keys - self.contents.keys())
        for key in reported(new, len(new), "Copying files", progress):
            (self._folder / key).parent.mkdir(parents=True, exist_ok=True)
            try:
                self.contents[key] = content_of(key, self._folder / key)
            except Exception:
                if store().exists(key):
                    raise
        return keys

    def keep_only(self, keys: set[str]) -> None:
        """Footage that was deleted while the backup ran must not live on in it."""
        for key in self.contents.keys() - keys:
            (self._folder / key).unlink()
            del self.contents[key]


def _is_draft(key: str) -> bool:
    return PurePosixPath(key).parent.name.startswith(".") or key.endswith("/")
