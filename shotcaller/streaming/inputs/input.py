"""What a show asks of an input."""

from typing import Protocol

import av

from shotcaller.arrays import Floats
from shotcaller.cache import fingerprint
from shotcaller.media.probe import Media
from shotcaller.streaming.addresses import Address
from shotcaller.timeline.plan import Source


class Input(Protocol):
    """Seconds and samples are the programme's, and are asked for in order."""

    name: str
    address: Address
    media: Media | None
    """What it holds, once it has been heard from. Of a stream, this is a short sample."""
    problem: str
    """Why it has not been."""
    is_live: bool
    """It will not wait for us."""

    def start(self) -> None: ...

    def has_ended(self, seconds: float) -> bool: ...

    def has_come(self, start: float, end: float) -> bool:
        """Whether nothing more is worth waiting for, to make the frame with these edges."""

    def is_present(self, seconds: float) -> bool: ...

    def picture(self, seconds: float) -> av.VideoFrame | None: ...

    def sound(self, first: int, count: int) -> Floats | None:
        """Samples by channels."""

    def close(self) -> None: ...

    def footage(self) -> list[tuple[Source, Media]]:
        """Its pieces on disk, once it is closed."""


def source_of(name: str, media: Media, offset: float) -> Source:
    return Source(
        id=name,
        path=media.path,
        offset=round(offset, 6),
        duration=round(media.duration, 6),
        placed_by="given",
        fingerprint=fingerprint(media.path),
    )
