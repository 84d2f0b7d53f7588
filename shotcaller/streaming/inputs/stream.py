"""A stream as an input. A thread receives and records it, and connects again when it drops."""

import math
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import av
from av.stream import Stream

from shotcaller.arrays import Floats
from shotcaller.errors import InputError
from shotcaller.media.probe import Media, probe
from shotcaller.streaming.addresses import Address
from shotcaller.streaming.clock import Clock
from shotcaller.streaming.inputs.buffers import Pictures, Sounds
from shotcaller.streaming.inputs.connections import (
    Arrival,
    arrivals,
    connected,
    opening_of,
    streams_of,
)
from shotcaller.streaming.inputs.recorder import Piece, Recorder, matroska
from shotcaller.streaming.parcels import Parcel
from shotcaller.timeline.plan import Source
from shotcaller.timeline.rates import timeline_rate

RETRY_SECONDS = 0.5
STALE_SECONDS = 0.6
"""An input that is this far behind is taken to be gone, and is not waited for."""
JUMP_SECONDS = 2.0
DRIFT_WINDOW_SECONDS = 3.0
MOST_EARLY_SECONDS, MOST_LATE_SECONDS = 0.1, 0.2
READ_AHEAD_SECONDS = 4.0
SAMPLED_PACKETS = 100


class StreamInput:
    def __init__(self, name: str, address: Address, clock: Clock, recordings: Path) -> None:
        self.name, self.address, self._clock = name, address, clock
        self.media: Media | None = None
        self.problem, self.is_live = "nothing came", True
        self._recorder = Recorder(name, recordings)
        self._pictures, self._sounds = Pictures(clock), Sounds(clock)
        self._flowing = self._finished = False
        self._may_return = not address.is_pipe
        self._stopped, self._connection = threading.Event(), ExitStack()
        self._samples = tempfile.TemporaryDirectory(prefix="shotcaller-")
        # A read from a pipe cannot be interrupted, and must not keep the program alive.
        self._thread = threading.Thread(target=self._receive, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def has_ended(self, seconds: float) -> bool:
        return self._finished and seconds >= self._ends()[0] - 0.002

    def has_come(self, start: float, end: float) -> bool:
        ends = self._ends()
        if not self._flowing or max(ends) > end + READ_AHEAD_SECONDS / 2:
            return True
        stale = start - STALE_SECONDS if self.is_live else -math.inf
        needed = [(start + end) / 2, end] if self.media and self.media.video else [end]
        return all(not stale < have < need for have, need in zip(ends, needed, strict=False))

    def is_present(self, seconds: float) -> bool:
        return seconds < self._ends()[0] + (STALE_SECONDS if self._flowing else -0.002)

    def picture(self, seconds: float) -> av.VideoFrame | None:
        assert self.media
        frame = self._pictures.at(seconds, self.media.picture)
        return frame if self.is_present(seconds) else None

    def sound(self, first: int, count: int) -> Floats | None:
        self._pictures.pass_over(self._clock.playhead)
        return self._sounds.take(first, count)

    def close(self) -> None:
        self._stopped.set()
        self._recorder.close()
        self._connection.close()
        if self._thread.is_alive():
            self._thread.join(0.3)
        self._samples.cleanup()

    def footage(self) -> list[tuple[Source, Media]]:
        return self._recorder.footage(self._clock)

    def _ends(self) -> list[float]:
        """How far the leading stream has come, and then any other."""
        if self.media and self.media.video:
            return [self._pictures.end, *[self._sounds.end] * bool(self.media.sounds)]
        return [self._sounds.end]

    def _receive(self) -> None:
        try:
            while not self._stopped.is_set():
                self._connect()
                if not self._may_return:
                    break
                self._stopped.wait(RETRY_SECONDS)
        finally:
            self._finished = True

    def _connect(self) -> None:
        try:
            with connected(self.address, self._connection) as container:
                streams = streams_of(container)
                incoming = arrivals(container, streams)
                while not self._stopped.is_set() and (opening := opening_of(incoming))[0]:
                    self._follow(streams, *opening, incoming)
                # Only a recording knows its length, and it would start again from the top.
                self._may_return &= not container.duration
        except av.ExitError:
            self.problem = "nothing came"
        except (av.FFmpegError, OSError) as error:
            # The whole of FFmpeg's message would quote the URL.
            self.problem = error.strerror or "the connection failed"
            if not isinstance(error, av.FFmpegError) and error.filename:
                self.problem += f": {error.filename}"
        except ValueError as error:
            self.problem = str(error) if isinstance(error, InputError) else "it cannot be read"

    def _follow(
        self,
        streams: list[Stream],
        opening: list[Parcel],
        lag: float | None,
        incoming: Iterator[Arrival],
    ) -> None:
        """Until the connection ends or the sender's clock jumps."""
        media = self.media or self._described(streams, opening)
        self.is_live = lag is not None
        if lag is None and math.isfinite(self._clock.origin):
            lag = self._clock.origin + self._clock.playhead - opening[0].seconds
        piece, lead = Piece(opening[0], lag), opening[0].is_video
        early = (Arrival(parcel, parcel.is_video == lead, math.inf) for parcel in opening)
        last = checked = opening[0].seconds
        least = math.inf
        self._pictures.open(streams)
        self._sounds.open(streams)
        self._recorder.begin(piece, streams)
        try:
            self._flowing, self.media = True, media
            for arrival in chain(early, incoming):
                parcel = arrival.parcel
                if arrival.leads:
                    if self._stopped.is_set() or abs(parcel.seconds - last) > JUMP_SECONDS:
                        return
                    last, least = parcel.seconds, min(least, arrival.lag)
                    if not self.is_live:
                        self._hold_back(parcel, piece)
                    elif parcel.is_key and last - checked > DRIFT_WINDOW_SECONDS:
                        if _has_drifted(piece, least):
                            self._recorder.begin(piece := Piece(parcel, least), streams)
                        checked, least = last, math.inf
                self._recorder.write(parcel)
                (self._pictures if parcel.is_video else self._sounds).add(parcel, piece)
        finally:
            self._pictures.finish()
            self._flowing = False
            self._recorder.end()

    def _hold_back(self, parcel: Parcel, piece: Piece) -> None:
        seconds = parcel.seconds + piece.shift(self._clock)
        while seconds > self._clock.playhead + READ_AHEAD_SECONDS and not self._stopped.is_set():
            time.sleep(0.02)

    def _described(self, streams: list[Stream], opening: list[Parcel]) -> Media:
        """A sample on disk, so that all that can be recognised in a file is in a stream too."""
        path = Path(self._samples.name) / "sample.mkv"
        with closing(matroska(path, streams, opening[0].seconds)) as sample:
            for parcel in opening[:SAMPLED_PACKETS]:
                with suppress(av.InvalidDataError):
                    sample.write(parcel)
        try:
            media = probe(path)
        except InputError as error:
            raise InputError("what came cannot be decoded") from error
        if media.video and isinstance(lead := streams[0], av.VideoStream):
            rate = timeline_rate(lead.guessed_rate or lead.average_rate or media.video.rate)
            picture = replace(media.video, rate=rate, width=lead.width, height=lead.height)
            return replace(media, video=picture)
        return media


def _has_drifted(piece: Piece, lag: float) -> bool:
    """No two clocks agree for long, and a route through the network can change."""
    drift = lag - (piece.lag or 0)
    return math.isfinite(drift) and not -MOST_EARLY_SECONDS < drift < MOST_LATE_SECONDS
