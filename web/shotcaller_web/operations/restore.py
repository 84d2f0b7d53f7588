"""Restoring a backup into an installation that has no accounts. No data is ever replaced."""

import tempfile
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F

from shotcaller.errors import InputError
from shotcaller.progress import Progress, reported, silent
from shotcaller_web.accounts.models import User
from shotcaller_web.environment import read_environment
from shotcaller_web.files.storage import store
from shotcaller_web.jobs import lifecycle
from shotcaller_web.jobs.models import Job
from shotcaller_web.operations import tables
from shotcaller_web.operations.backup import content_of
from shotcaller_web.operations.manifest import (
    DATABASE,
    FILES,
    SECRET,
    Content,
    Manifest,
    measure,
    read_manifest,
)
from shotcaller_web.startup import migrate


def restore(source: Path, progress: Progress = silent) -> Manifest:
    """The rows go in last and at once, so a restore that was interrupted can be run again."""
    manifest = read_manifest(source)
    tables.models_at(manifest.migrations)
    _refuse_if_in_use()
    _check(source / DATABASE, manifest.database)
    for key in reported(manifest.files, len(manifest.files), "Restoring files", progress):
        _restore_file(source / FILES / key, key, manifest.files[key])
    # The files may have taken hours, with a new server waiting for its first user meanwhile.
    _refuse_if_in_use()
    if (source / SECRET).exists() and not read_environment().secret_key:
        measure((source / SECRET).open("rb"), read_environment().secret_file)
    tables.drop_tables()
    with (source / DATABASE).open(encoding="utf-8") as file:
        tables.load(manifest.migrations, file)
    migrate()
    _restart_unfinished_jobs()
    return manifest


def _refuse_if_in_use() -> None:
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise InputError(
            f"{connection.settings_dict['NAME']}: this database has accounts, and restoring would "
            "replace them; restore into a new data folder or an empty database"
        )


def _restore_file(path: Path, key: str, content: Content) -> None:
    if store().exists(key):
        if content_of(key) != content:
            raise InputError(f"{key}: is already stored with other content, so it is left alone")
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER) as scratch:
        _check(path, content, copy=Path(scratch, "draft"))
        store().put(key, Path(scratch, "draft"))


def _check(path: Path, content: Content, copy: Path | None = None) -> None:
    if not path.is_file():
        raise InputError(f"{path}: is missing from the backup")
    if measure(path.open("rb"), copy) != content:
        raise InputError(f"{path}: is damaged; it does not match its checksum")


@transaction.atomic
def _restart_unfinished_jobs() -> None:
    """Their half-made pieces may have been cleared away while the backup ran."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    unfinished.update(state=Job.State.QUEUED, run=F("run") + 1, stage="", progress=0)
    for job in unfinished:
        job.tasks.all().delete()
        lifecycle.queue(job)
