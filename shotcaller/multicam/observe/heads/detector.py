"""Searching a part of the picture for faces, with MediaPipe's full-range detector."""

import cmath
import math

import numpy as np
from scipy.special import expit

from shotcaller.multicam.observe.heads.crops import Canvas, Window
from shotcaller.multicam.observe.heads.head import MARGIN, Head, full_yaw_degrees, same_face
from shotcaller_inference.backend import Backend

MODEL = "face_detector"
SIZE, CELLS = 192, 48
LEAST_LOGIT = 0.0
LEVEL_NOSE_DEGREES = 13.0
"""How far below the ears a level head's nose points, going by the mesh."""


def search_windows(aspect: float, share: float) -> list[Window]:
    """Overlapping squares that cover the picture, each this share of its longer side."""
    side = share * max(aspect, 1)

    def centres(length: float) -> list[float]:
        count = math.ceil((length - side) / (0.85 * side) - 0.1) + 1
        if count <= 1:
            return [length / 2]
        return [side / 2 + (length - side) * index / (count - 1) for index in range(count)]

    return [Window(complex(x, y), side) for y in centres(1) for x in centres(aspect)]


def find_faces(canvas: Canvas, window: Window, backend: Backend) -> list[Head]:
    """Roughly measured, the surest first. Unlike the mesh, the detector copes with a profile."""
    result = backend.run(MODEL, {"images": canvas.colour(window, SIZE)[None]})
    logits, offsets = result["logits"][0], result["offsets"][0] / SIZE
    cells = np.flatnonzero(logits > LEAST_LOGIT)
    faces: list[Head] = []
    for cell in cells[np.argsort(-logits[cells])]:
        anchor = complex(cell % CELLS + 0.5, cell // CELLS + 0.5) / CELLS - (0.5 + 0.5j)
        pairs = (window.side * offsets[cell].astype(float)).view(complex).tolist()
        face = _head(window.centre + window.side * anchor, pairs, float(expit(logits[cell])))
        if not any(same_face(face.window, other.window) for other in faces):
            faces.append(face)
    return faces


def _head(anchor: complex, offsets: list[complex], confidence: float) -> Head:
    centre, extent, right_eye, left_eye, nose, mouth, right_ear, left_ear = offsets
    side = max(extent.real, extent.imag)
    # In profile the eyes nearly coincide, so the line down to the mouth is asked too.
    roll = cmath.phase(left_eye - right_eye - 1j * (mouth - (left_eye + right_eye) / 2))
    level = cmath.rect(1 / side, -roll)
    forward, across = (nose - (left_ear + right_ear) / 2) * level, (left_ear - right_ear) * level
    points = anchor + np.array([nose, left_eye, right_eye, left_ear, right_ear])
    return Head(
        Window(anchor + centre, MARGIN * side, roll),
        np.stack([points.real, points.imag], axis=1),
        confidence,
        full_yaw_degrees(math.degrees(math.atan2(forward.real, across.real))),
        LEVEL_NOSE_DEGREES - math.degrees(forward.imag),
    )
