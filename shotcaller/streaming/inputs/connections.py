"""One connection to a sender: its packets, and how its clock lies against ours."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import av
from av.container import InputContainer
from av.stream import Stream

from shotcaller.errors import InputError
from shotcaller.media.containers import CONTAINERS
from shotcaller.streaming.addresses import PIPE, Address, relay
from shotcaller.streaming.parcels import Parcel

SCHEMES = ("rtsp", "rtsps", "srt", "rtmp", "rtmps", "udp", "tcp", "http", "https")
NETWORK_PROTOCOLS = "rtmp,rtmps,rtp,srtp,udp,tcp,tls,http,https"
OPEN_SECONDS, SILENT_SECONDS = 15.0, 4.0
PROBED_MICROSECONDS = 10_000_000
"""Joining midway, nothing is known of a picture until its next keyframe."""
PACED_PACKETS = 5
LONGEST_BACKLOG_SECONDS = 20.0


@dataclass(frozen=True)
class Arrival:
    parcel: Parcel
    leads: bool
    """It is of the picture, or of the sound where there is no picture."""
    lag: float
    """Our monotonic time when it came, less its own time."""


@contextmanager
def connected(address: Address, closing: ExitStack) -> Iterator[InputContainer]:
    """Another thread may close `closing`, to end a wait that has no time limit."""
    options = {
        "format_whitelist": f"{CONTAINERS},nut,rtsp,rtp",
        "protocol_whitelist": "pipe",
        "analyzeduration": str(PROBED_MICROSECONDS),
        "probesize": "50000000",
        "fpsprobesize": "5",
    }
    with closing:
        url, timeout = "pipe:0", None
        if address.scheme == "srt":
            # PyAV's FFmpeg is built without SRT.
            raw = "-f", "data"
            copy = "-map", "0", "-c", "copy", "-flush_packets", "1"
            process = relay(*raw, "-i", address.url, *copy, *raw, "pipe:1")
            closing.callback(process.wait)
            closing.callback(process.kill)
            assert process.stdout
            url = f"pipe:{process.stdout.fileno()}"
        elif address.scheme:
            url, timeout = address.url, (OPEN_SECONDS, SILENT_SECONDS)
            options |= {"protocol_whitelist": NETWORK_PROTOCOLS, "rtsp_flags": "prefer_tcp"}
            options |= {"overrun_nonfatal": "1"}
            if address.scheme == "rtsp" and url.endswith("?listen"):
                url = url.removesuffix("?listen")
                options |= {"rtsp_flags": "listen", "listen_timeout": str(round(OPEN_SECONDS))}
        elif address.text != PIPE:
            url, options["protocol_whitelist"] = f"file:{address.path}", "file"
        with av.open(
            url, container_options=options, timeout=timeout, metadata_errors="replace"
        ) as container:
            yield container


def streams_of(container: InputContainer) -> list[Stream]:
    """The first picture and the first sound that can be decoded."""
    videos = [s for s in container.streams.video if s.codec_context is not None]
    sounds = [s for s in container.streams.audio if s.codec_context is not None and s.rate]
    if videos and not videos[0].width:
        raise InputError("no keyframe came in 10 s")
    if not videos and not sounds:
        raise InputError("it holds no video or sound that can be decoded")
    return [*videos[:1], *sounds[:1]]


def arrivals(container: InputContainer, streams: list[Stream]) -> Iterator[Arrival]:
    following: dict[int, float] = {}
    for packet in container.demux(streams):
        if not packet.size:
            continue
        unit, index = float(packet.time_base), packet.stream.index
        shown = following.get(index, 0.0) if packet.pts is None else packet.pts * unit
        # The first few packets of some formats have no decoding time.
        seconds = (
            min(following.get(index, shown), shown) if packet.dts is None else packet.dts * unit
        )
        duration = (packet.duration or 0) * unit
        following[index] = seconds + (duration or 0.04)
        parcel = Parcel(packet, packet.stream.type == "video", seconds, shown, duration)
        yield Arrival(parcel, index == streams[0].index, time.monotonic() - seconds)


def opening_of(stream: Iterator[Arrival]) -> tuple[list[Parcel], float | None]:
    """The packets from a keyframe until they come at their own pace, and the lag that they have.

    What was buffered comes first, in a rush. With no end to that, the sender is no live one, and
    there is no lag.
    """
    parcels: list[Parcel] = []
    least, paced, last = 0.0, 0, None
    for arrival in stream:
        parcel = arrival.parcel
        if parcels or (arrival.leads and parcel.is_key):
            parcels.append(parcel)
        if not parcels or not arrival.leads:
            continue
        if last is None or arrival.lag < least - 0.02:
            paced = 0
        elif last.lag - arrival.lag < (parcel.seconds - last.parcel.seconds) / 2:
            paced += 1
        least, last = arrival.lag if last is None else min(least, arrival.lag), arrival
        if paced >= PACED_PACKETS:
            return parcels, least
        if parcel.seconds - parcels[0].seconds > LONGEST_BACKLOG_SECONDS:
            break
    return parcels, None
