"""How a director is to go about an edit."""

from typing import Annotated

from pydantic import Field

from shotcaller.timeline.fields import Fov, Name, Record, Share

ShotSeconds = Annotated[float, Field(ge=0.2, le=600)]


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
