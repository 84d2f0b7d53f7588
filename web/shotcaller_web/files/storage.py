"""The one interface to stored files. A key is a relative path, such as `teams/…/proxy.mp4`."""

from pathlib import Path
from typing import BinaryIO, Protocol, cast

from django.core.files.storage import storages


class StorageAwayError(Exception):
    """Not an OSError, which the engine would take for a result that is not cached."""


class Store(Protocol):
    """What finds no file raises FileNotFoundError."""

    is_local: bool

    def put(self, key: str, source: Path) -> None:
        """Move a local file in. It appears whole or not at all."""

    def place(self, key: str, copies: Path) -> Path:
        """Where the file is read: at its own path, or at that of a copy under `copies`."""

    def local_path(self, key: str, copies: Path) -> Path:
        """Its `place`, once the file is there."""

    def read_range(self, key: str, start: int, end: int) -> BinaryIO:
        """The bytes from `start` up to `end`."""

    def keys(self, folder: str) -> list[str]:
        """Of all the files below a folder, at any depth. The folder `""` holds everything."""

    def remove_folder(self, folder: str) -> None: ...

    def check(self) -> None:
        """Raises if files could not be stored now."""

    def size(self, name: str) -> int: ...

    def exists(self, name: str) -> bool: ...

    def delete(self, name: str) -> None: ...


def store() -> Store:
    return cast(Store, storages["default"])
