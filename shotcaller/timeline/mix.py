"""The sound of a plan."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from shotcaller.timeline.fields import Channel, Decibels, Frame, Items, Name, Record


class Track(Record):
    """One source's part in the sound mix."""

    source: Name
    channels: Annotated[Items[Channel], Field(max_length=4)] = []
    """Counted from 0 through all the file's sound streams. Empty: the first stream, in stereo."""
    ambisonic: bool = False
    """The four channels are W, Y, Z and X, and turn with the view."""
    gain_db: Decibels = 0.0
    active: Items[tuple[Frame, Frame]] | None = None
    """The ranges in which the track is at full level. Absent: all the time."""
    idle_db: Decibels = -120.0
    """The gain added outside those ranges."""

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if len(self.channels) not in ((4,) if self.ambisonic else (0, 1, 2)):
            raise ValueError("a track has one or two channels, or four if it is ambisonic")
        if any(end < start for start, end in self.active or ()):
            raise ValueError("an active range ends before it starts")
        return self


class Mix(Record):
    tracks: Annotated[Items[Track], Field(max_length=1024)] = []
    gain_db: Decibels = 0.0
    ceiling_db: Annotated[float, Field(ge=-60, le=0)] | None = None
    """A limiter keeps peaks below this. Absent: there is none."""
