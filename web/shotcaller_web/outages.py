"""Telling a full disk or a service that is away from a fault of ours."""

import errno

from django.db import InterfaceError, OperationalError

from shotcaller_web.files.storage import StorageAwayError

DATABASE_AWAY = (OperationalError, InterfaceError)


def is_full_disk(error: BaseException | None) -> bool:
    """The engine and SQLite each wrap the system's error in one of their own."""
    while error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return True
        if getattr(error, "sqlite_errorname", None) == "SQLITE_FULL":
            return True
        error = error.__cause__ or error.__context__
    return False


def absent_store(error: Exception) -> str | None:
    """The database or the file storage, if the error shows that it cannot be reached."""
    if is_full_disk(error):
        return None
    if isinstance(error, StorageAwayError):
        return "the file storage"
    return "the database" if isinstance(error, DATABASE_AWAY) else None
