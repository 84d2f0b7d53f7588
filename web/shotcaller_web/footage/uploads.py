"""Receiving a file in chunks. It grows on the web server's disk, and is stored when whole."""

import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from filelock import FileLock, Timeout

from shotcaller.errors import InputError
from shotcaller_web.accounts.teams import lock_team
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.footage.names import free_path
from shotcaller_web.footage.quota import check_room, in_words
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Job
from shotcaller_web.projects.models import Project
from shotcaller_web.refusals import RefusalError, StorageFullError, TooLargeError

LARGEST_CHUNK_BYTES = 256 * 2**20
MOST_FILES_IN_A_PROJECT = 2000
SPARE_DISK_BYTES = 2**28
"""Left for the database, so that uploads cannot stop all else."""
IDLE_LIFE = timedelta(days=7)
CHECKSUMS = ("sha1", "sha256", "md5")


class BusyError(RefusalError):
    status = 423
    code = "locked"


class ChecksumError(RefusalError):
    status = 460
    code = "checksum_mismatch"


@dataclass(frozen=True)
class Chunk:
    offset: int
    length: int
    read: Callable[[int], bytes]
    checksum: tuple[str, bytes] | None = None
    """One of CHECKSUMS, and the digest."""


def uploads_folder() -> Path:
    folder: Path = settings.DATA_FOLDER / "uploads"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def partial_file(footage: Footage) -> Path:
    return uploads_folder() / str(footage.id)


@transaction.atomic
def begin_upload(
    project: Project, filename: str, size: int, user_id: UUID, metadata: str = ""
) -> Footage:
    if size == 0:
        raise InputError(f"{filename}: the file is empty")
    if size > settings.LARGEST_FILE_BYTES:
        limit = in_words(settings.LARGEST_FILE_BYTES)
        raise TooLargeError(f"{filename}: larger than the limit of {limit} for one file")
    lock_team(project.team_id)
    check_room(project.team_id, size)
    _check_disk(size)
    if project.footage_set.count() >= MOST_FILES_IN_A_PROJECT:
        raise RefusalError(f"A project holds at most {MOST_FILES_IN_A_PROJECT} files.")
    return Footage.objects.create(
        team_id=project.team_id,
        project=project,
        path=free_path(project.id, filename),
        size=size,
        upload_metadata=metadata,
        created_by_id=user_id,
    )


def offset_of(footage: Footage) -> int:
    """Where to go on from. The row counts only checked bytes; the file may have been lost."""
    if footage.state != Footage.State.UPLOADING:
        return footage.size
    try:
        return min(footage.received, partial_file(footage).stat().st_size)
    except FileNotFoundError:
        return 0


def append(footage: Footage, chunk: Chunk) -> None:
    """A chunk counts in full or not at all. The last one starts the file's check."""
    try:
        with FileLock(partial_file(footage).with_suffix(".lock"), blocking=False):
            footage.refresh_from_db()
            if chunk.offset != (offset := offset_of(footage)):
                raise RefusalError(f"The upload is at byte {offset}, not {chunk.offset}.")
            if chunk.offset + chunk.length > footage.size:
                raise TooLargeError(f"The chunk runs past the file's {footage.size} bytes.")
            if chunk.length:
                _write(partial_file(footage), chunk)
                _record(footage, chunk.offset + chunk.length)
    except Timeout as error:
        raise BusyError("Another request is writing to this upload.") from error


def _write(path: Path, chunk: Chunk) -> None:
    _check_disk(chunk.length)
    digest = hashlib.new(chunk.checksum[0]) if chunk.checksum else None
    with path.open("ab") as file:
        file.truncate(chunk.offset)
        left = chunk.length
        while left:
            if not (block := chunk.read(min(left, 2**20))):
                raise InputError("The chunk is shorter than its Content-Length.")
            left -= file.write(block)
            if digest:
                digest.update(block)
        if digest and chunk.checksum and digest.digest() != chunk.checksum[1]:
            raise ChecksumError("The chunk does not match its checksum. Send it again.")
        file.flush()
        os.fsync(file.fileno())


def _record(footage: Footage, received: int) -> None:
    is_whole = received == footage.size
    if is_whole:
        store().put(footage.original, partial_file(footage))
    footage.received, footage.received_at = received, timezone.now()
    footage.state = Footage.State.CHECKING if is_whole else Footage.State.UPLOADING
    with transaction.atomic():
        lock_team(footage.team_id)
        if not Footage.objects.filter(id=footage.id).exists():
            raise Http404
        footage.save(update_fields=["received", "received_at", "state"])
        if is_whole:
            create_job(footage.project, Job.Kind.INGEST, [footage], user_id=footage.created_by_id)


def _check_disk(size: int) -> None:
    if shutil.disk_usage(uploads_folder()).free < size + SPARE_DISK_BYTES:
        raise StorageFullError(f"The server's disk has no room for {in_words(size)} more.")
