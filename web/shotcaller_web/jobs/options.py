"""What each kind of job takes. Files are named by their footage's id, never by a path."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from shotcaller.errors import InputError
from shotcaller.multicam.direct.styles import STYLES, taste_of
from shotcaller.multicam.setup.proposal import Part, Proposal
from shotcaller.multicam.setup.room import MOST_FILES, Mark, Room, RoomTable, Timing
from shotcaller.multicam.setup.seating import PRESETS
from shotcaller.timeline.fields import Fov, Name, Record, Share
from shotcaller.timeline.pins import Pin, as_pins
from shotcaller.timeline.plan import Level, ShotSeconds, SphereProjection, Style
from shotcaller.timeline.rates import HIGHEST_RATE
from shotcaller.verbs.arguments import as_size
from shotcaller.verbs.corrections import Correction

VersionNumber = Annotated[int, Field(ge=1, le=2**31 - 1)]


class FootagePart(Part):
    """What one file, or one channel of it, is for."""

    file: UUID  # type: ignore[assignment]
    """The footage's id."""


class Options(Record):
    """This kind of job takes none."""


class EditingOptions(Options):
    size: Name | None = None
    """`1280x720`, or a shape such as `9:16`."""
    pins: Annotated[list[Pin | Name], Field(max_length=10_000)] = []
    """As in a plan, or with seconds as on the command line: `follow=2.5:40,-5`, `remove=4-9`."""
    render: bool = True

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        as_size(self.size)
        as_pins(self.pins, HIGHEST_RATE)
        return self


class PilotOptions(EditingOptions):
    online: bool = False
    fov: Fov | None = None
    projection: SphereProjection | None = None
    level: Level | None = None
    """The degrees by which the camera was pitched up, and rolled clockwise."""

    def as_style(self) -> Style:
        return Style(online=self.online, fov=self.fov)


class CutOptions(EditingOptions):
    parts: Annotated[list[FootagePart], Field(max_length=5 * MOST_FILES)] = []
    """Who is who, as a `propose` job gives it. The part of any other footage is guessed."""
    synced: bool = False
    """Every file starts at its given `offset`, or else at 0."""
    trims: dict[UUID, float] = {}
    """By footage, seconds to add to its offset."""
    seating: Annotated[str, Field(pattern=f"^({'|'.join(PRESETS)})$")] | None = None
    """The name of a preset room."""
    marks: dict[Literal["whiteboard", "slides"], Mark] = {}
    """A screen's centre, width and height in the part `sphere` (degrees) or `crop` (shares)."""
    projection: SphereProjection | None = None
    """Of the part `sphere`, if it is not recognised."""
    style: Name = Field("default", description=f"One of {', '.join(STYLES)}.")
    shortest_shot: ShotSeconds | None = None
    longest_shot: ShotSeconds | None = None
    wide: Share | None = None
    online: bool = False
    heads: bool = True
    """Whether the pictures are searched for head pose and lip movement."""

    def as_style(self) -> Style:
        controls = self.model_dump(include={"shortest_shot", "longest_shot", "wide", "online"})
        return Style(name=self.style, **controls)

    def as_room(self, paths: Mapping[UUID, Path]) -> Room:
        """`paths` says where each of the job's files lies."""
        assigned = {part.file for part in self.parts}
        for stranger in (assigned | self.trims.keys()) - paths.keys():
            raise InputError(f"options: {stranger} is not among the job's footage")
        timing = {paths[footage]: Timing(trim=trim) for footage, trim in self.trims.items()}
        table = RoomTable.model_validate({"projection": self.projection, **self.marks})
        base = Room(
            table=table,
            timing=timing,
            synced=self.synced,
            preset=self.seating,
            style=self.as_style(),
        )
        parts = [Part(**part.model_dump() | {"file": paths[part.file]}) for part in self.parts]
        others = [path for footage, path in paths.items() if footage not in assigned]
        return Proposal(parts=parts).as_room(base).model_copy(update={"files": others})

    @model_validator(mode="after")
    def _style_exists(self) -> Self:
        taste_of(self.as_style())
        return self


class ReplanOptions(EditingOptions):
    """The pins are added to the version's own."""

    style: Name | None = None
    model: Literal["same", "project"] = "same"
    """The model that made the version, or the one that its project has chosen now."""


class TrainOptions(Options):
    kind: Literal["pilot", "attention"]
    """`attention` learns a house style."""
    projects: Annotated[list[UUID], Field(max_length=200)] = []
    """Those to learn from. Empty: the job's own."""
    domain: Annotated[str, Field(max_length=100)] = ""
    """Only the labels of this domain. Empty: all."""
    pins: bool = True
    """Whether review pins teach too."""
    steps: Annotated[int, Field(ge=1, le=5000)] | None = None
    """Batches to learn from. Absent: to suit the labels."""


class Change(Correction, Options):
    """A correction, or else a step through the edit's history."""

    undo: VersionNumber | None = None
    """Take back what this version changed, and keep what others have changed since."""
    restore: VersionNumber | None = None
    """Make this version's plan the latest again."""

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.undo or self.restore) and sum(bool(value) for _, value in self) > 1:
            raise ValueError("undo and restore each come alone")
        return self


class Suggestion(Record):
    """The result of a `propose` job."""

    kind: Literal["pilot", "cut"]
    reason: str
    parts: list[FootagePart] = []
    """For a cut. Correct them, and give them back as the option `parts`."""


OPTIONS: dict[str, type[Options]] = {
    "ingest": Options,
    "propose": Options,
    "pilot": PilotOptions,
    "cut": CutOptions,
    "replan": ReplanOptions,
    "correct": Change,
    "render": Options,
    "angles": Options,
    "train": TrainOptions,
    "campaign": Options,
}
