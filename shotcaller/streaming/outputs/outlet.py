"""Encoding the programme once, with no look-ahead, for all its destinations."""

import io
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from queue import Full, Queue

import av
import numpy as np
from av.stream import Stream
from av.video.frame import PictureType

from shotcaller.arrays import Floats
from shotcaller.media.colour import Colour
from shotcaller.media.encode import SAMPLE_RATE, Encoding, add_picture, add_sound, sound_frame
from shotcaller.multicam.direct.mixing import CEILING_DB
from shotcaller.rendering.limiter import limited
from shotcaller.streaming.addresses import Address
from shotcaller.streaming.clock import Clock
from shotcaller.streaming.outputs.destinations import Destination
from shotcaller.streaming.parcels import Parcel

KEYFRAME_SECONDS = 1.0
SOUND_FIELD_CHANNELS = (4, 9, 16)
MOST_BITS_PER_PIXEL = 0.2
"""A ceiling on the bit rate: 5.5 Mbit/s for 720p at 30 frames a second."""


@dataclass(frozen=True)
class _Frame:
    number: int
    picture: av.VideoFrame | None
    """Absent: the picture before it stays up."""
    sound: Floats


class Outlet:
    def __init__(
        self,
        addresses: Sequence[Address],
        size: tuple[int, int],
        rate: Fraction,
        colour: Colour,
        encoding: Encoding,
        clock: Clock,
    ) -> None:
        self._rate, self._colour, self._clock = rate, colour, clock
        # Nothing is written to this. It has the encoders give their headers, for others to copy.
        self._template = av.open(io.BytesIO(), "w", "nut")
        ceiling = str(round(size[0] * size[1] * rate * MOST_BITS_PER_PIXEL) + 200_000)
        options = {"tune": "zerolatency", "maxrate": ceiling, "bufsize": ceiling}
        options["x264-params"] = "repeat-headers=1:scenecut=0"
        self._video = add_picture(self._template, size, rate, colour, encoding, options)
        self._video.thread_type = "SLICE"
        self._audio = add_sound(self._template)
        self._template.start_encoding()
        streams = [self._video, self._audio]
        self._destinations = [Destination(address, streams, 0.0) for address in addresses]
        self.delays: deque[float] = deque(maxlen=10_000)
        """For each picture lately, the seconds from when it was due until it was encoded."""
        self._queue: Queue[_Frame | None] = Queue(2)
        self._pool = ThreadPoolExecutor(1)
        self._encoding = self._pool.submit(self._encode)

    def send(self, number: int, picture: av.VideoFrame | None, sound: Floats) -> None:
        self._put(_Frame(number, picture, _in_stereo(sound)))

    @property
    def failure(self) -> OSError | None:
        """Once no destination can take any more."""
        failures = [destination.failure for destination in self._destinations]
        return failures[0] if all(failures) else None

    def close(self) -> None:
        try:
            self._put(None)
            self._encoding.result()
        finally:
            self._pool.shutdown()
            for destination in self._destinations:
                destination.close()

    def _put(self, item: _Frame | None) -> None:
        while not self._encoding.done():
            with suppress(Full):
                return self._queue.put(item, timeout=0.1)
        return self._encoding.result()

    def _encode(self) -> None:
        written = 0
        for block in limited(self._pictures_encoded(), CEILING_DB):
            self._share(self._audio.encode(sound_frame(block, written)))
            written += len(block)
        self._share(self._video.encode(None))
        self._share(self._audio.encode(None))

    def _pictures_encoded(self) -> Iterator[Floats]:
        """Each frame's sound, once its picture has gone out."""
        next_key = 0
        while frame := self._queue.get():
            if picture := frame.picture:
                is_key = frame.number >= next_key
                if is_key:
                    next_key = frame.number + round(KEYFRAME_SECONDS * self._rate)
                picture.pts, picture.time_base = frame.number, 1 / self._rate
                picture.pict_type = PictureType.I if is_key else PictureType.NONE
                self._colour.tag(picture)
                self._share(self._video.encode(picture))
                self.delays.append(self._clock.now - float(frame.number / self._rate))
            yield np.asarray(frame.sound, np.float32)

    def _share(self, packets: "Sequence[av.Packet[Stream]]") -> None:
        for packet in packets:
            is_video = packet.stream.type == "video"
            seconds = float((packet.pts or 0) * packet.time_base)
            length = float(1 / self._rate) if is_video else (packet.duration or 0) / SAMPLE_RATE
            for destination in self._destinations:
                destination.send(Parcel(packet, is_video, seconds, seconds, length))


def _in_stereo(samples: Floats) -> Floats:
    """Of a sound field, what is heard from all round; of surround sound, the mean."""
    if samples.shape[1] in SOUND_FIELD_CHANNELS:
        samples = samples[:, :1]
    elif samples.shape[1] > 2:
        samples = samples.mean(axis=1, keepdims=True)
    return np.broadcast_to(samples, (len(samples), 2))
