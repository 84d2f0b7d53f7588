"""Writing results so that they appear whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shotcaller.errors import InputError


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only if the block succeeds."""
    created = [level for level in (folder, *folder.parents) if not level.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".shotcaller-", dir=folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot write a folder here ({error.strerror})") from error
    try:
        with scratch as name:
            yield Path(name)
            for draft in Path(name).iterdir():
                draft.replace(folder / draft.name)
    except BaseException:
        for level in created:
            with suppress(OSError):
                level.rmdir()
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` only if the block succeeds."""
    with staging(path.parent) as scratch:
        yield scratch / path.name
