"""The plan: one edit, from which the render and every export follow.

Time is whole frames of the recording's clock. The programme is the shots laid end to end.
"""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shotcaller.timeline.cast import MOST_ANGLES, SCREENS, Cast
from shotcaller.timeline.doubts import MOST_DOUBTS, Doubt
from shotcaller.timeline.fields import LONGEST_RECORDING_SECONDS, Items, Name, Rate, Record, Size
from shotcaller.timeline.mix import Mix, Track
from shotcaller.timeline.pins import MOST_PINS, Pin
from shotcaller.timeline.shots import Area, CropKey, Pane, Shot, ViewKey
from shotcaller.timeline.sources import Level, Placement, Projection, Source, SphereProjection
from shotcaller.timeline.style import House, ShotSeconds, Style

# Whoever works with a plan takes its parts from here too.
__all__ = [
    "DEFAULT_SIZE", "Area", "CropKey", "Doubt", "House", "Level", "Mix", "Pane", "Placement",
    "Plan", "Projection", "Shot", "ShotSeconds", "Source", "SphereProjection", "Style",
    "Track", "ViewKey",
]  # fmt: skip

DEFAULT_SIZE = (1920, 1080)


class Plan(Record):
    version: Literal[1] = 1
    job: Literal["pilot", "cut"] | None = None
    """Which director made the plan, and so can solve it again."""
    rate: Rate
    size: Size = DEFAULT_SIZE
    sources: Annotated[Items[Source], Field(min_length=1, max_length=1024)]
    shots: Annotated[Items[Shot], Field(min_length=1)]
    sound: Mix | None = None
    """Absent: the microphones, or else the first camera that has sound."""
    cast: Cast | None = None
    """Who is who, in a multi-camera edit."""
    angles: Annotated[dict[Name, Items[Pane]], Field(max_length=MOST_ANGLES)] | None = None
    """What each virtual or cropped camera shows throughout, whether it is on air or not."""
    pins: Annotated[Items[Pin], Field(max_length=MOST_PINS)] = []
    doubts: Annotated[Items[Doubt], Field(max_length=MOST_DOUBTS)] = []
    """The least sure first."""
    style: Style = Style()
    models: dict[str, str] = {}
    """The version of each model that had a part in the edit."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        ids = {source.id for source in self.sources}
        if len(ids) < len(self.sources):
            raise ValueError("two sources have the same id")
        used = {pane.source for shot in self.shots for pane in shot.all_panes}
        used |= {track.source for track in self.sound.tracks} if self.sound else set()
        used |= {feed.source for feed in self.cast.feeds} if self.cast else set()
        used |= {pane.source for panes in (self.angles or {}).values() for pane in panes}
        if unknown := sorted(used - ids):
            raise ValueError(f"there is no source with the id {unknown[0]!r}")
        if self.cast:
            shown = {name for camera in self.cast.cameras for name in camera.shows}
            if unknown := sorted(shown - {*self.cast.names, *SCREENS}):
                raise ValueError(f"a camera shows {unknown[0]!r}, who is not among the people")
        for earlier, later in pairwise(self.shots):
            if later.start < earlier.end:
                raise ValueError(f"the shot at frame {later.start} overlaps the one before it")
        if self.shots[-1].end > LONGEST_RECORDING_SECONDS * self.rate:
            raise ValueError("a recording lasts at most 24 hours")
        return self

    def with_settings(self, **changes: object) -> Self:
        """A checked copy. It shares this plan's shots, so it is cheap however long the edit."""
        return self.model_validate({**dict(self), **changes})

    def source(self, source_id: str) -> Source:
        return next(source for source in self.sources if source.id == source_id)

    @property
    def frame_count(self) -> int:
        """The length of the programme."""
        return sum(shot.end - shot.start for shot in self.shots)

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """The unbroken stretches of the recording that the programme keeps."""
        kept: list[tuple[int, int]] = []
        for shot in self.shots:
            joins = kept and kept[-1][1] == shot.start
            kept.append((kept.pop()[0] if joins else shot.start, shot.end))
        return kept
