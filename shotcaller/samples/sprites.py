"""Standing a flat picture on the sphere."""

import math

import cv2
import numpy as np

from shotcaller.arrays import Pixels
from shotcaller.geometry import sphere


def paste(panorama: Pixels, rgba: Pixels, yaw: float, pitch: float, height_degrees: float) -> None:
    """Draw a cut-out into a 2:1 panorama, upright and facing the camera."""
    width, half = panorama.shape[1], math.tan(math.radians(height_degrees / 2))
    per_degree = width / 360
    # Premultiplied, so that the colour of what was cut away cannot bleed in.
    sprite = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)
    if (factor := 1.5 * height_degrees * per_degree / len(rgba)) < 1:
        sprite = cv2.resize(sprite, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    radius = math.degrees(math.atan(half * math.hypot(1, rgba.shape[1] / len(rgba))))
    reach = (
        180 if abs(pitch) + radius > 85 else radius / math.cos(math.radians(abs(pitch) + radius))
    )
    left = round((yaw + 180 - min(reach, 180)) * per_degree)
    columns = np.arange(left, left + min(round(2 * reach * per_degree), width)) % width
    top = max(round((90 - pitch - radius) * per_degree), 0)
    rows = np.arange(top, min(top + round(2 * radius * per_degree) + 1, len(panorama)))
    local = sphere.pixel_direction(columns[None], rows[:, None], width) @ sphere.orientation(
        yaw, pitch
    )
    plane = local[..., :2] / np.maximum(local[..., 2:], 1e-3) * [1, -1] * len(sprite) / (2 * half)
    points = (plane + (np.array(sprite.shape[1::-1]) - 1) / 2).astype(np.float32)
    drawn = cv2.remap(sprite, points[..., 0], points[..., 1], cv2.INTER_LINEAR)
    area = np.ix_(rows, columns)
    panorama[area] = np.minimum(panorama[area] * (1 - drawn[..., 3:] / 255) + drawn[..., :3], 255)
