"""What an error means for its job: try again later, or fail with words that a user can act on."""

import errno

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError

from shotcaller.errors import InputError
from shotcaller_inference.errors import ModelError, ModelUnavailableError
from shotcaller_web.refusals import RefusalError

DATABASE_AWAY = (OperationalError, InterfaceError)
FULL_DISK = "The server's disk is full. Free some space, then try the job again."
FAULT = "The job met a fault in Shotcaller. The worker's log has the details."


def is_full_disk(error: BaseException | None) -> bool:
    """The engine and SQLite each wrap the system's error in one of their own."""
    while error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return True
        if getattr(error, "sqlite_errorname", None) == "SQLITE_FULL":
            return True
        error = error.__cause__ or error.__context__
    return False


def absent_service(error: Exception) -> str | None:
    """The service whose absence the error shows, if that is what it shows."""
    if is_full_disk(error):
        return None
    if isinstance(error, ModelUnavailableError):
        return "the model server"
    if isinstance(error, BotoCoreError | ClientError | Boto3Error):
        return "the file storage"
    return "the database" if isinstance(error, DATABASE_AWAY) else None


def explanation(error: Exception) -> str:
    if is_full_disk(error):
        return FULL_DISK
    if isinstance(error, InputError | RefusalError):
        return str(error)
    if isinstance(error, ModelError):
        return "A model could not be loaded or run. The worker's log has the details."
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, FileNotFoundError):
        return "A file that the job needs is missing from the server."
    if isinstance(error, OSError) and error.strerror:
        return f"The server could not read or write a file: {error.strerror}."
    return FAULT
