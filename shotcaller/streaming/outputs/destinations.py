"""Where the programme goes. Each destination has a thread, so that none can hold up another."""

import glob
import logging
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Full, Queue

import av
from av.container import OutputContainer
from av.stream import Stream

from shotcaller.errors import InputError
from shotcaller.streaming.addresses import PIPE, Address, relay
from shotcaller.streaming.parcels import Copier, Parcel

NETWORK_FORMATS = {
    **dict.fromkeys(("srt", "udp", "tcp"), "mpegts"),
    **dict.fromkeys(("rtmp", "rtmps"), "flv"),
    "rtsp": "rtsp",
}
PROMPT = {"flush_packets": "1", "max_interleave_delta": "1000"}
FILE_OPTIONS = {
    ".m3u8": {
        "hls_time": "1",
        "hls_list_size": "10",
        "hls_flags": "delete_segments+independent_segments+temp_file",
    },
    ".ts": PROMPT,
    ".mkv": {},
    # In fragments, it can be played while it grows, and after a crash.
    ".mp4": {"movflags": "+frag_keyframe+delay_moov+default_base_moof"},
}
QUEUED_PACKETS = 500
RETRY_SECONDS, CLOSING_SECONDS = 1.0, 10.0

logger = logging.getLogger(__name__)


def check_destination(address: Address) -> None:
    address.check_scheme(NETWORK_FORMATS)
    if not address.is_file:
        return
    path = address.path
    if path.suffix.lower() not in FILE_OPTIONS:
        raise InputError(f"{address}: the name must end in {', '.join(FILE_OPTIONS)}")
    if _is_hls(path) and re.search(r"%\d*[dv%]", str(path)):
        raise InputError(f"{path}: FFmpeg would take the % for a pattern; use another name")
    segments = path.parent.glob(f"{glob.escape(path.stem)}-[0-9]*.ts") if _is_hls(path) else ()
    if taken := next((file for file in (path, *segments) if file.exists()), None):
        raise InputError(f"{taken}: exists and may be footage, so it is left alone")


def _is_hls(path: Path) -> bool:
    return path.suffix.lower() == ".m3u8"


class Destination:
    """One on the network is tried again whenever it fails, and joins at a keyframe."""

    def __init__(self, address: Address, streams: Sequence[Stream], start: float) -> None:
        self._address, self._streams, self._start = address, streams, start
        self._queue: Queue[Parcel | None] = Queue(QUEUED_PACKETS)
        self._relay: subprocess.Popen[bytes] | None = None
        self._overflowed = self._warned = False
        self._retry_at = 0.0
        self.failure: OSError | None = None
        """Why a file or a pipe can take no more."""
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def send(self, parcel: Parcel) -> None:
        if self._overflowed and not (parcel.is_video and parcel.is_key):
            return
        try:
            self._queue.put(parcel, block=self._address.is_file)
            self._overflowed = False
        except Full:
            self._overflowed = True

    def close(self) -> None:
        patience = None if self._address.is_file else CLOSING_SECONDS
        with suppress(Full):
            self._queue.put(None, timeout=patience)
            self._thread.join(patience)
        if process := self._relay:
            process.kill()

    def _write(self) -> None:
        copier = None
        while parcel := self._queue.get():
            try:
                may_join = parcel.is_video and parcel.is_key and not self.failure
                if not copier and may_join and time.monotonic() >= self._retry_at:
                    copier = Copier(self._opened(), self._streams, self._start)
                if copier:
                    copier.write(parcel)
            except (av.FFmpegError, OSError) as error:
                self._end(copier, 0)
                copier = None
                self._failed(error)
        self._end(copier, CLOSING_SECONDS / 2)

    def _opened(self) -> OutputContainer:
        address = self._address
        if address.scheme:
            # PyAV lacks SRT, and has no time limit for a destination that does not answer.
            self._relay = relay(
                *("-f", "nut", "-probesize", "32", "-analyzeduration", "1", "-i", "pipe:0"),
                *("-c", "copy", "-flush_packets", "1", "-muxdelay", "0"),
                *("-rtsp_transport", "tcp") * (address.scheme == "rtsp"),
                *("-pkt_size", "1316") * (address.scheme == "udp"),
                *("-f", NETWORK_FORMATS[address.scheme], address.url),
            )
            assert self._relay.stdin
            return av.open(f"pipe:{self._relay.stdin.fileno()}", "w", "nut", PROMPT)
        if address.is_pipe:
            url = "pipe:1" if address.text == PIPE else f"file:{address.path}"
            return av.open(url, "w", "mpegts", PROMPT)
        path = address.path
        path.parent.mkdir(parents=True, exist_ok=True)
        options = dict(FILE_OPTIONS[path.suffix.lower()])
        if _is_hls(path):
            options["hls_segment_filename"] = f"{path.with_suffix('')}-%06d.ts"
        return av.open(str(path), "w", container_options=options)

    def _end(self, copier: Copier | None, patience: float) -> None:
        if copier:
            with suppress(av.FFmpegError):
                copier.close()
        if process := self._relay:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=patience)
            process.kill()
            process.wait()

    def _failed(self, error: av.FFmpegError | OSError) -> None:
        if not self._address.scheme:
            self.failure = OSError(f"{self._address}: cannot be written ({error.strerror})")
            logger.warning(str(self.failure))
            return
        if not self._warned or time.monotonic() > self._retry_at + 30:
            logger.warning(f"{self._address}: does not take the stream; trying again.")
        self._warned, self._retry_at = True, time.monotonic() + RETRY_SECONDS
