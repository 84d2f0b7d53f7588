"""The set-up as the user gives it, and `room.toml`."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from shotcaller.errors import InputError, first_problem
from shotcaller.multicam.setup.names import EVERYONE, folded
from shotcaller.timeline.cast import MOST_PEOPLE, SCREENS, Position
from shotcaller.timeline.fields import DriftPpm, FilePath, Items, Record, Seconds, Yaw
from shotcaller.timeline.plan import SphereProjection, Style
from shotcaller.timeline.text_files import located, read_text

MOST_FILES = 200
LARGEST_BYTES = 2**20
DEEPEST_KEY = 32
"""tomllib takes time and memory by the square of the parts of a dotted key."""
RESERVED_NAMES = (EVERYONE, *SCREENS)
T = TypeVar("T")
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")[ \t]*+"""
_QUOTING = "write paths with / or in 'single quotes'"


def _located(path: Path, info: ValidationInfo) -> Path:
    found = located(info.context or Path(), path)
    # In double quotes, TOML takes the \t of `card\take.mov` for a tab.
    if info.context and re.search("[\b\t\n\f\r]", str(path)) and not found.exists():
        raise ValueError(f"{str(path)!r} is no file; {_QUOTING}")
    return found


def _keys_in_any_case(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    lowered = {str(key).lower(): item for key, item in value.items()}
    if len(lowered) < len(value):
        raise ValueError("a key appears twice")
    return lowered


File = Annotated[FilePath, AfterValidator(_located)]
Several = Annotated[
    Items[T], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
Label = Annotated[str, Field(min_length=1, max_length=100)]
Mark = tuple[Yaw, float, float, float]
"""A screen's centre, width and height: degrees on a sphere, or shares of a flat picture."""


def _distinct(people: Iterable[str]) -> list[str]:
    names = [folded(name) for name in people]
    uses = Counter([*names, *RESERVED_NAMES, ""])
    if clash := [name for name in names if uses[name] > 1]:
        raise ValueError(f"{clash[0]!r} cannot name a person: it is empty, taken or reserved")
    return names


class _Table(Record):
    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, value: Any) -> Any:
        return _keys_in_any_case(value)


class Timing(_Table):
    offset: Seconds | None = None
    """The recording second at which the file starts. Absent: found by sound or timecode."""
    drift_ppm: DriftPpm = 0.0
    trim: Annotated[float, Field(ge=-60, le=60)] = 0.0
    """Seconds added to the offset, however that was found."""

    @model_validator(mode="after")
    def _drift_has_an_offset(self) -> Self:
        if self.drift_ppm and self.offset is None:
            raise ValueError("drift_ppm needs an offset beside it")
        return self


class RoomPerson(_Table):
    camera: Several[File] = []
    """The files of the close-up."""
    microphone: Several[File] = []
    channel: Annotated[int, Field(ge=1)] | None = None
    """Of the microphone's file, counted from 1."""
    seat: Position | Label | None = None
    """A position, or the name of a seat in the preset."""
    camera_position: Position | None = None


class RoomCamera(_Table):
    file: Several[File]
    shows: Annotated[Several[Label], Field(min_length=1)] = [EVERYONE]
    """People from left to right, `everyone`, `slides` or `whiteboard`."""
    name: Label | None = None
    position: Position | None = None


class RoomTable(_Table):
    """One camera on everyone, from which the others are cut."""

    sphere: Several[File] = []
    crop: Several[File] = []
    """A flat picture."""
    projection: SphereProjection | None = None
    people: Annotated[Several[Label], Field(max_length=MOST_PEOPLE)] = []
    """From left to right. Absent: they are matched to the microphones by their lips."""
    whiteboard: Mark | None = None
    slides: Mark | None = None

    @model_validator(mode="after")
    def _is_clear(self) -> Self:
        if self.sphere and self.crop:
            raise ValueError("close-ups are cut from a sphere or from a flat picture, not both")
        _distinct(self.people)
        return self

    @property
    def files(self) -> list[Path]:
        return [*self.sphere, *self.crop]


class Room(_Table):
    people: dict[Label, RoomPerson] = {}
    cameras: Items[RoomCamera] = []
    table: RoomTable = RoomTable()
    mixed: Several[File] = []
    """One track in which everyone is heard."""
    files: Several[File] = []
    """Footage whose part is to be guessed."""
    timing: dict[File, Timing] = {}
    synced: bool = False
    """Every file starts at its `offset`, or else at 0."""
    preset: Label | None = None
    slides: Position | None = None
    whiteboard: Position | None = None
    style: Annotated[Style, BeforeValidator(_keys_in_any_case)] = Style()

    @model_validator(mode="after")
    def _names_are_clear(self) -> Self:
        names = _distinct(self.people)
        shown = {folded(name) for camera in self.cameras for name in camera.shows}
        if len(shown.union(names).difference(RESERVED_NAMES)) > MOST_PEOPLE:
            raise ValueError(f"more than the limit of {MOST_PEOPLE} people")
        if len(self.all_files) > MOST_FILES:
            raise ValueError(f"more than the limit of {MOST_FILES} files")
        return self

    @property
    def picture_files(self) -> list[Path]:
        close_ups = [path for person in self.people.values() for path in person.camera]
        return [
            *close_ups,
            *(path for camera in self.cameras for path in camera.file),
            *self.table.files,
        ]

    @property
    def sound_files(self) -> list[Path]:
        return [*(p for person in self.people.values() for p in person.microphone), *self.mixed]

    @property
    def all_files(self) -> list[Path]:
        return list(dict.fromkeys([*self.picture_files, *self.sound_files, *self.files]))


def load_room(path: Path) -> Room:
    text = read_text(path, LARGEST_BYTES)
    too_deep = InputError(f"{path}: nested more deeply than any room")
    if re.search(f"(?:{_KEY_PART}){{{DEEPEST_KEY}}}", text):
        raise too_deep
    try:
        document = tomllib.loads(text)
    except RecursionError as error:
        raise too_deep from error
    except ValueError as error:
        hint = f"; {_QUOTING}" if "\\" in text else ""
        raise InputError(f"{path}: not valid TOML: {error}{hint}") from error
    try:
        return Room.model_validate(document, context=path.parent)
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from error
