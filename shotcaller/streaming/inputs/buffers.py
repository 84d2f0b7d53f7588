"""What has come of a stream and is yet to be played. The receiver adds, and the show takes."""

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import av
import numpy as np
from av.stream import Stream

from shotcaller.arrays import Floats
from shotcaller.media.encode import SAMPLE_RATE
from shotcaller.media.frames import conformed
from shotcaller.media.probe import Picture
from shotcaller.streaming.clock import Clock
from shotcaller.streaming.inputs.recorder import Piece
from shotcaller.streaming.parcels import Parcel
from shotcaller.timeline.rates import NEAREST

SOUND_JITTER_SAMPLES = SAMPLE_RATE // 20
OVERDUE_SECONDS = 0.5


@dataclass(frozen=True)
class _Coded:
    parcel: Parcel | None
    """Absent: one of the frames that the decoder still holds at the end."""
    seconds: float
    piece: Piece
    decoder: av.VideoCodecContext


class Pictures:
    """They wait undecoded, so a show that falls behind needs little memory and can leap ahead."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._queue: deque[_Coded] = deque()
        self._decoder: av.VideoCodecContext | None = None
        self._newest: _Coded | None = None
        self._end: tuple[float, Piece] | None = None
        self._frame: av.VideoFrame | None = None
        self._drained: deque[av.VideoFrame] = deque()
        self._step = 0.04

    @property
    def end(self) -> float:
        return -math.inf if (end := self._end) is None else end[0] + end[1].shift(self._clock)

    def open(self, streams: list[Stream]) -> None:
        if isinstance(stream := streams[0], av.VideoStream):
            decoder = av.CodecContext.create(stream.codec_context.codec, "r")
            assert isinstance(decoder, av.VideoCodecContext)
            # Threads that take a frame each would each add a frame of delay.
            decoder.extradata, decoder.thread_type = stream.codec_context.extradata, "SLICE"
            self._decoder, self._newest = decoder, None

    def add(self, parcel: Parcel, piece: Piece) -> None:
        assert self._decoder
        last, coded = self._newest, _Coded(parcel, parcel.seconds, piece, self._decoder)
        self._step = parcel.duration or (parcel.seconds - last.seconds if last else self._step)
        self._queue.append(coded)
        self._newest, self._end = coded, (parcel.seconds + self._step, piece)

    def finish(self) -> None:
        if last := self._newest:
            first = last.piece.first
            held = min(round((first.shown_seconds - first.seconds) / max(self._step, 1e-3)), 16)
            for seconds in last.seconds + self._step * np.arange(1, held + 1):
                self._queue.append(_Coded(None, seconds, last.piece, last.decoder))
                self._end = seconds + self._step, last.piece
            self._newest = None

    def pass_over(self, seconds: float) -> None:
        """Drop what is long overdue, up to the last keyframe that is due."""
        if self._queue and self._due(self._queue[0]) < seconds - OVERDUE_SECONDS:
            due = takewhile(lambda coded: self._due(coded) <= seconds, self._queue.copy())
            keys = [
                index for index, coded in enumerate(due) if coded.parcel and coded.parcel.is_key
            ]
            for _ in range(max(keys, default=0)):
                self._queue.popleft()

    def at(self, seconds: float, picture: Picture) -> av.VideoFrame | None:
        wanted, frame = seconds + NEAREST / picture.rate, None
        self.pass_over(wanted)
        while self._queue and self._due(self._queue[0]) <= wanted:
            coded = self._queue.popleft()
            # Loss on the network damages packets, and the next keyframe mends the picture.
            with suppress(av.FFmpegError):
                packet = coded.parcel.packet if coded.parcel else None
                self._drained.extend(coded.decoder.decode(packet))
            while self._drained:
                frame = self._drained.popleft()
                if coded.parcel is None:
                    break
        if frame:
            self._frame = conformed(frame, picture)
        return self._frame

    def _due(self, coded: _Coded) -> float:
        return coded.seconds + coded.piece.shift(self._clock)


class Sounds:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._blocks: deque[tuple[int, Piece, Floats]] = deque()
        self._decoder: av.AudioCodecContext | None = None
        self._resampler = av.AudioResampler()
        self._end: tuple[int, Piece] | None = None

    @property
    def end(self) -> float:
        if (end := self._end) is None:
            return -math.inf
        return end[0] / SAMPLE_RATE + end[1].shift(self._clock)

    def open(self, streams: list[Stream]) -> None:
        if isinstance(stream := streams[-1], av.AudioStream):
            self._decoder = stream.codec_context
            self._resampler = av.AudioResampler("flt", None, SAMPLE_RATE)

    def add(self, parcel: Parcel, piece: Piece) -> None:
        assert self._decoder
        position = round(parcel.shown_seconds * SAMPLE_RATE)
        if self._end and abs(position - self._end[0]) < SOUND_JITTER_SAMPLES:
            position = self._end[0]
        with suppress(av.InvalidDataError):
            for decoded in self._decoder.decode(parcel.packet):
                decoded.pts = None
                for frame in self._resampler.resample(decoded):
                    samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
                    self._blocks.append((position, piece, samples))
                    position += len(samples)
                    self._end = position, piece

    def take(self, first: int, count: int) -> Floats | None:
        """With silence for what has not come; nothing, if that is all of it."""
        taken = None
        while self._blocks:
            position, piece, samples = self._blocks[0]
            start = position + round(piece.shift(self._clock) * SAMPLE_RATE) - first
            if start >= count:
                break
            if len(part := samples[max(-start, 0) : count - start]):
                if taken is None or taken.shape[1] != part.shape[1]:
                    taken = np.zeros((count, part.shape[1]), np.float32)
                taken[max(start, 0) :][: len(part)] = part
            if start + len(samples) > count:
                break
            self._blocks.popleft()
        return taken
