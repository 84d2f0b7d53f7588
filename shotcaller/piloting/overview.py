"""`overview.png`: a few moments as filmed and as framed, over the camera's path and its shots."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from shotcaller.arrays import Floats, Ints
from shotcaller.geometry import lens, sphere
from shotcaller.media.warp import look, turned
from shotcaller.piloting.observe.observations import STILLS, Observations
from shotcaller.rendering.sheet import (
    BACKGROUND,
    FAINT,
    HEADING,
    LANE,
    MARGIN,
    PALETTE,
    RIGHT,
    Rgb,
    Sheet,
    clock,
)
from shotcaller.timeline.keyframes import recording_path
from shotcaller.timeline.plan import Plan

LEFT, GAP = 120, 8
CELL_WIDTH = (RIGHT - LEFT + GAP) // STILLS - GAP
FRAMED_HEIGHT, SHOT_HEIGHT = 200, 34
VIEW, DOUBT, OBJECT = PALETTE[0], PALETTE[1], (128, 134, 146)
LANES = {"Yaw": (0, 180, -180, 240), "Pitch": (1, 90, -90, 120), "Zoom": (3, 140, 20, 70)}
"""A column of the path, the values at the lane's top and bottom, and its height."""
Levelling = Callable[[Ints], Floats]


def draw_overview(plan: Plan, observations: Observations, levelling: Levelling) -> Image.Image:
    """Observations are of the level sphere, and are shown in the plan's own directions."""
    path = recording_path(plan, len(observations.turns))
    lanes = sum(lane[3] + GAP for lane in LANES.values())
    height = 2 * (MARGIN + HEADING) + CELL_WIDTH // 2 + FRAMED_HEIGHT + lanes + SHOT_HEIGHT + 44
    sheet = Sheet(height, LEFT, float(len(path) / plan.rate))
    sheet.heading("Moments", "above: the panorama, with the view's outline; below: the result")
    _moments(sheet, plan, observations, path, levelling)
    count = f"{len(plan.shots)} shot{'s' * (len(plan.shots) != 1)}"
    length = clock(float(plan.frame_count / plan.rate))
    sheet.heading("Path", f"{count} in {length}; grey: tracked objects; amber: a doubtful shot")
    for name in LANES:
        _lane(sheet, name, observations, path, levelling)
    for shot in plan.shots:
        left, right = (LEFT + (RIGHT - LEFT) * at / len(path) for at in (shot.start, shot.end))
        box = left, sheet.top, max(right - 2, left), sheet.top + SHOT_HEIGHT
        sheet.draw.rectangle(box, VIEW if shot.confidence >= 0.5 else DOUBT)
        if right - left > 90:
            text = f"{shot.confidence:.0%} {shot.reason}"
            sheet.label(text, left + 8, sheet.top + 23, right - 8, BACKGROUND)
    sheet.label("Shots", MARGIN, sheet.top + 23, LEFT)
    sheet.top += SHOT_HEIGHT + 4
    sheet.time_axis()
    return sheet.image


def _moments(
    sheet: Sheet, plan: Plan, observations: Observations, path: Floats, levelling: Levelling
) -> None:
    aspect, below = plan.size[0] / plan.size[1], sheet.top + CELL_WIDTH // 2 + GAP
    width = min(CELL_WIDTH, round(FRAMED_HEIGHT * aspect))
    size = max(width, 2), max(round(width / aspect), 2)
    for column, frame in enumerate(observations.still_frames):
        left, view = LEFT + column * (CELL_WIDTH + GAP), path[frame]
        level = np.asarray(Image.open(io.BytesIO(observations.stills[column])))
        still = Image.fromarray(turned(level, levelling(frame).T))
        if not np.isnan(view[0]):
            framed = Image.fromarray(look(np.asarray(still), view, size))
            sheet.image.paste(framed, (left + (CELL_WIDTH - size[0]) // 2, below))
            edge = lens.outline(sphere.orientation(*view[:3]), view[3], aspect, 200)
            _dots(still, *_shares(*sphere.angles(edge)), VIEW, radius=4)
        sheet.image.paste(still.resize((CELL_WIDTH, CELL_WIDTH // 2)), (left, sheet.top))
        text, place = clock(float(frame / plan.rate)), (left + 6, sheet.top + 4)
        sheet.draw.text(place, text, "white", sheet.small, stroke_width=2, stroke_fill="black")
    sheet.top = below + FRAMED_HEIGHT


def _lane(
    sheet: Sheet, name: str, observations: Observations, path: Floats, levelling: Levelling
) -> None:
    column, high, low, height = LANES[name]
    pixels = np.full((height, RIGHT - LEFT, 3), LANE, np.uint8)
    if column < 2:
        objects = observations.objects[observations.objects["attended"]]
        seen = observations.tick_frames[objects["tick"]]
        angles = sphere.angles(sphere.turned_back(levelling(seen), objects["direction"]))[column]
        across = seen * pixels.shape[1] // len(path)
        pixels[((high - angles) / (high - low) * (height - 1)).astype(int), across] = OBJECT
    lane, frames = Image.fromarray(pixels), np.linspace(0, len(path) - 1, 3 * (RIGHT - LEFT))
    values = path[frames.round().astype(int), column]
    kept = ~np.isnan(values)
    _dots(lane, frames[kept] / len(path), (high - values[kept]) / (high - low), VIEW, radius=1)
    sheet.image.paste(lane, (LEFT, sheet.top))
    sheet.label(name, MARGIN, sheet.top + height // 2 + 6, LEFT)
    sheet.draw.text((LEFT - 6, sheet.top), f"{high}°", FAINT, sheet.small, "rt")
    sheet.draw.text((LEFT - 6, sheet.top + height), f"{low}°", FAINT, sheet.small, "rb")
    sheet.top += height + GAP


def _shares(yaw: Floats, pitch: Floats) -> tuple[Floats, Floats]:
    return yaw / 360 + 0.5, 0.5 - pitch / 180


def _dots(image: Image.Image, across: Floats, down: Floats, colour: Rgb, radius: int) -> None:
    """Dots rather than a line, which would have to be broken at the seam and at each cut."""
    draw = ImageDraw.Draw(image)
    for place in zip((across * image.width).tolist(), (down * image.height).tolist(), strict=True):
        draw.circle(place, radius, colour)
