"""Keeping a stream as it came, for the plan to refer to. Matroska stays readable after a crash."""

import logging
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path

import av
from av.stream import Stream

from shotcaller.errors import InputError
from shotcaller.media.probe import Media, probe
from shotcaller.streaming.clock import Clock
from shotcaller.streaming.inputs.input import source_of
from shotcaller.streaming.parcels import Copier, Parcel
from shotcaller.timeline.plan import Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Piece:
    """A stretch through which the sender's clock keeps one place against ours."""

    first: Parcel
    lag: float | None
    """Absent: it is played from its first picture, when the programme starts."""

    def shift(self, clock: Clock) -> float:
        """From the sender's seconds to the programme's."""
        return -self.first.shown_seconds if self.lag is None else self.lag - clock.origin


def matroska(path: Path, streams: Sequence[Stream], start: float) -> Copier:
    options = {"cluster_time_limit": "1000", "flush_packets": "1"}
    return Copier(av.open(f"file:{path}", "w", container_options=options), streams, start)


class Recorder:
    """A file for each piece. A fault, such as a full disk, ends the file and never the show."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._files: list[tuple[Path, Piece]] = []
        self._copier: Copier | None = None
        self._lock, self._closed = threading.RLock(), False

    def begin(self, piece: Piece, streams: Sequence[Stream]) -> None:
        with self._lock:
            self.end()
            if self._closed:
                return
            try:
                self._files.append((path := self._new_file(), piece))
                self._copier = matroska(path, streams, piece.first.seconds)
            except (OSError, ValueError, av.FFmpegError) as error:
                self._give_up(error)

    def write(self, parcel: Parcel) -> None:
        with self._lock:
            try:
                if self._copier:
                    self._copier.write(parcel)
            except av.FFmpegError as error:
                self._give_up(error)

    def end(self) -> None:
        with self._lock, suppress(av.FFmpegError):
            copier, self._copier = self._copier, None
            if copier:
                copier.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.end()

    def footage(self, clock: Clock) -> list[tuple[Source, Media]]:
        found: list[tuple[Source, Media]] = []
        for path, piece in self._files:
            try:
                media = probe(path)
            except InputError as error:
                logger.warning(f"{error}. It is left out of the plan.")
                continue
            offset = piece.first.seconds + media.start_seconds + piece.shift(clock)
            found.append((source_of(f"{self._name}-{len(found) + 1}", media, offset), media))
        for index, ((source, media), (later, _)) in enumerate(pairwise(list(found))):
            if 0 < (room := later.offset - source.offset) < media.duration:
                found[index] = source.model_copy(update={"span": (0.0, round(room, 6))}), media
        return found

    def _new_file(self) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stem, numbers = re.sub(r"\W+", "_", self._name)[:40], count(len(self._files) + 1)
        while True:
            path = self._folder / f"{stem}-{next(numbers):03}.mkv"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                return path

    def _give_up(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        logger.warning(f"{self._name}: cannot be recorded ({cause}), so the plan will lack it.")
        self.end()
