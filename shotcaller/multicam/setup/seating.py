"""Where people, cameras, slides and whiteboard are, and so which way a head turns to see each.

Positions are metres on a floor plan seen from above, with any origin. Yaw is degrees: 0 looks into
the camera, and it grows as the face turns to the picture's right, which is the person's own left.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry.sphere import wrap
from shotcaller.timeline.cast import SCREENS, Position

HEAD_SHARE = 0.6
"""How much of a turn of gaze the head makes. The eyes make the rest."""


@dataclass(frozen=True)
class Seating:
    seats: Mapping[str, Position]
    """By person."""
    cameras: Mapping[str, Position] = field(default_factory=dict)
    """By person: the camera in which their head is measured. Absent: straight in front of them."""
    slides: Position | None = None
    whiteboard: Position | None = None

    @property
    def screens(self) -> tuple[str, ...]:
        """Those of `SCREENS` that the room has."""
        return tuple(name for name in SCREENS if getattr(self, name) is not None)

    def renamed(self, people: Mapping[str, str]) -> Self:
        """The same room with only these seats taken: `{"A": "ana"}` puts Ana in seat A."""
        return replace(
            self,
            seats={name: self.seats[seat] for seat, name in people.items()},
            cameras={name: self.cameras[s] for s, name in people.items() if s in self.cameras},
        )

    def head_yaws_degrees(self, people: Sequence[str], head_share: float = HEAD_SHARE) -> Floats:
        """People by targets: the yaw of each head, in its camera, when it looks at each target.

        The targets are the people and then `SCREENS`. NaN marks oneself and whatever has no place.
        """
        nowhere = (np.nan, np.nan)
        places = [*(self.seats.get(name) for name in people), self.whiteboard, self.slides]
        targets = np.array([complex(*(place or nowhere)) for place in places])
        seats = targets[: len(people)]
        cameras = np.array([complex(*self.cameras.get(name, nowhere)) for name in people])
        facing = self._faced() - seats
        to_camera = np.where(np.isnan(cameras), facing, cameras - seats)
        turns = np.angle((targets - seats[:, None]) * facing.conj()[:, None], deg=True)
        yaws = np.angle(facing * to_camera.conj(), deg=True)[:, None] + head_share * turns
        np.fill_diagonal(yaws, np.nan)
        return wrap(yaws)

    def _faced(self) -> complex:
        """Bodies face the middle of the group, or the cameras if they sit in a row before them."""
        seats = np.array([complex(*seat) for seat in self.seats.values()] or [0j])
        middle = complex(seats.mean())
        spread = np.linalg.svd([(seats - middle).real, (seats - middle).imag], compute_uv=False)
        if self.cameras and spread[-1] <= 0.25 * spread[0]:
            return complex(np.mean([complex(*camera) for camera in self.cameras.values()]))
        return middle


PRESETS = {
    # The room of AMI's IS meetings. Seats A to D are those of Closeup1 to Closeup4. The plan is
    # the paper's; the distances are estimates.
    "ami": Seating(
        seats={"A": (0.8, 0.5), "B": (-0.8, 0.5), "C": (0.8, -0.5), "D": (-0.8, -0.5)},
        cameras={"A": (0.25, -0.05), "B": (-0.2, 0.0), "C": (0.1, -0.25), "D": (-0.15, -0.1)},
        slides=(0.0, 2.6),
        whiteboard=(-1.2, 2.4),
    )
}
