"""Small 360° clips whose contents are known exactly."""

import cv2
import numpy as np

from shotcaller.geometry import sphere
from shotcaller.media.warp import turned
from shotcaller.samples.skatepark import figure, park
from shotcaller.samples.sprites import paste
from tests.support.programs import write_pictures

RED, GREEN = (225, 60, 40), (60, 130, 90)


def compass(width):
    """A panorama whose red, green and blue are each pixel's direction."""
    rays = sphere.pixel_direction(np.arange(width)[None], np.arange(width // 2)[:, None], width)
    return np.round(128 + 100 * rays).astype(np.uint8)


def read_compass(rgb):
    return sphere.unit(rgb - 128.0)


def scene(seconds, skater=None, *, still=(), front=(), heading=None, seed=0, width=960, rate=15):
    """`skater` gives a yaw, pitch and height at each second, and `heading` the scene's turn.

    People who are `still` stand behind the skater, and those in `front` hide it.
    """
    scenery = cv2.resize(park(2 * width, seed), (width, width // 2), interpolation=cv2.INTER_AREA)
    for place in still:
        paste(scenery, figure(GREEN), *place)
    frames = []
    for now in np.arange(round(seconds * rate)) / rate:
        image = scenery.copy()
        if skater:
            paste(image, figure(RED, now), *skater(now))
        for place in front:
            paste(image, figure(GREEN), *place)
        frames.append(turned(image, sphere.orientation(heading(now), 0)) if heading else image)
    return np.array(frames)


def film(path, *arguments, rate=15, **options):
    return write_pictures(path, scene(*arguments, rate=rate, **options), rate=rate)


def misses(path, skater, rate=15):
    """Degrees from the centre of the view to the skater, in each frame."""
    places = np.array([skater(frame / rate)[:2] for frame in range(len(path))])
    return sphere.separation(sphere.direction(*path[:, :2].T), sphere.direction(*places.T))
