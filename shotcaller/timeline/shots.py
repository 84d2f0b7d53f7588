"""The picture of a plan: shots, their panes and their keyframes."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from shotcaller.timeline.fields import Fov, Frame, Items, Name, Pitch, Reason, Record, Share, Yaw
from shotcaller.timeline.pins import Span


class ViewKey(Record):
    """Where the virtual camera points on a panorama, in degrees. Linear between keyframes."""

    frame: Frame
    yaw: Yaw
    pitch: Pitch
    roll: Yaw = 0.0
    fov: Fov
    """Horizontal."""


class CropKey(Record):
    """A window on a flat picture, in fractions of it. Linear between keyframes."""

    frame: Frame
    x: Share
    """The window's centre, from the left."""
    y: Share
    """The window's centre, from the top."""
    width: Annotated[float, Field(ge=0.01, le=1)]


class Area(Record):
    """A rectangle of the output, in fractions of it."""

    left: Share = 0.0
    top: Share = 0.0
    right: Share = 1.0
    bottom: Share = 1.0

    @model_validator(mode="after")
    def _is_visible(self) -> Self:
        if min(self.right - self.left, self.bottom - self.top) < 0.01:
            raise ValueError("an area is at least 1% of the picture each way")
        return self


class Pane(Record):
    """One source, as it appears in the picture."""

    source: Name
    view: Items[ViewKey] = Field(default_factory=list)
    crop: Items[CropKey] = Field(default_factory=list)
    area: Area | None = None
    """Absent: the whole picture."""

    @model_validator(mode="after")
    def _keyframes_are_in_order(self) -> Self:
        if self.view and self.crop:
            raise ValueError("give a view or a crop, not both")
        frames = [key.frame for key in self.view] or [key.frame for key in self.crop]
        if any(later <= earlier for earlier, later in pairwise(frames)):
            raise ValueError("keyframes must be in order, one to a frame")
        return self

    def during(self, start: int, end: int) -> Self:
        """With only the keyframes that these frames need."""
        view, crop = _during(self.view, start, end), _during(self.crop, start, end)
        return self.model_copy(update={"view": view, "crop": crop})


class Shot(Pane, Span):
    camera: Name | None = None
    """Of the cast, if it is a virtual one."""
    reason: Reason = ""
    confidence: Share = 1.0
    panes: Items[Pane] = Field(default_factory=list, max_length=15)
    """Further pictures, drawn over the shot's own in this order."""

    @property
    def all_panes(self) -> list[Pane]:
        return [self, *self.panes]


Key = TypeVar("Key", ViewKey, CropKey)


def _during(keys: list[Key], start: int, end: int) -> list[Key]:
    """With the nearest on each side, since the frames inside lie on the way to it."""
    first = bisect_right(keys, start, key=attrgetter("frame")) - 1
    last = bisect_left(keys, end - 1, key=attrgetter("frame"))
    return keys[max(first, 0) : last + 1]
