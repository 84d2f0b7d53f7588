"""Who is who in a multi-camera recording: the people, their microphones, and the cameras."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shotcaller.timeline.fields import Channel, Items, Name, Pitch, Record, Yaw

MOST_PEOPLE = 10
MOST_CAMERAS = 12
MOST_ANGLES = MOST_CAMERAS + 2 * MOST_PEOPLE + 3
"""With the virtual ones: a close-up and a two-shot each, the group, and two screens."""
SLIDES, WHITEBOARD = "slides", "whiteboard"
SCREENS = (WHITEBOARD, SLIDES)
"""What a camera can show apart from people. Nobody may have these names."""

Evidence = Literal["given", "lips", "movement", "name", "sound", "faces", "order", "default"]
"""How something is known: `given` by the user, or else guessed from this."""
Metres = Annotated[float, Field(ge=-1000, le=1000)]
Position = tuple[Metres, Metres]
"""On the floor plan, seen from above."""


class Feed(Record):
    """One microphone's sound within a source."""

    source: Name
    channel: Channel | None = None
    """Counted from 0 through all the file's sound streams. Absent: the first stream as a whole."""


class Person(Record):
    name: Name
    microphone: Items[Feed] = []
    """Its pieces. Empty: the person is told from the others by lip movement."""
    evidence: Evidence = "given"
    seat: Position | None = None


class Spot(Record):
    """A face or a screen in a picture, in degrees. A flat picture is taken to span 70°."""

    yaw: Yaw
    pitch: Pitch
    width: Annotated[float, Field(gt=0, le=180)]
    height: Annotated[float, Field(gt=0, le=180)]


class Camera(Record):
    name: Name
    """The `camera` of its sources, unless it is virtual."""
    shows: Items[Name]
    """People from left to right, and `slides` or `whiteboard`."""
    wide: bool = False
    """It shows the room, with the people in no particular order."""
    evidence: Evidence = "given"
    position: Position | None = None
    within: Name | None = None
    """It is virtual, and cut from the sources that have this `camera`."""
    spot: Spot | None = None
    """Where the one subject of a virtual camera usually is."""

    @property
    def filmed_by(self) -> str:
        return self.within or self.name

    @property
    def people(self) -> list[str]:
        return [name for name in self.shows if name not in SCREENS]


class Cast(Record):
    people: Annotated[Items[Person], Field(min_length=1, max_length=MOST_PEOPLE)]
    cameras: Annotated[Items[Camera], Field(min_length=1, max_length=MOST_ANGLES)]
    mixed: Items[Feed] = []
    """Sound in which everyone is heard, best first. It serves those who have no microphone."""
    slides: Position | None = None
    whiteboard: Position | None = None
    heads: bool = True
    """Whether the pictures are searched for head pose and lip movement."""

    @model_validator(mode="after")
    def _names_are_clear(self) -> Self:
        for names in ([*self.names, *SCREENS], [camera.name for camera in self.cameras]):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"the name {twice[0]!r} is taken")
        return self

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.people]

    @property
    def spots(self) -> dict[str, Spot]:
        """By person or screen."""
        return {name: c.spot for c in self.cameras if c.spot for name in c.shows[:1]}

    def screens_within(self, camera: str) -> list[Spot]:
        return [c.spot for c in self.cameras if c.spot and c.within == camera and not c.people]

    @property
    def feeds(self) -> list[Feed]:
        return [*(feed for person in self.people for feed in person.microphone), *self.mixed]
