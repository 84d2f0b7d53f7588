"""A simulated 360° clip: a skater circles the camera, past a larger onlooker who stands still."""

import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from scipy.signal import lfilter

from shotcaller.arrays import Floats, Pixels
from shotcaller.geometry import sphere
from shotcaller.media.colour import BT601, Colour
from shotcaller.media.encode import SAMPLE_RATE, Encoding, write_video
from shotcaller.outputs import replacing
from shotcaller.progress import Progress, reported
from shotcaller.rendering.video import check_video_target
from shotcaller.samples.sprites import paste

RATE, CAMERA_METRES = 30, 1.5
SKIN, TROUSERS, DARK = (224, 172, 138, 255), (44, 56, 92, 255), (36, 30, 30, 255)


def write_skatepark(path: Path, progress: Progress, width: int = 2560, seconds: int = 10) -> None:
    check_video_target(path, [])
    scenery = park(width)
    paste(scenery, figure((60, 130, 90)), -40, -12, 44)

    def frames() -> Iterator[av.VideoFrame]:
        for frame in reported(range(seconds * RATE), seconds * RATE, "Filming a skater", progress):
            image, now = scenery.copy(), frame / RATE
            paste(image, figure((225, 60, 40), now), *skater_at(now))
            yield av.VideoFrame.from_ndarray(image, "rgb24").reformat(format="yuv420p")

    hiss = np.random.default_rng(0).normal(0, 0.004, (seconds * SAMPLE_RATE, 2))
    wheels: Floats = np.asarray(lfilter([1], [1, -0.97], hiss, axis=0))
    with replacing(path) as draft:
        write_video(
            draft,
            frames(),
            size=(width, width // 2),
            rate=Fraction(RATE),
            colour=Colour(BT601),
            encoding=Encoding("ultrafast", 20),
            sound=iter(np.array_split(wheels, seconds)),
        )


def skater_at(seconds: float) -> tuple[float, float, float]:
    """Yaw, pitch and height in degrees. The skater crosses the seam, and jumps twice."""
    distance = 4.2 + 1.2 * math.cos(0.6 * seconds)
    lift = sum(max(0.6 - 3.5 * (seconds - jump) ** 2, 0) for jump in (3, 7.5))
    foot, head = (math.degrees(math.atan2(y + lift - CAMERA_METRES, distance)) for y in (0, 1.85))
    return 70 + 21 * seconds - 14 * math.sin(0.8 * seconds), (foot + head) / 2, head - foot


def park(width: int, seed: int = 0) -> Pixels:
    """An empty panorama: paving, a lawn, a skyline and clouds."""
    random, height = np.random.default_rng(seed), width // 2
    rays = sphere.pixel_direction(np.arange(width)[None], np.arange(height)[:, None], width)
    # Ground and sky are planes, so their patterns shrink with distance and meet at the poles.
    plane = (rays[..., ::2] / (np.abs(rays[..., 1:2]) + 1e-3)).astype(np.float32)
    noise = random.random((64, 64), np.float32)

    def texture(scale: float) -> Floats:
        across, down = cv2.split((plane * scale % 64).astype(np.float32))
        values = cv2.remap(noise, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)
        return np.asarray(values[..., None])

    up, ground = rays[..., 1:2], CAMERA_METRES * plane
    clouds = (1.6 * texture(1.3) + 0.4 * texture(5) - 1.1).clip(0, 1) * (4 * up).clip(0, 1)
    sky = [190, 214, 238] - np.sqrt(np.abs(up)) * [110, 70, 10]
    joints = (np.abs(ground % 1.5 - 0.75) > 0.72).any(axis=-1, keepdims=True)
    paving = (0.86 + 0.08 * texture(2) + 0.08 * texture(40) - 0.2 * joints) * [196, 190, 180]
    paved = np.linalg.norm(ground, axis=-1, keepdims=True) < 9
    lawn = (0.8 + 0.3 * texture(0.7)) * [92, 140, 70]
    colours = np.where(up > 0, sky + (250 - sky) * clouds, np.where(paved, paving, lawn))
    image = colours.clip(0, 255).astype(np.uint8)
    step = width / 360
    for yaw in np.arange(1, 350, 11.5):
        wide, storeys = random.uniform(6, 10), int(random.integers(2, 10))
        left, right = round(yaw * step), round((yaw + wide) * step)
        wall = image[height // 2 - round((2 * storeys + 1) * step) : height // 2, left:right]
        wall[:] = random.uniform(110, 190) + random.uniform(-18, 18, 3)
        rows, columns = (np.arange(side) / step % 2 > 1 for side in wall.shape[:2])
        wall[np.ix_(rows, columns)] = (70, 86, 110)
    return image


def figure(shirt: tuple[int, int, int], seconds: float | None = None) -> Pixels:
    """A person as an RGBA cut-out: standing, or at some moment of skating."""
    image = np.zeros((370, 260, 4), np.uint8)
    swing = 0 if seconds is None else math.sin(5 * seconds)
    spread, sleeves = (0 if seconds is None else 1), (*shirt, 255)
    hip, neck = complex(130, 190 + 8 * swing), complex(130 + 12 * spread, 76 + 8 * swing)

    def limb(colour: tuple[int, ...], thickness: int, *joints: complex) -> None:
        points = np.array([(joint.real, joint.imag) for joint in joints]).round().astype(np.int32)
        cv2.polylines(image, [points], False, colour, thickness, cv2.LINE_AA)

    for side in (-1, 1):
        foot = complex(130 + side * (18 + 28 * spread), 335)
        limb(TROUSERS, 28, hip + 12 * side, (hip + foot) / 2 + 8 * side + 14 * spread, foot)
        limb(DARK, 14, foot + 6j - 6, foot + 6j + 16)
        elbow = neck + complex(side * (40 + 24 * spread), 62 - spread * (20 + 18 * side * swing))
        hand = elbow + complex(side * (4 + 36 * spread), 54 - spread * (36 + 26 * side * swing))
        limb(SKIN, 15, elbow, hand)
        limb(sleeves, 22, neck + complex(26 * side, 14), elbow)
    limb(sleeves, 60, neck + 30j, hip - 22j)
    limb(DARK, 46, neck - 42j, neck - 40j)
    limb(SKIN, 38, neck - 32j + 3, neck - 22j + 3)
    if spread:
        limb((240, 190, 40, 255), 9, 44 + 344j, 60 + 351j, 200 + 351j, 216 + 344j)
        for wheel in (80 + 362j, 180 + 362j):
            limb(DARK, 14, wheel, wheel + 1)
    return image
