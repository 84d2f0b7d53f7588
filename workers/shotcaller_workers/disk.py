"""A worker's own disk: each attempt's scratch folder, and copies of the footage in a bucket."""

import errno
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.jobs.models import Task
from shotcaller_workers.leases import running

RESERVE_BYTES = 32 * 2**20
"""Work stops short of a full disk, so that the database can still record why."""
IDLE_COPY_SECONDS = 24 * 3600
SPARE_SHARE = 0.2
"""With less of the disk free, the copies that no running job uses are dropped."""


def work_folder(name: str) -> Path:
    folder: Path = settings.DATA_FOLDER / "work" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def scratch_folder(task: Task) -> Path:
    return work_folder(f"scratch/{task.id}-{task.attempt}")


def check_space() -> None:
    if shutil.disk_usage(settings.DATA_FOLDER).free < RESERVE_BYTES:
        raise OSError(errno.ENOSPC, "No space left on device")


def original_place(footage: Footage) -> Path:
    """Where `original_path` will have it."""
    return store().place(footage.original, work_folder("copies") / str(footage.id))


def original_path(footage: Footage) -> Path:
    with _copies_lock():
        os.utime(copies := work_folder(f"copies/{footage.id}"))
    # Lanes that want the same file wait for one download.
    with FileLock(copies / "lock"):
        return store().local_path(footage.original, copies)


def tidy_disk() -> None:
    _tidy_scratch()
    _tidy_copies()


def _tidy_scratch() -> None:
    """Folders are listed before rows, so one that is made meanwhile is not taken for stale."""
    folders = list(work_folder("scratch").iterdir())
    current = {f"{task}-{attempt}" for task, attempt in running().values_list("id", "attempt")}
    for folder in folders:
        if folder.name not in current:
            shutil.rmtree(folder, ignore_errors=True)


def _tidy_copies() -> None:
    folders = list(work_folder("copies").iterdir())
    footage = Footage.objects.filter(id__in=[folder.name for folder in folders])
    known = {str(footage_id) for footage_id in footage.values_list("id", flat=True)}
    in_use = {str(footage_id) for footage_id in running().values_list("job__footage", flat=True)}
    usage = shutil.disk_usage(settings.DATA_FOLDER)
    longest_idle = IDLE_COPY_SECONDS if usage.free > SPARE_SHARE * usage.total else 60
    for folder in (folder for folder in folders if folder.name not in in_use):
        with _copies_lock(), suppress(FileNotFoundError):
            if folder.name not in known or time.time() - folder.stat().st_mtime > longest_idle:
                shutil.rmtree(folder, ignore_errors=True)


def _copies_lock() -> FileLock:
    """So that no copy is dropped as idle just after a task has taken it up."""
    return FileLock(work_folder("") / "copies.lock")
