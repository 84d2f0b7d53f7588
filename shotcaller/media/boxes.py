"""What an MP4 says about its sphere that FFmpeg does not pass on."""

import os
import struct
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

TO_DESCRIPTIONS = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")
MOST_TRACKS = 64
MOST_BOXES = 4096
READ_BYTES = 1 << 20
INSTA360_TRAILER = b"8db42d694ccc418790edff439fe026bf"


def track_descriptions(path: Path) -> list[bytes]:
    """Each track's sample description, which holds its `sv3d` or `SA3D` box."""
    with path.open("rb") as file:
        spans = islice(_within(file, 0, path.stat().st_size, TO_DESCRIPTIONS), MOST_TRACKS)
        return [os.pread(file.fileno(), min(end - at, READ_BYTES), at) for at, end in spans]


def is_mesh(description: bytes) -> bool:
    """The projection's own box follows its 20-byte header. `ytmp` is YouTube's mesh."""
    _, _, after = description.partition(b"prhd")
    return after[20:24] in (b"mshp", b"ytmp")


def has_insta360_trailer(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(INSTA360_TRAILER), 0))
        return file.read() == INSTA360_TRAILER


def _within(
    file: BinaryIO, at: int, end: int, names: tuple[bytes, ...]
) -> Iterator[tuple[int, int]]:
    for _ in range(MOST_BOXES):
        if at + 16 > end:
            return
        file.seek(at)
        size, name, long_size = struct.unpack(">I4sQ", file.read(16))
        start, stop = (
            at + (16 if size == 1 else 8),
            at + {0: end - at, 1: long_size}.get(size, size),
        )
        if not start <= stop <= end:
            return
        if name == names[0]:
            yield from _within(file, start, stop, names[1:]) if names[1:] else [(start, stop)]
            if name != b"trak":
                return
        at = stop
