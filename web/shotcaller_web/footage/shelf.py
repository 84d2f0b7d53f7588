"""The engine's cache in the team's storage, where every worker finds it and no other team does."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from shotcaller.cache import Shelf, hash_of
from shotcaller_web.files.storage import store
from shotcaller_web.footage.models import Footage
from shotcaller_web.projects.models import Project


class StoredShelf(Shelf):
    """What is observed in one file lies with that file, and goes when it does."""

    def __init__(
        self,
        project: Project,
        paths: Callable[[], Mapping[Footage, Path]],
        scratch: Path,
        on_miss: Callable[[], object] = lambda: None,
    ) -> None:
        """The files need not lie at `paths` until `on_miss` has been called."""
        self._on_miss = on_miss
        self._shared_folder, self._paths, self._scratch = project.cache_folder, paths, scratch
        self._fingerprints: dict[Footage, str] = {}
        self.has_grown = False

    def stamp(self, path: Path) -> str:
        """An original never changes, and its copies on other workers are the same file."""
        footage = self._footage_at(path)
        return str(footage.id) if footage else super().stamp(path)

    def fingerprint(self, path: Path) -> str:
        if (footage := self._footage_at(path)) is None:
            return hash_of(path)
        if footage not in self._fingerprints:
            memo = f"{footage.folder}/cache/fingerprint"
            if not store().exists(memo):
                self._on_miss()
                self._put(memo, lambda draft: draft.write_text(hash_of(path)))
            self._fingerprints[footage] = store().local_path(memo, self._scratch).read_text()
        return self._fingerprints[footage]

    def find(self, name: str, key: Sequence[object]) -> Path:
        try:
            (path := store().local_path(f"{self._folder(key)}/{name}", self._scratch)).stat()
        except FileNotFoundError:
            self._on_miss()
            raise
        return path

    def keep(self, name: str, key: Sequence[object], write: Callable[[Path], None]) -> None:
        self._put(f"{self._folder(key)}/{name}", write)
        self.has_grown = True

    def _footage_at(self, path: Path) -> Footage | None:
        return next((footage for footage, own in self._paths().items() if own == path), None)

    def _folder(self, key: Sequence[object]) -> str:
        text = ascii(key)
        named = [footage for footage, mark in self._fingerprints.copy().items() if mark in text]
        return f"{named[0].folder}/cache" if len(named) == 1 else self._shared_folder

    def _put(self, stored: str, write: Callable[[Path], object]) -> None:
        draft = self._scratch / f"{uuid4()}{Path(stored).suffix}"
        write(draft)
        store().put(stored, draft)
