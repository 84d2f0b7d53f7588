"""Drawing the simulated meeting: people behind a table, seen whole or close."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import av
import cv2
import numpy as np

from shotcaller.arrays import Floats

SIZE = (640, 360)
SEAT_SPACING, CLOSE_UP_ZOOM = 180, 3.0
WALL, TABLE, DARK, WHITE = (206, 212, 218), (128, 92, 62), (52, 30, 30), (250, 250, 250)
Rgb = tuple[int, int, int]


@dataclass(frozen=True)
class Guest:
    name: str
    skin: Rgb
    hair: Rgb
    shirt: Rgb


class _View:
    """Draws in the wide shot's pixels, counted from its centre, through any camera."""

    def __init__(self, centre: complex, zoom: float) -> None:
        self._centre, self._zoom = centre, zoom
        self.image = np.empty((SIZE[1], SIZE[0], 3), np.uint8)
        cv2.rectangle(self.image, (0, 0), SIZE, WALL, -1)

    def _at(self, place: complex) -> tuple[int, int]:
        """In sixteenths of a pixel, so that slow movement is smooth."""
        point = 16 * ((place - self._centre) * self._zoom + complex(*SIZE) / 2)
        return round(point.real), round(point.imag)

    def oval(self, centre: complex, width: float, height: float, colour: Rgb) -> None:
        axes = round(16 * width * self._zoom), round(16 * height * self._zoom)
        cv2.ellipse(self.image, self._at(centre), axes, 0, 0, 360, colour, -1, cv2.LINE_AA, 4)

    def box(self, corner: complex, opposite: complex, colour: Rgb) -> None:
        cv2.rectangle(self.image, self._at(corner), self._at(opposite), colour, -1, shift=4)


def draw_room(
    guests: Sequence[Guest], mouths: Floats, seconds: float, close_on: int | None
) -> av.VideoFrame:
    """`mouths` run from 0, shut, to 1."""
    seats = [SEAT_SPACING * (index - (len(guests) - 1) / 2) for index in range(len(guests))]
    view = _View(0, 1) if close_on is None else _View(seats[close_on] - 12j, CLOSE_UP_ZOOM)
    view.box(-130 - 150j, -50 - 50j, (170, 204, 228))
    view.box(60 - 140j, 130 - 55j, (232, 226, 204))
    for index, (guest, seat, mouth) in enumerate(zip(guests, seats, mouths, strict=True)):
        if close_on in (None, index):
            sway = 1.5 * math.sin(0.9 * seconds + 2 * index)
            _draw_guest(view, guest, seat, sway, float(mouth))
    view.box(-320 + 85j, 320 + 180j, TABLE)
    planes = cv2.cvtColor(view.image, cv2.COLOR_RGB2YUV_I420)
    return av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p")


def _draw_guest(view: _View, guest: Guest, seat: float, sway: float, mouth: float) -> None:
    head = seat + sway - 22j
    shade = (int(0.82 * guest.skin[0]), int(0.78 * guest.skin[1]), int(0.76 * guest.skin[2]))
    view.oval(seat + 85j, 58, 68, guest.shirt)
    view.oval(seat + 12j, 11, 16, shade)
    view.oval(head - 7j, 28, 32, guest.hair)
    view.oval(head + 2j, 24, 30, guest.skin)
    view.oval(head - 25j, 21, 9, guest.hair)
    for side in (-10, 10):
        view.oval(head + side - 10j, 6, 1.2, guest.hair)
        view.oval(head + side - 4j, 5, 2.8, WHITE)
        view.oval(head + side - 4j, 2.3, 2.6, DARK)
    view.oval(head + 7j, 4, 3, shade)
    view.oval(head + 18j, 9 - 2 * mouth, 2.4 + 5 * mouth, (176, 92, 88))
    view.oval(head + 18j, 7 - 2 * mouth, 0.4 + 5 * mouth, DARK)
