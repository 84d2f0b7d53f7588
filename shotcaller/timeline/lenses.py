"""The two lenses of a dual fisheye picture, as a plan records them."""

from typing import Annotated

from pydantic import Field

from shotcaller.timeline.fields import Record, Share

Misalignment = Annotated[float, Field(ge=-45, le=45)]


class Circle(Record):
    x: Share
    """The centre, from the left of the whole picture."""
    y: Share
    """The centre, from the top."""
    radius: Annotated[float, Field(ge=0.1, le=1)]
    """As a share of the picture's height."""


class Lenses(Record):
    front: Circle
    back: Circle
    fov: Annotated[float, Field(ge=170, le=250)]
    """Across each circle, in degrees."""
    yaw: Misalignment = 0.0
    """With `pitch` and `roll`, how the back lens differs from one that looks straight behind."""
    pitch: Misalignment = 0.0
    roll: Misalignment = 0.0
