"""A file, played as an input."""

from collections.abc import Generator

import av
import numpy as np

from shotcaller.arrays import Floats
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.frames import FrameReader
from shotcaller.media.probe import Media, probe
from shotcaller.media.sound import channel_count, read_sound
from shotcaller.streaming.addresses import Address
from shotcaller.streaming.inputs.input import source_of
from shotcaller.timeline.plan import Source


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
