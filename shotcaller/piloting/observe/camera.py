"""The camera's own movement from one frame to the next, read from the background."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere

MOST_POINTS = 160
FEWEST_POINTS = 12
REFRESH_FRAMES = 6
# The sky has no corners, and what lies under the camera mostly travels with it.
PITCH_BAND = (65, -50)
STILL_PIXELS = 0.025
# Estimates smaller than this are noise, which would make a tripod shot tremble.
LEAST_TURN_RADIANS = np.radians(0.012)


@dataclass(frozen=True)
class Movement:
    turn: Floats = field(default_factory=lambda: np.zeros(3))
    """The axis about which the scene turned, in radians."""
    travel: Floats = field(default_factory=lambda: np.zeros(3))
    """Toward where the camera went; its length is the usual parallax in radians."""


class CameraTracker:
    def __init__(self) -> None:
        self._previous: Pixels | None = None
        self._points: Pixels | None = None
        self._age = 0

    def step(self, grey: Pixels) -> Movement:
        previous, self._previous = self._previous, grey
        if previous is None:
            return Movement()
        if self._points is None or self._age >= REFRESH_FRAMES:
            self._points, self._age = _corners(previous), 0
        before = self._points
        if before is None or len(before) < FEWEST_POINTS:
            self._points = None
            return Movement()
        after, found, errors = cv2.calcOpticalFlowPyrLK(
            previous, grey, before, before.copy(), winSize=(11, 11), maxLevel=3
        )
        kept = (found.ravel() == 1) & (errors.ravel() < 20)
        before, after = before[kept].reshape(-1, 2), after[kept].reshape(-1, 2)
        self._points, self._age = (after if kept.mean() > 0.8 else None), self._age + 1
        if len(after) < FEWEST_POINTS or np.median(np.hypot(*(after - before).T)) < STILL_PIXELS:
            return Movement()
        start, end = (sphere.pixel_direction(x, y, grey.shape[1]) for x, y in (before.T, after.T))
        return _fit(start, end)


def _corners(grey: Pixels) -> Pixels | None:
    top, bottom = (round((90 - pitch) / 180 * len(grey)) for pitch in PITCH_BAND)
    corners = cv2.goodFeaturesToTrack(grey[top:bottom], MOST_POINTS, 0.004, len(grey) // 20)
    return None if corners is None else corners.reshape(-1, 2) + np.array([0, top], np.float32)


def _fit(start: Floats, end: Floats) -> Movement:
    """A turn that most points agree on, then freed of the parallax that would pass for one."""
    points = sphere.unit(start + end)
    # Crossed with its own direction, a point's flow is the turn's component across that point.
    spin = np.cross(points, end - start)
    across = np.eye(3) - points[:, :, None] * points[:, None, :]
    weights: Floats = np.ones(len(points))
    for _ in range(6):
        turn = _solve(np.tensordot(weights, across, 1), weights @ spin)
        left = spin - across @ turn
        weights = _agreement(np.linalg.norm(left, axis=1))

    # Parallax runs along great circles through the heading, whatever a point's distance.
    travel = np.zeros(3)
    if np.median(np.linalg.norm(left, axis=1)) > 2 * LEAST_TURN_RADIANS:
        axes, weights = sphere.unit(left), np.ones(len(points))
        for _ in range(4):
            heading = np.linalg.eigh((axes.T * weights) @ axes)[1][:, 0]
            weights = _agreement(np.abs(axes @ heading))
        radial = sphere.unit(heading - points * (points @ heading)[:, None])
        outward = np.einsum("ij,ij->i", left, np.cross(radial, points))
        low, high = np.percentile(outward, [25, 75])
        if max(high, -low) > 2.5 * min(abs(low), abs(high)):
            travel = heading * (high if high > -low else low)
            for _ in range(3):
                errors = np.einsum("ij,ij->i", spin - turn, radial)
                weighted = radial.T * _agreement(np.abs(errors))
                turn = turn + _solve(weighted @ radial + 2 * np.eye(3), weighted @ errors)
    return Movement(turn * (np.linalg.norm(turn) > LEAST_TURN_RADIANS), travel)


def _agreement(errors: Floats) -> Floats:
    return np.asarray(1 / (1 + (errors / (np.median(errors) + 1e-6)) ** 2) ** 2)


def _solve(matrix: Floats, vector: Floats) -> Floats:
    return np.linalg.solve(matrix + 1e-6 * np.eye(3), vector)
