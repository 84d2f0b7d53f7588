"""Things that move against the background, whatever they are."""

from collections import deque
from functools import cache

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere
from shotcaller.media.warp import shrunk, turned
from shotcaller.piloting.observe.objects import Sighting
from shotcaller.piloting.observe.ticks import Tick

TRAVELLING_DEGREES_PER_SECOND = 0.6
LEAST_CHANGE = 10
LEAST_AREA_SQUARE_DEGREES = 3.0
LARGEST_DEGREES = 110
MOST_MOVERS = 8
NEIGHBOURS = np.ones((3, 3), np.uint8)


class MoverFinder:
    def __init__(self) -> None:
        self._past: deque[tuple[Pixels, Floats]] = deque(maxlen=4)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)

    def step(self, tick: Tick) -> list[Sighting]:
        now = tick.snapshot.pyramid.levels[0]
        past = [(image, tick.rotation @ rotation) for image, rotation in self._past]
        self._past = deque([*past, (now, np.eye(3))], maxlen=self._past.maxlen)
        if not past:
            return []
        if np.linalg.norm(tick.travel) > TRAVELLING_DEGREES_PER_SECOND:
            change = _change(now, self._with_parallax(turned(*past[-1]), tick), exact=False)
            # Anything larger is scenery that swept past faster than the flow could follow.
            return [blob for blob in _blobs(change, 2.5 * LEAST_CHANGE) if blob.size.max() < 45]
        # Differing from two earlier frames leaves where a thing is, not where it was.
        recent, older = (
            _change(now, turned(image, rotation), exact=np.allclose(rotation, np.eye(3)))
            for image, rotation in (past[-1], past[0])
        )
        return _blobs(cv2.min(cv2.add(recent, recent), older), LEAST_CHANGE)

    def _with_parallax(self, before: Pixels, tick: Tick) -> Pixels:
        """The earlier frame, moved by as much of the flow as a still scene could have caused."""
        small = tick.snapshot.pyramid.levels[1]
        height, width = small.shape
        flow = self._flow.calc(small, shrunk(before, width, height), None)  # type: ignore[call-overload]
        inward = _pixel_steps(width) @ sphere.unit(tick.travel).astype(np.float32)
        inward = inward.reshape(height, width, 2)
        amount = (flow * inward).sum(axis=-1) / ((inward * inward).sum(axis=-1) + 1e-6)
        explained = cv2.resize(2 * inward * amount.clip(min=0)[..., None], before.shape[::-1])
        flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
        return cv2.remap(before, explained, None, flags, borderMode=cv2.BORDER_WRAP)


@cache
def _pixel_steps(width: int) -> Floats:
    """For each pixel, the rows that take a movement in space to one in columns and rows."""
    directions = sphere.pixel_direction(
        *np.meshgrid(np.arange(width), np.arange(width // 2)), width
    )
    views = sphere.facing(directions)
    stretch = 1 / np.hypot(directions[..., :1], directions[..., 2:])
    steps = np.stack([views[..., 0] * stretch, -views[..., 1]], axis=-2)
    return steps.reshape(-1, 3).astype(np.float32)


def _change(now: Pixels, before: Pixels, *, exact: bool) -> Pixels:
    """An aligned frame can be a pixel off, so it is met if any neighbour matches."""
    gain = (cv2.mean(now)[0] + 1) / (cv2.mean(before)[0] + 1)
    before = cv2.convertScaleAbs(before, alpha=gain)
    if exact:
        return cv2.absdiff(now, before)
    brighter = cv2.subtract(now, cv2.dilate(before, NEIGHBOURS))
    return cv2.add(brighter, cv2.subtract(cv2.erode(before, NEIGHBOURS), now))


def _blobs(change: Pixels, least: float) -> list[Sighting]:
    threshold = max(least, 5 * float(np.percentile(change[::8, ::8], 70)))
    changed = cv2.threshold(change, threshold, 255, cv2.THRESH_BINARY)[1]
    height, width = len(change) // 2, change.shape[1] // 2
    dense = cv2.threshold(
        cv2.blur(shrunk(changed, width, height), (3, 3)), 60, 1, cv2.THRESH_BINARY
    )[1]
    # Put the picture's edge where nothing moves, so that it splits nothing.
    shift = int(np.convolve(np.tile(dense.sum(axis=0), 2), np.ones(15), "same")[7:-7].argmin() + 7)
    dense = np.roll(dense, -shift, axis=1)
    count, labels = cv2.connectedComponents(cv2.dilate(dense, np.ones((7, 5), np.uint8)))
    rows, columns = np.divmod(np.flatnonzero(dense), width)
    owners = labels[rows, columns]
    areas = np.sin((rows + 0.5) / height * np.pi) * (360 / width) ** 2
    totals = np.bincount(owners, areas, minlength=count)
    found = []
    for label in np.argsort(-totals)[:MOST_MOVERS]:
        if totals[label] < LEAST_AREA_SQUARE_DEGREES:
            break
        chosen = np.flatnonzero(owners == label)
        chosen = chosen[:: len(chosen) // 400 + 1]
        directions = sphere.pixel_direction(columns[chosen] + shift, rows[chosen], width)
        view = sphere.facing(sphere.unit(areas[chosen] @ directions))
        low, high = np.percentile(sphere.offsets(view, directions), [1, 99], axis=0)
        if (high - low).max() < LARGEST_DEGREES:
            found.append(
                Sighting(sphere.offset_by(view, (low + high) / 2), high - low + 360 / width)
            )
    return found
