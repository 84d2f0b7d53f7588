"""What an error means for its job: try again later, or fail with words that a user can act on."""

from shotcaller.errors import InputError
from shotcaller_inference.errors import ModelError, ModelUnavailableError
from shotcaller_web.outages import absent_store, is_full_disk
from shotcaller_web.refusals import RefusalError

FULL_DISK = "The server's disk is full. Free some space, then try the job again."
FAULT = "The job met a fault in Shotcaller. The worker's log has the details."


def absent_service(error: Exception) -> str | None:
    """The service whose absence the error shows, if that is what it shows."""
    return "the model server" if isinstance(error, ModelUnavailableError) else absent_store(error)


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
