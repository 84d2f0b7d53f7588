"""A backup is a folder: `database.jsonl`, `files/`, perhaps `secret`, and last of all this list."""

import hashlib
import os
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import IO, Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError

from shotcaller.errors import InputError, first_problem

MANIFEST = "manifest.json"
DATABASE = "database.jsonl"
FILES = "files"
SECRET = "secret"
BLOCK_BYTES = 1 << 22


def _inside(key: str) -> str:
    if PurePosixPath(key).is_absolute() or ".." in PurePosixPath(key).parts:
        raise ValueError("it lies outside the backup")
    return key


class Content(BaseModel, frozen=True):
    size: int
    sha256: str


class Manifest(BaseModel):
    format: Literal[1] = 1
    shotcaller: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    """Those that the database had. The rows are restored at that point, and migrated from it."""
    rows: int
    database: Content
    files: dict[Annotated[str, AfterValidator(_inside)], Content]


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder}: not a finished backup, since it has no {MANIFEST}") from None
    except ValidationError as error:
        raise InputError(f"{folder / MANIFEST}: {first_problem(error)}") from None


def measure(source: IO[bytes], copy: Path | None = None) -> Content:
    """Read `source` to its end and close it. The `copy` is on the disk when this returns."""
    digest, size = hashlib.sha256(), 0
    with source, Path(copy or os.devnull).open("wb") as target:
        while block := source.read(BLOCK_BYTES):
            digest.update(block)
            size += target.write(block)
        if copy:
            target.flush()
            os.fsync(target.fileno())
    return Content(size=size, sha256=digest.hexdigest())
