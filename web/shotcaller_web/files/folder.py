"""Files in a folder or on a shared volume."""

import io
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.files.storage import FileSystemStorage


class _Head(io.FileIO):
    """A file that seems to end at `end`. It stays seekable, so waitress sends it with no thread."""

    def __init__(self, path: str, end: int) -> None:
        super().__init__(path)
        self._end = end

    def read(self, size: int | None = -1, /) -> bytes:
        left = max(self._end - self.tell(), 0)
        return super().read(left if size is None or size < 0 else min(size, left))


class FolderStorage(FileSystemStorage):
    is_local = True

    def put(self, key: str, source: Path) -> None:
        target = Path(self.path(key))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Beside the target first, since a move from another disk is a slow copy.
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
            draft = Path(shutil.move(source, Path(scratch, "draft")))
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(target)

    def place(self, key: str, copies: Path) -> Path:
        return Path(self.path(key))

    local_path = place

    def read_range(self, key: str, start: int, end: int) -> io.FileIO:
        file = _Head(self.path(key), end)
        file.seek(start)
        return file

    def keys(self, folder: str) -> list[str]:
        found = (path for path in Path(self.path(folder)).rglob("*") if path.is_file())
        return sorted(path.relative_to(self.location).as_posix() for path in found)

    def remove_folder(self, folder: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path(folder))

    def check(self) -> None:
        Path(self.location).mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=self.location).close()
