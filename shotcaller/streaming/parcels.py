"""Writing packets as they are into another container."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import av
from av.container import OutputContainer
from av.stream import Stream

TIME_BASE = Fraction(1, 90_000)


@dataclass(frozen=True)
class Parcel:
    """A packet with what must be known of it after its container has closed."""

    packet: "av.Packet[Stream]"
    is_video: bool
    seconds: float
    """When it is decoded, on its sender's clock."""
    shown_seconds: float
    duration: float

    @property
    def is_key(self) -> bool:
        return not self.is_video or self.packet.is_keyframe


class Copier:
    """At most one picture and one sound stream, counted from the sender's second `start`."""

    def __init__(self, container: OutputContainer, streams: Iterable[Stream], start: float) -> None:
        self._container, self._start = container, start
        self._streams = {
            stream.type == "video": container.add_stream_from_template(stream, opaque=True)
            for stream in streams
        }
        self._last = dict.fromkeys(self._streams, -1)

    def write(self, parcel: Parcel) -> None:
        if parcel.seconds < self._start:
            return
        # Muxing changes a packet, and others have yet to read this one.
        copy = av.Packet(bytes(parcel.packet))
        copy.stream, copy.time_base = self._streams[parcel.is_video], TIME_BASE
        decoded, shown = (
            round((seconds - self._start) / TIME_BASE)
            for seconds in (parcel.seconds, parcel.shown_seconds)
        )
        copy.dts = self._last[parcel.is_video] = max(decoded, self._last[parcel.is_video] + 1)
        copy.pts, copy.duration = max(shown, copy.dts), round(parcel.duration / TIME_BASE)
        copy.is_keyframe = parcel.is_key
        self._container.mux(copy)

    def close(self) -> None:
        self._container.close()
