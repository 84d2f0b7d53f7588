"""What a show asks of an input, and a file played as one."""

from collections.abc import Generator
from typing import Protocol

import av
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.cache import fingerprint
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media, probe
from shotcaller.media.sound import channel_count, read_sound
from shotcaller.streaming.addresses import Address
from shotcaller.timeline.plan import Source


class Input(Protocol):
    """Seconds and samples are the programme's, and are asked for in order."""

    name: str
    address: Address
    media: Media | None
    """What it holds, once it has been heard from. Of a stream, this is a short sample."""
    problem: str
    """Why it has not been."""
    is_live: bool
    """It will not wait for us."""

    def start(self) -> None: ...

    def has_ended(self, seconds: float) -> bool: ...

    def has_come(self, start: float, end: float) -> bool:
        """Whether nothing more is worth waiting for, to make the frame with these edges."""

    def is_present(self, seconds: float) -> bool: ...

    def picture(self, seconds: float) -> av.VideoFrame | None: ...

    def sound(self, first: int, count: int) -> Floats | None:
        """Samples by channels."""

    def close(self) -> None: ...

    def footage(self) -> list[tuple[Source, Media]]:
        """Its pieces on disk, once it is closed."""


class FileInput:
    is_live, problem = False, ""

    def __init__(self, name: str, address: Address) -> None:
        self.name, self.address = name, address
        self._media = probe(address.path)
        self.media: Media | None = self._media
        self._reader: FrameReader | None = None
        self._blocks: Generator[Floats, None, None] | None = None
        self._held: Floats = np.zeros((0, channel_count(self._media)), np.float32)

    def start(self) -> None:
        if channels := range(channel_count(self._media)):
            self._blocks = read_sound(
                self._media, channels, start_seconds=0, sample_rate=SAMPLE_RATE, block=SAMPLE_RATE
            )

    def has_ended(self, seconds: float) -> bool:
        return seconds >= self._media.duration - 0.002

    def has_come(self, start: float, end: float) -> bool:
        return True

    def is_present(self, seconds: float) -> bool:
        return not self.has_ended(seconds)

    def picture(self, seconds: float) -> av.VideoFrame | None:
        self._reader = self._reader or FrameReader(self._media)
        return self._reader.at(seconds) if self.is_present(seconds) else None

    def sound(self, first: int, count: int) -> Floats | None:
        if self._blocks is None or self.has_ended(first / SAMPLE_RATE):
            return None
        if len(self._held) < count:
            self._held = np.concatenate([self._held, next(self._blocks)])
        samples, self._held = self._held[:count], self._held[count:]
        return samples

    def close(self) -> None:
        for opened in (self._reader, self._blocks):
            if opened:
                opened.close()

    def footage(self) -> list[tuple[Source, Media]]:
        return [(source_of(self.name, self._media, 0.0), self._media)]


def source_of(name: str, media: Media, offset: float) -> Source:
    return Source(
        id=name,
        path=media.path,
        offset=round(offset, 6),
        duration=round(media.duration, 6),
        placed_by="given",
        fingerprint=fingerprint(media.path),
    )
