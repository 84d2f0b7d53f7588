"""The plan: one edit, from which the render and every export follow.

Time is whole frames of the recording's clock. The programme is the shots laid end to end.
"""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shotcaller.timeline.cast import MOST_ANGLES, SCREENS, Cast
from shotcaller.timeline.fields import (
    LONGEST_RECORDING_SECONDS,
    Decibels,
    Fov,
    Frame,
    Name,
    Pitch,
    Rate,
    Record,
    Seconds,
    Share,
    Size,
    Yaw,
)
from shotcaller.timeline.lenses import Lenses
from shotcaller.timeline.pins import Pin, Span

SphereProjection = Literal[
    "equirectangular",
    "top-bottom",
    "side-by-side",
    "cubemap",
    "cubemap-turned",
    "eac",
    "gopro-max",
    "dual-fisheye",
]
Projection = Literal["flat", SphereProjection]
Level = tuple[Pitch, Annotated[float, Field(ge=-180, le=180)]]
Placement = Literal["reference", "sound", "timecode", "given"]
ShotSeconds = Annotated[float, Field(ge=0.2, le=600)]
DEFAULT_SIZE = (1920, 1080)
MOST_DOUBTS = 500


class Source(Record):
    """One continuous piece of picture or sound."""

    id: Name
    path: Path
    """Absolute, or relative to the plan's folder."""
    offset: Seconds = 0.0
    """The recording second at which the source starts."""
    drift_ppm: Annotated[float, Field(ge=-10_000, le=10_000)] = 0.0
    """How much faster than the recording's clock the source's clock runs."""
    duration: Annotated[float, Field(gt=0)] | None = None
    """Of the whole file, in its own seconds."""
    span: tuple[Seconds, Seconds] | None = None
    """The file's seconds that are this piece, where a file has a break in it. Absent: all."""
    placed_by: Placement | None = None
    camera: Name | None = None
    """Shared by the pieces of one camera."""
    projection: Projection | None = None
    """`top-bottom` and `side-by-side` are stereo panoramas. Absent: recognised from the file."""
    lenses: Lenses | None = None
    """Of a dual fisheye picture. Absent: estimated from the file."""
    level: Level | None = None
    """How far the camera was pitched up and rolled clockwise. The pilot's views undo it."""
    fingerprint: str | None = None
    """A hash of the file's content when the plan was made."""

    @property
    def speed(self) -> float:
        return 1 + self.drift_ppm / 1e6

    def recording_seconds(self, own_seconds: float) -> float:
        return self.offset + own_seconds / self.speed

    def seconds_at(self, frame: int, rate: Fraction) -> float:
        """The source's own time at the start of a frame of the recording."""
        return (frame * rate.denominator / rate.numerator - self.offset) * self.speed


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
    view: list[ViewKey] = []
    crop: list[CropKey] = []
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


class Shot(Pane, Span):
    camera: Name | None = None
    """Of the cast, if it is a virtual one."""
    reason: Annotated[str, Field(max_length=1000)] = ""
    confidence: Share = 1.0
    panes: Annotated[list[Pane], Field(max_length=15)] = []
    """Further pictures, drawn over the shot's own in this order."""

    @property
    def all_panes(self) -> list[Pane]:
        return [self, *self.panes]


class Track(Record):
    """One source's part in the sound mix."""

    source: Name
    channels: Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=4)] = []
    """Counted from 0 through all the file's sound streams. Empty: the first stream, in stereo."""
    ambisonic: bool = False
    """The four channels are W, Y, Z and X, and turn with the view."""
    gain_db: Decibels = 0.0
    active: list[tuple[Frame, Frame]] | None = None
    """The ranges in which the track is at full level. Absent: all the time."""
    idle_db: Decibels = -120.0
    """The gain added outside those ranges."""

    @model_validator(mode="after")
    def _channels_fit(self) -> Self:
        if len(self.channels) not in ((4,) if self.ambisonic else (0, 1, 2)):
            raise ValueError("a track has one or two channels, or four if it is ambisonic")
        return self


class Mix(Record):
    tracks: Annotated[list[Track], Field(max_length=1024)] = []
    gain_db: Decibels = 0.0
    ceiling_db: Annotated[float, Field(ge=-60, le=0)] | None = None
    """A limiter keeps peaks below this. Absent: there is none."""


class House(Record):
    """The default style of a cut, as it was learned from an editor."""

    shortest_shot: ShotSeconds
    longest_shot: ShotSeconds
    wide: Share
    cut_cost: Annotated[float, Field(ge=0, le=100)]
    """In seconds of the speaker's close-up."""
    reaction_every: Annotated[float, Field(ge=10, le=600)] | None = None
    """Seconds of a monologue for each reaction shot. Absent: there are none."""
    imitation: Share
    """From 0, the director's own rules, to 1, whatever the attention model would show."""


class Style(Record):
    name: Name = "default"
    online: bool = False
    """Each decision was made from the past alone."""
    fov: Fov | None = None
    """A fixed field of view. Absent: the pilot zooms to suit the subject."""
    shortest_shot: ShotSeconds | None = None
    """In seconds. This and the next two adjust the named style of a cut."""
    longest_shot: ShotSeconds | None = None
    wide: Share | None = None
    """From 0, a group shot only where nothing else serves, to 1, mostly group shots."""
    house: House | None = None
    """It comes with a trained model, and takes the place of the style `default`."""


class Doubt(Span):
    """A moment that a reviewer should look at."""

    confidence: Share
    reason: Annotated[str, Field(max_length=1000)]
    fix: Pin | None = None
    """The pin that would show the best alternative."""


class Plan(Record):
    version: Literal[1] = 1
    job: Literal["pilot", "cut"] | None = None
    """Which director made the plan, and so can solve it again."""
    rate: Rate
    size: Size = DEFAULT_SIZE
    sources: Annotated[list[Source], Field(min_length=1, max_length=1024)]
    shots: Annotated[list[Shot], Field(min_length=1)]
    sound: Mix | None = None
    """Absent: the microphones, or else the first camera that has sound."""
    cast: Cast | None = None
    """Who is who, in a multi-camera edit."""
    angles: Annotated[dict[Name, list[Pane]], Field(max_length=MOST_ANGLES)] | None = None
    """What each virtual or cropped camera shows throughout, whether it is on air or not."""
    pins: list[Pin] = []
    doubts: Annotated[list[Doubt], Field(max_length=MOST_DOUBTS)] = []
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
