"""A simulated sport in which the subject differs from the other skaters only by a red shirt."""

import csv

import cv2
import numpy as np

from shotcaller.samples.skatepark import figure, park
from shotcaller.samples.sprites import paste
from tests.support.programs import write_pictures
from tests.support.spheres import RED

RATE, WIDTH, SKATERS = 10, 768, 3
OTHER_SHIRTS = [(60, 130, 90), (50, 90, 200), (235, 235, 235), (230, 200, 50), (40, 40, 45)]


def skaters(seed, seconds):
    """Frames by skaters by yaw, pitch and height. All move alike; the first is the subject."""
    random, now = np.random.default_rng(seed), np.arange(round(seconds * RATE))[:, None] / RATE

    def each(low, high):
        return random.uniform(low, high, SKATERS)

    apart = random.uniform(0, 360) + 360 / SKATERS * random.permutation(SKATERS)
    sway = each(15, 35) * np.sin(each(0.4, 0.9) * now + each(0, 7))
    heights = each(28, 42) + 4 * np.sin(each(0.3, 0.8) * now + each(0, 7))
    yaws = (apart + random.uniform(-8, 8) * now + sway + 180) % 360 - 180
    return np.stack([yaws, -0.3 * heights, heights], axis=-1)


def write_labelled_clip(folder, seed, seconds):
    """A clip in a park of its own, and its label CSV."""
    places, random = skaters(seed, seconds), np.random.default_rng([seed, 1])
    shirts = np.array([RED, *random.permutation(OTHER_SHIRTS)[: SKATERS - 1]])
    shirts = (shirts + random.integers(-20, 21, shirts.shape)).clip(0, 255).tolist()
    scenery = cv2.resize(park(2 * WIDTH, seed), (WIDTH, WIDTH // 2), interpolation=cv2.INTER_AREA)
    phases, frames = random.uniform(0, 9, SKATERS), np.array([scenery] * len(places))
    for frame, image in enumerate(frames):
        for shirt, phase, place in zip(shirts, phases, places[frame], strict=True):
            paste(image, figure(tuple(shirt), phase + frame / RATE), *place)
    folder.mkdir(parents=True, exist_ok=True)
    # The bytes decide which clips are held out, and they would vary with the number of cores.
    clip = write_pictures(folder / f"clip{seed:03}.mp4", frames, "-threads", 1, rate=RATE)
    rows = [(n, *np.round([y, p, 0.7 * h, h], 2)) for n, (y, p, h) in enumerate(places[:, 0])]
    with clip.with_suffix(".csv").open("w", newline="") as file:
        csv.writer(file).writerows([("frame", "yaw", "pitch", "width", "height"), *rows])
    return clip
