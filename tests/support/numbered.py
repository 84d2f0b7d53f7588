"""Footage in which each frame shows its own number, in bars that survive scaling and encoding."""

import numpy as np

from tests.support.programs import pictures, write_pictures

BITS, WIDTH, HEIGHT = 12, 96, 54


def numbered_frames(numbers):
    bits = (np.asarray(numbers)[:, None] >> np.arange(BITS)) & 1
    return np.repeat(np.repeat(40 + 170 * bits, WIDTH // BITS, 1)[:, None], HEIGHT, 1)


def write_numbered(path, numbers, *arguments, rate=30):
    return write_pictures(path, numbered_frames(numbers), *arguments, rate=rate)


def numbers_of(frames):
    frames = np.asarray(frames)
    centres = ((np.arange(BITS) + 0.5) * frames.shape[2] / BITS).astype(int)
    return ((frames[:, frames.shape[1] // 2, centres] > 125) @ (1 << np.arange(BITS))).tolist()


def numbers_in(path):
    return numbers_of(pictures(path))
