"""Decoding video: the upright, progressive 4:2:0 frame that a file shows at any time."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from shotcaller.arrays import Pixels
from shotcaller.errors import InputError
from shotcaller.media.colour import BT709, LIMITED_RANGE
from shotcaller.media.containers import opened
from shotcaller.media.hardware import hardware_decoder
from shotcaller.media.probe import TRUNCATION_TOLERANCE_SECONDS, Media, Picture
from shotcaller.timeline.rates import NEAREST
from shotcaller_inference.settings import core_count

Timed = tuple[float, av.VideoFrame]
UPRIGHT_FILTERS: dict[int, list[tuple[str, str | None]]] = {
    0: [],
    90: [("transpose", "cclock")],
    180: [("hflip", None), ("vflip", None)],
    270: [("transpose", "clock")],
}
UNINDEXED_SEEK_SECONDS = 5.0
ROUGH_RATE_HZ = 8
# Each thread holds a frame of its own, and memory must stay bounded on large machines.
MOST_THREADS, MOST_THREADS_WITH_HARDWARE = 16, 3


def planes(frame: av.VideoFrame) -> list[Pixels]:
    """Y, U and V as arrays that share the frame's memory."""
    sample = np.dtype(np.uint16 if frame.format.components[0].bits > 8 else np.uint8)
    buffers: list[Any] = list(frame.planes)
    return [
        np.ndarray((p.height, p.width), sample, p, strides=(p.line_size, sample.itemsize))
        for p in buffers
    ]


class FrameReader:
    """Decodes straight on while the times asked for are close, and seeks when that is quicker."""

    def __init__(self, media: Media, *, rough: bool = False, threads: int | None = None) -> None:
        """A `rough` reader is for analysis: its frames are blockier, and may be a few early.

        Give `threads` where several readers share the machine.
        """
        self._rough = rough
        self._media, self._picture = media, media.picture
        self._resources = ExitStack()
        decoder = hardware_decoder(media)
        self._container = self._resources.enter_context(
            opened(media.path, probed=True, decoder=decoder)
        )
        stream = self._container.streams[self._picture.stream]
        assert isinstance(stream, av.VideoStream)
        stream.thread_type = "AUTO"
        most = MOST_THREADS_WITH_HARDWARE if decoder else MOST_THREADS
        stream.thread_count = min(threads or core_count() + 1, most)
        if rough:
            stream.codec_context.options = {"skip_loop_filter": "all"}
        self._stream = stream
        self._time_base = float(stream.time_base or 1)
        self._frames: Iterator[Timed] = iter(())
        self._current: Timed | None = None
        self._next: Timed | None = None
        self._wanted = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._frames, self._current, self._next = iter(()), None, None
        self._resources.close()

    def at(self, seconds: float) -> av.VideoFrame:
        """The frame that starts nearest to this time, or the one still showing across a gap."""
        self._wanted = seconds + NEAREST / self._picture.rate
        try:
            if self._should_seek():
                self._seek()
            while self._next and self._next[0] <= self._wanted:
                self._current, self._next = self._next, next(self._frames, None)
        except av.FFmpegError as error:
            raise self._damaged(seconds) from error
        if self._current is None or (self._next is None and self._ends_early(self._current)):
            raise self._damaged(seconds)
        return self._current[1]

    def near(self, seconds: float) -> av.VideoFrame:
        """Some frame from shortly before this time, found with the least decoding."""
        index = self._stream.index_entries
        key = index.search_timestamp(self._timestamp(seconds))
        if key >= 0:
            # An index holds decoding times, which run a few frames ahead of the picture.
            start = index[key].timestamp * self._time_base - self._media.start_seconds
            seconds = min(seconds, max(start + float(3 / self._picture.rate), seconds - 10, 0))
        return self.at(seconds)

    def _damaged(self, seconds: float) -> InputError:
        return InputError(f"{self._media.path}: truncated or damaged near {seconds:.1f} s")

    def _ends_early(self, last: Timed) -> bool:
        end = last[0] + (last[1].duration or 0) * self._time_base
        return end < self._media.duration - TRUNCATION_TOLERANCE_SECONDS

    def _timestamp(self, seconds: float) -> int:
        return int((seconds + self._media.start_seconds) / self._time_base)

    def _should_seek(self) -> bool:
        if self._current is None or max(self._wanted, 0) < self._current[0] - 1e-6:
            return True
        if self._next is None or self._wanted - self._next[0] < 0.5:
            return False
        index = self._stream.index_entries
        key = index.search_timestamp(self._timestamp(self._wanted))
        if key < 0 or index[-1].timestamp < self._timestamp(self._wanted):
            return self._wanted - self._next[0] > UNINDEXED_SEEK_SECONDS
        return index[key].timestamp > self._timestamp(self._next[0] + 0.25)

    def _seek(self) -> None:
        """Some containers land after the time asked for, so back off until one does not."""
        margin = 0.0
        while True:
            start = self._wanted - margin
            stamp = self._timestamp(start if start > 0.1 else -1)
            # AVI alone refuses a time before its first frame.
            is_avi = self._container.format.name == "avi"
            self._container.seek(max(stamp, 0) if is_avi else stamp, stream=self._stream)
            self._frames = self._upright(self._decoded())
            self._current = next(self._frames, None)
            if start <= 0.1 or (self._current and self._current[0] <= self._wanted):
                break
            margin = 2 * margin + 0.5
        self._next = next(self._frames, None)

    def _decoded(self) -> Iterator[av.VideoFrame]:
        previous = 0
        independent = self._rough and self._stream.codec_context.codec.intra_only
        stride = max(int(self._picture.rate / ROUGH_RATE_HZ), 1) if independent else 1
        for count, packet in enumerate(self._container.demux(self._stream)):
            if count % stride and packet.pts is not None:
                continue
            # On the way to a later frame, those that no other frame refers to can be skipped.
            passed = self._rough or (
                packet.pts is not None
                and bool(packet.duration)
                and packet.pts + 4 * (packet.duration or 0) < self._timestamp(self._wanted)
            )
            self._stream.codec_context.skip_frame = "NONREF" if passed else "DEFAULT"
            for frame in packet.decode():
                stamp = frame.best_effort_timestamp
                step = round(1 / self._picture.rate / self._time_base)
                frame.pts = previous = previous + step if stamp is None else stamp
                yield frame

    def _upright(self, frames: Iterator[av.VideoFrame]) -> Iterator[Timed]:
        picture = self._picture
        filters = [("bwdif", "mode=send_frame")] if picture.interlaced else []
        # Alone, `vflip` gives the same memory with its rows counted backwards.
        flip = [("vflip", None), ("copy", None)] if picture.mirrored else []
        if steps := [*filters, *flip, *UPRIGHT_FILTERS[picture.rotation]]:
            frames = _filtered(frames, steps)
        scaler = VideoReformatter()
        for frame in frames:
            yield (frame.time or 0.0) - self._media.start_seconds, conformed(frame, picture, scaler)


def conformed(
    frame: av.VideoFrame, picture: Picture, scaler: VideoReformatter | None = None
) -> av.VideoFrame:
    """As 4:2:0 of the picture's size and depth. A `scaler` that is kept need not be set up anew."""
    formats = ("yuv420p10le",) if picture.deep else ("yuv420p", "yuvj420p")
    if frame.format.is_rgb:
        frame = frame.reformat(
            format=formats[0], dst_colorspace=BT709, dst_color_range=LIMITED_RANGE
        )
    size = picture.width, picture.height
    if frame.format.name not in formats or (frame.width, frame.height) != size:
        levels = frame.color_range
        frame = (scaler or VideoReformatter()).reformat(
            frame, *size, formats[0], src_color_range=levels, dst_color_range=levels
        )
    return frame


def _filtered(
    frames: Iterator[av.VideoFrame], steps: list[tuple[str, str | None]]
) -> Iterator[av.VideoFrame]:
    if (frame := next(frames, None)) is None:
        return
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base
    )
    graph.link_nodes(source, *(graph.add(*step) for step in steps), graph.add("buffersink"))
    graph.configure()
    graph.vpush(frame)
    while True:
        try:
            yield graph.vpull()
        except av.BlockingIOError:
            graph.vpush(next(frames, None))
        except av.EOFError:
            return
