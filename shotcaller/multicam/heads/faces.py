"""Searching a part of the picture for faces, with MediaPipe's full-range detector."""

import cmath
import math

import numpy as np

from shotcaller.multicam.heads.crops import Canvas, Window
from shotcaller_inference.backend import Backend

MODEL = "face_detector"
SIZE, CELLS = 192, 48
LEAST_LOGIT = 0.0
MARGIN = 1.5
"""The side of the window that the landmark model wants, in faces."""


def search_windows(aspect: float, share: float) -> list[Window]:
    """Overlapping squares that cover the picture, each this share of its longer side."""
    side = share * max(aspect, 1)

    def centres(length: float) -> list[float]:
        count = math.ceil((length - side) / (0.85 * side) - 0.1) + 1
        if count <= 1:
            return [length / 2]
        return [side / 2 + (length - side) * index / (count - 1) for index in range(count)]

    return [Window(complex(x, y), side) for y in centres(1) for x in centres(aspect)]


def find_faces(canvas: Canvas, window: Window, backend: Backend) -> list[Window]:
    """A window round each face, levelled by its eyes; the surest first."""
    result = backend.run(MODEL, {"images": canvas.colour(window, SIZE)[None]})
    logits, offsets = result["logits"][0], result["offsets"][0] / SIZE
    cells = np.flatnonzero(logits > LEAST_LOGIT)
    faces: list[Window] = []
    for cell in cells[np.argsort(-logits[cells])]:
        anchor = complex(cell % CELLS + 0.5, cell // CELLS + 0.5) / CELLS - (0.5 + 0.5j)
        centre, extent, right_eye, left_eye, _, mouth = (
            complex(*pair) for pair in offsets[cell, :12].reshape(-1, 2)
        )
        # In profile the eyes nearly coincide, so the line down to the mouth is asked too.
        across = left_eye - right_eye - 1j * (mouth - (left_eye + right_eye) / 2)
        face = Window(
            window.centre + window.side * (anchor + centre),
            MARGIN * window.side * max(extent.real, extent.imag),
            cmath.phase(across),
        )
        if not any(same_face(face, other) for other in faces):
            faces.append(face)
    return faces


def same_face(one: Window, other: Window) -> bool:
    return abs(one.centre - other.centre) < 0.35 * max(one.side, other.side)
