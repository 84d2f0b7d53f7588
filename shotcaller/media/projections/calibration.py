"""Finding a dual fisheye camera's lenses from its pictures alone.

The circles come from where the light ends. Then the ring that both lenses see is cut into sectors,
and each is compared at every small displacement. A wrong field of view, turn or centre displaces
the ring by a constant and one wave round it, so the best such curve through all the comparisons
says what to correct. Something near the camera fits no such curve, and is outvoted.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from shotcaller.arrays import Floats, Ints, Pixels
from shotcaller.media.projections.fisheye import DualFisheye
from shotcaller.timeline.lenses import Circle, Lenses

STEP = 0.25
"""Degrees to a pixel of the unrolled ring. The four sizes below are in those pixels."""
SECTOR, HALF_BAND, REACH_ACROSS, REACH_ALONG = 30, 8, 22, 16
RING = round(360 / STEP)
SECTORS = RING // SECTOR
STARTING_FOVS = (182, 189, 196, 203, 210, 217)
GOOD_MATCH, LEAST_DETAIL = 0.7, 1.0
LEAST_AGREEMENT, FEWEST_SECTORS, LEAST_SPREAD = 0.4, 9, 0.03
RIM_AGREEMENT = 0.8

_ANGLES = (np.arange(SECTORS) + 0.5) / SECTORS * math.tau
_WAVES = np.stack([np.ones(SECTORS), np.cos(_ANGLES), np.sin(_ANGLES)], -1)
_REACH = np.array([REACH_ACROSS, REACH_ALONG])


@dataclass(frozen=True)
class Calibration:
    lenses: Lenses
    agreement: float
    """The share of the seam's sectors with detail in which the two lenses show the same."""
    is_sound: bool


def find_circles(images: Sequence[Floats], aspect: float) -> tuple[Circle, Circle] | None:
    """The front and back circles, if these grey pictures are dark outside two."""
    if not 1.3 < aspect < 2.6:
        return None
    height = len(images[0])
    brightest = cv2.resize(np.max(images, axis=0), (round(height * aspect), height))
    lit = np.sqrt(cv2.GaussianBlur(brightest, (0, 0), height / 600))
    back, front = (_circle(lit, half) for half in (0, 1))
    if not (front and back) or abs(front.radius / back.radius - 1) > 0.05:
        return None
    # The lenses are a pair, and one's rim is as good a guess at the other's as its own.
    radius = round((front.radius + back.radius) / 2, 5)
    return front.model_copy(update={"radius": radius}), back.model_copy(update={"radius": radius})


def _circle(lit: Floats, half: int) -> Circle | None:
    height, width = lit.shape
    nominal = width / 4
    centre = np.array([(2 * half + 1) * nominal, min(nominal, height / 2)])
    angles, radii = np.linspace(0, math.tau, 180, False), np.arange(0.8 * nominal, 1.2 * nominal)
    outward = np.stack([np.cos(angles), np.sin(angles)], -1)
    points = centre + outward[:, None] * radii[:, None]
    maps = (points - 0.5).astype(np.float32)
    rays = cv2.remap(lit, maps, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    inside = (np.abs(points - [centre[0], height / 2]) < [nominal, height / 2]).all(-1)
    if np.median(rays[inside[:, -1], -1]) > math.sqrt(48):
        return None
    gap = max(round(nominal / 100), 1)
    falls = (rays[:, : -2 * gap] - rays[:, 2 * gap :]) * inside[:, 2 * gap :]
    # A fall counts if nothing bright lies beyond it.
    beyond = np.maximum.accumulate((rays * inside)[:, ::-1], axis=1)[:, ::-1][:, 2 * gap :]
    falls *= beyond < rays[:, : -2 * gap]
    edge = points[np.arange(len(angles)), falls.argmax(1) + gap][falls.max(1) > 0.4]
    if len(edge) < 40:
        return None
    terms, squares = np.c_[2 * edge, np.ones(len(edge))], (edge**2).sum(1)
    picks = np.random.default_rng(0).integers(len(edge), size=(400, 3))
    fits = (np.linalg.pinv(terms[picks]) @ squares[picks][..., None])[..., 0]
    near = np.abs(fits @ terms.T - squares) / (2 * nominal) < 0.012 * nominal
    kept = near[near.sum(1).argmax()]
    x, y, rest = np.linalg.lstsq(terms[kept], squares[kept])[0]
    radius = math.sqrt(max(rest + x * x + y * y, 0))
    misplaced = np.abs([x - centre[0], y - centre[1], radius - nominal]).max() > 0.16 * nominal
    if kept.sum() < 36 or misplaced:
        return None
    return Circle(x=round(x / width, 5), y=round(y / height, 5), radius=radius / height)


def calibrate(images: Sequence[Floats], aspect: float) -> Calibration:
    """From grey pictures. With no dark corners, each circle is taken to fill its half."""
    radius = min(max(aspect / 4, 0.1), 1)
    circles = find_circles(images, aspect)
    front, back = circles or (Circle(x=x, y=0.5, radius=radius) for x in (0.75, 0.25))
    details: list[Pixels] = [cv2.GaussianBlur(image, (0, 0), len(image) / 1000) for image in images]

    def fitted(lenses: Lenses) -> tuple[float, Lenses]:
        layout = DualFisheye(lenses, len(images[0]), aspect)
        score, curve = _best_curve(_likeness(layout, details, circles))
        return score, _corrected(layout, curve)

    tries = [fitted(Lenses(front=front, back=back, fov=fov)) for fov in STARTING_FOVS]
    lenses = fitted(fitted(max(tries, key=lambda tried: tried[0])[1])[1])[1]
    likeness = _likeness(DualFisheye(lenses, len(images[0]), aspect), details, circles)
    close = likeness[:, REACH_ACROSS - 3 : REACH_ACROSS + 4, REACH_ALONG - 2 : REACH_ALONG + 3]
    best, anywhere = close.max(axis=(1, 2)), likeness.max(axis=(1, 2))
    agreeing = (best > GOOD_MATCH) & (best > anywhere - 0.1)
    agreement = float(agreeing.sum() / max(likeness.any(axis=(1, 2)).sum(), 1))
    # Matches on one side alone leave the other side of the ring a guess.
    spread = np.linalg.eigvalsh(_WAVES[agreeing].T @ _WAVES[agreeing])[0] / max(agreeing.sum(), 1)
    enough = agreeing.sum() >= FEWEST_SECTORS and spread >= LEAST_SPREAD
    # Circles that barely overlap can be compared only along their rims, where chance does better.
    needed = RIM_AGREEMENT if circles and lenses.fov < 184 else LEAST_AGREEMENT
    is_sound = enough and agreement >= needed and lenses.fov > 179
    return Calibration(lenses, agreement, bool(is_sound))


def _on_ring(across: Floats, along: Floats) -> Floats:
    """Directions, from pixels of the ring: toward the front lens, and round the seam."""
    rise, angle = np.broadcast_arrays(np.radians(across * STEP), np.radians(along * STEP))
    level = np.cos(rise)
    return np.stack([level * np.cos(angle), level * np.sin(angle), np.sin(rise)]).reshape(3, -1)


def _seen(layout: DualFisheye, directions: Floats, shape: tuple[int, int]) -> Floats:
    """The places of some directions in the front lens and in the back one."""
    nearer, rise = layout.places(directions, shape, 0)
    further, _ = layout.places(directions, shape, 0, further=True)
    return np.where(rise >= 0, [nearer, further], [further, nearer])


def _likeness(
    layout: DualFisheye, images: Sequence[Floats], rims: Sequence[Circle] | None
) -> Floats:
    """For each sector of the front lens, its correlation with the back at each displacement."""
    half = HALF_BAND + REACH_ACROSS
    across, along = np.arange(-half, half) + 0.5, np.arange(-REACH_ALONG, RING + REACH_ALONG) + 0.5
    maps = _seen(layout, _on_ring(across[:, None], along), images[0].shape)
    if rims:
        maps = np.array(
            [
                _inside(*pair, images[0].shape, layout.aspect)
                for pair in zip(maps, rims, strict=True)
            ]
        )
    total, counts = np.zeros((SECTORS, *(2 * _REACH + 1)), np.float32), np.zeros(SECTORS)
    for image in images:
        front, back = (_detail(image, *lens.reshape(2, 2 * half, -1)) for lens in maps)
        for sector in range(SECTORS):
            start = sector * SECTOR
            patch = front[REACH_ACROSS:-REACH_ACROSS, start + REACH_ALONG :][:, :SECTOR]
            if patch.std() > LEAST_DETAIL:
                around = back[:, start : start + SECTOR + 2 * REACH_ALONG]
                total[sector] += cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED)
                counts[sector] += 1
    return np.asarray(total / np.maximum(counts, 1)[:, None, None])


def _inside(places: Floats, rim: Circle, shape: tuple[int, int], aspect: float) -> Floats:
    """Places beyond a rim are drawn back within it, since two rims match whatever they enclose."""
    size = np.array(shape[::-1])[:, None]
    centre = np.array([[rim.x], [rim.y]]) * size - 0.5
    reach = np.hypot(*((places - centre) / size * [[aspect], [1]]))
    limit = 0.99 * rim.radius - 2 / shape[0]
    return np.asarray(centre + (places - centre) * np.minimum(limit / reach, 1), np.float32)


def _detail(image: Floats, columns: Floats, rows: Floats) -> Floats:
    """The fall-off of light runs along the ring in both lenses, and would match itself."""
    ring = cv2.remap(image, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(ring - cv2.blur(ring, (SECTOR + 1, 1)))


def _best_curve(likeness: Floats) -> tuple[float, Floats]:
    """The displacement of each sector, across and along, that the most of them vote for."""
    votes, random = np.maximum(likeness, 0) ** 4, np.random.default_rng(0)
    flat = votes.reshape(SECTORS, -1)
    peaks = np.stack(np.unravel_index(flat.argmax(1), votes.shape[1:]), -1) - _REACH
    chances = flat.max(1).astype(float) + 1e-6
    picks = random.choice(SECTORS, (1500, 3), p=chances / chances.sum())
    terms = np.linalg.solve(_WAVES[picks] + 1e-6 * np.eye(3), peaks[picks].astype(float))
    curves = np.concatenate([np.zeros((1, SECTORS, 2)), _WAVES @ terms])
    for spread in (1.0, 1.0, 0.5, 0.5, 0.25, 0.25, 0.1, 0.1):
        best = curves[_support(votes, curves).argmax()]
        curves = best + _WAVES @ np.r_[np.zeros((1, 3, 2)), random.normal(0, spread, (200, 3, 2))]
    support = _support(votes, curves)
    return float(support.max()), curves[support.argmax()]


def _support(votes: Floats, curves: Floats) -> Floats:
    """Less a little for a lopsided curve, so that what the picture leaves open stays as it was."""
    places = (curves + _REACH).clip(0, 2 * _REACH - 1e-3)
    whole: Ints = places.astype(int)
    (row, column), (down, right) = np.moveaxis(whole, -1, 0), np.moveaxis(places - whole, -1, 0)
    upper, lower = (
        votes[np.arange(SECTORS), at, column] * (1 - right)
        + votes[np.arange(SECTORS), at, column + 1] * right
        for at in (row, row + 1)
    )
    within = (np.abs(curves) < _REACH).all(-1)
    return np.asarray(
        ((upper + down * (lower - upper)) * within).sum(1) - 0.002 * curves.var(axis=1).sum(-1)
    )


def _corrected(layout: DualFisheye, curve: Floats) -> Lenses:
    """The lenses with which the ends of each displacement are one direction: a Newton step."""
    shape, along = (1000, round(1000 * layout.aspect)), np.degrees(_ANGLES) / STEP

    def moved(change: Floats) -> Lenses:
        lenses, (fov, yaw, pitch, roll, x, y) = layout.lenses, change.tolist()
        centre = {"x": round(lenses.back.x + x / 400, 5), "y": round(lenses.back.y + y / 200, 5)}
        back = lenses.back.model_copy(update=centre)
        turn = np.clip(np.add([lenses.yaw, lenses.pitch, lenses.roll], [yaw, pitch, roll]), -20, 20)
        angles = dict(zip(("yaw", "pitch", "roll"), turn.round(3).tolist(), strict=True))
        wide = round(min(max(lenses.fov + fov, 175), 235), 3)
        return lenses.model_copy(update={"fov": wide, "back": back, **angles})

    def places(change: Floats, offsets: Floats) -> Floats:
        trial = DualFisheye(moved(change), layout.height, layout.aspect)
        return _seen(trial, _on_ring(offsets[:, 0], along + offsets[:, 1]), shape)

    # A wider field of view moves both rings inward, so each takes half of the mean displacement.
    still, share = np.zeros(6), np.array([[curve[:, 0].mean() / 2, 0]])
    wanted = np.stack([places(still, 0 * curve - share)[0], places(still, curve - share)[1]])
    now = places(still, 0 * curve)
    slopes = np.stack([(places(step, 0 * curve) - now).ravel() for step in np.eye(6)], -1)
    return moved(np.linalg.lstsq(slopes, (wanted - now).ravel())[0])
