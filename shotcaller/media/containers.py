"""Opening a user's file with FFmpeg, and nothing but that file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer

from shotcaller.errors import InputError

# Playlists and other formats that name further files or URLs are left out on purpose.
CONTAINERS = "mov,matroska,avi,mpeg,mpegts,mxf,flv,asf,ogg,wav,w64,aiff,caf,flac,mp3,aac"


@contextmanager
def opened(
    path: Path, *, probed: bool = False, decoder: HWAccel | None = None
) -> Iterator[InputContainer]:
    """FFmpeg decodes a picture to describe a file. An MP4 that is `probed` is spared that."""
    if not path.is_file():
        raise InputError(f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}")
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    # Only an MP4's index says how far frames are reordered, which a decoder needs to be told.
    described = {"skip_frame": "all"} if probed and _start(path)[4:] == b"ftyp" else {}
    try:
        container = av.open(
            f"file:{path}",
            options=described,
            container_options=options,
            metadata_errors="replace",
            hwaccel=decoder,
        )
    except av.FFmpegError as error:
        raise InputError(f"{path}: {_why_unreadable(path)}") from error
    with container:
        try:
            yield container
        except av.FFmpegError as error:
            raise InputError(f"{path}: damaged; decoding failed ({error.strerror})") from error


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def _why_unreadable(path: Path) -> str:
    if (start := _start(path))[4:] == b"ftyp":
        return "truncated or damaged; its index is missing, as when a recording or copy is cut off"
    return "not a video or sound file" if start else "the file is empty"
