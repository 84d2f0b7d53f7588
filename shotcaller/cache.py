"""Slow results, kept on disk under the content and the model versions that made them."""

import dataclasses
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import xxhash

from shotcaller.outputs import replacing
from shotcaller_inference.settings import cache_folder

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Arrays = TypeVar("Arrays", bound="DataclassInstance")


def fingerprint(path: Path) -> str:
    """A hash of the whole file, remembered for as long as the file is untouched."""
    stat = path.stat()
    identity = (path.resolve(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    memo = _entry("fingerprints", identity)
    if not memo.is_file():
        digest = xxhash.xxh3_128()
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                digest.update(block)
        with replacing(memo) as draft:
            draft.write_text(digest.hexdigest())
    return memo.read_text()


def cached(kind: type[Arrays], key: Sequence[object], compute: Callable[[], Arrays]) -> Arrays:
    """`compute()`, a dataclass of arrays, unless it is stored under the `repr` of `key`."""
    path = _entry(kind.__name__.lower(), key).with_suffix(".npz")
    names = [field.name for field in dataclasses.fields(kind)]
    try:
        with np.load(path) as stored:
            return kind(**{name: stored[name] for name in names})
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        result = compute()
    with replacing(path) as draft:
        np.savez(draft, **{name: getattr(result, name) for name in names})
    return result


def _entry(kind: str, key: Sequence[object]) -> Path:
    return cache_folder() / kind / xxhash.xxh3_128_hexdigest(ascii(key).encode())
