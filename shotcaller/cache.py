"""Slow results, kept under the content and the model versions that made them."""

import dataclasses
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import xxhash

from shotcaller.outputs import replacing
from shotcaller_inference.settings import cache_folder

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Arrays = TypeVar("Arrays", bound="DataclassInstance")


class Shelf:
    """Where results lie: the user's cache folder. A server puts each team's in its own storage."""

    def stamp(self, path: Path) -> str:
        """What tells a file from any other, and from itself once changed, without reading it."""
        stat = path.stat()
        return digest(path.resolve(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    def fingerprint(self, path: Path) -> str:
        memo = cache_folder() / "fingerprints" / self.stamp(path)
        if not memo.is_file():
            with replacing(memo) as draft:
                draft.write_text(hash_of(path))
        return memo.read_text()

    def find(self, name: str, key: Sequence[object]) -> Path:
        """A path to read an entry at. Opening it, or this call, fails if there is none."""
        return cache_folder() / name

    def keep(self, name: str, key: Sequence[object], write: Callable[[Path], None]) -> None:
        with replacing(cache_folder() / name) as draft:
            write(draft)


_shelves = [Shelf()]


@contextmanager
def using(shelf: Shelf) -> Iterator[None]:
    """For the whole process, since the engine works on threads of its own."""
    _shelves.append(shelf)
    try:
        yield
    finally:
        _shelves.pop()


def stamp(path: Path) -> str:
    return _shelves[-1].stamp(path)


def fingerprint(path: Path) -> str:
    """A hash of the whole file, remembered for as long as the file is untouched."""
    return _shelves[-1].fingerprint(path)


def cached(kind: type[Arrays], key: Sequence[object], compute: Callable[[], Arrays]) -> Arrays:
    """`compute()`, a dataclass of arrays, unless it is stored under the `repr` of `key`."""
    shelf, entry = _shelves[-1], f"{kind.__name__.lower()}/{digest(*key)}.npz"
    names = [field.name for field in dataclasses.fields(kind)]
    try:
        with np.load(shelf.find(entry, key)) as stored:
            return kind(**{name: stored[name] for name in names})
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        pass
    result = compute()
    shelf.keep(entry, key, lambda path: np.savez(path, **{n: getattr(result, n) for n in names}))
    return result


def digest(*parts: object) -> str:
    return xxhash.xxh3_128_hexdigest(ascii(parts).encode())


def hash_of(path: Path) -> str:
    whole = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            whole.update(block)
    return whole.hexdigest()
