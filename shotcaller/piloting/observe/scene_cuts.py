"""Finding the frames at which an edited video changes scene."""

import cv2
import numpy as np

from shotcaller.arrays import Floats, Pixels
from shotcaller.media.warp import turned

LEAST_DIFFERENCE = 6.0
MOST_LIKENESS = 0.45
SHORTEST_SCENE_SECONDS = 0.4


class CutDetector:
    """A cut replaces the picture's detail. A flash keeps it, and fast action changes it always."""

    def __init__(self, rate: float) -> None:
        self._previous: Pixels | None = None
        self._usual_difference = 0.0
        self._frames_since = 0
        self._shortest = SHORTEST_SCENE_SECONDS * rate

    def step(self, thumbnail: Pixels, rotation: Floats) -> bool:
        previous, self._previous = self._previous, thumbnail
        if previous is None:
            return True
        self._frames_since += 1
        previous = turned(previous, rotation)
        difference = cv2.mean(cv2.absdiff(previous, thumbnail))[0]
        sudden = difference > max(LEAST_DIFFERENCE, 2.5 * self._usual_difference)
        if sudden and self._frames_since > self._shortest and _unlike(previous, thumbnail):
            self._frames_since = 0
            return True
        self._usual_difference += 0.2 * (difference - self._usual_difference)
        return False


def _unlike(first: Pixels, second: Pixels) -> bool:
    details = []
    for image in (first.astype(np.float32), second.astype(np.float32)):
        detail = image - cv2.blur(image, (7, 7))
        details.append((detail - detail.mean(axis=1, keepdims=True)).ravel() + 1e-3)
    before, after = details
    return bool(before @ after < MOST_LIKENESS * np.linalg.norm(before) * np.linalg.norm(after))
