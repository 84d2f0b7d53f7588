"""Requests that are well formed, but cannot be granted. Each message is for the user."""


class RefusalError(Exception):
    status = 409
    code = "conflict"

    def __init__(self, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.headers = headers or {}


class TooLargeError(RefusalError):
    status = 413
    code = "too_large"


class StorageFullError(RefusalError):
    status = 507
    code = "storage_full"
