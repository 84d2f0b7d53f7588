"""Measuring one head: by MediaPipe's face mesh, or by its body model when the face is hidden."""

import math

import numpy as np
from scipy.special import expit

from shotcaller.arrays import Floats
from shotcaller.multicam.observe.heads.crops import Canvas, Window
from shotcaller.multicam.observe.heads.head import MARGIN, Head, full_yaw_degrees
from shotcaller_inference.backend import Backend

FACE_MODEL, FACE_SIZE = "face_landmarks", 192
BODY_MODEL, BODY_SIZE = "body_landmarks", 256

# Vertices of the mesh. Left and right are the person's own.
HEAD_POINTS = [[1, 1], [263, 362], [33, 133], [454, 454], [234, 234]]
LEFT_SIDE, RIGHT_SIDE = [263, 454, 356, 323, 251], [33, 234, 127, 93, 21]
BROW, UNDER_NOSE = [10, 109, 338, 151], [2, 98, 327, 164]
LIP_SPANS = [[13, 82, 312, 0, 61], [14, 87, 317, 17, 291]]
"""Across the opening in three places, across the outer lips, and from corner to corner."""
BODY_HEAD_POINTS = [0, 2, 5, 7, 8]

FACE_HEIGHT_IN_BROWS = 1.6
_, DOWN, DEPTH = np.eye(3)


def measure_face(canvas: Canvas, window: Window, backend: Backend) -> Head | None:
    result = backend.run(FACE_MODEL, {"images": canvas.colour(window, FACE_SIZE)[None]})
    confidence = float(expit(result["logit"][0, 0]))
    if confidence < 0.5:
        return None
    mesh = window.placed(result["landmarks"][0].reshape(-1, 3) / FACE_SIZE)
    across = (mesh[LEFT_SIDE] - mesh[RIGHT_SIDE]).sum(0)
    down = (mesh[UNDER_NOSE] - mesh[BROW]).sum(0) / len(BROW)
    yaw, pitch = _angles_degrees(_cross(down, across))
    low, high = mesh[:, :2].min(0), mesh[:, :2].max(0)
    # Both axes vote on the roll, since either one shrinks to nothing as the head turns or nods.
    level = across / np.linalg.norm(across) + _cross(down, DEPTH) / np.linalg.norm(down)
    spans = np.linalg.norm(mesh[LIP_SPANS[0]] - mesh[LIP_SPANS[1]], axis=1)
    return Head(
        Window(complex(*(low + high) / 2), MARGIN * max(high - low), math.atan2(*level[1::-1])),
        mesh[HEAD_POINTS, :2].mean(1),
        confidence,
        full_yaw_degrees(yaw),
        pitch,
        spans / (FACE_HEIGHT_IN_BROWS * np.linalg.norm(down)),
    )


def measure_body(canvas: Canvas, face: Window, backend: Backend) -> Head | None:
    """The head of a person who sits where this face was last seen. It costs as much as 12 faces."""
    # The model wants the hips in the middle, even when they are below the picture or a table.
    window = Window(face.centre + 2.2j * face.side, 7.0 * face.side)
    result = backend.run(BODY_MODEL, {"images": canvas.colour(window, BODY_SIZE)[None]})
    confidence = float(result["presence"][0, 0])
    points = window.placed(result["landmarks"][0].reshape(-1, 5)[BODY_HEAD_POINTS, :3] / BODY_SIZE)
    centre = points[:, :2].mean(0)
    if confidence < 0.9 or abs(complex(*centre) - face.centre) > 0.5 * face.side:
        return None
    across = points[3] - points[4]
    yaw, _ = _angles_degrees(_cross(DOWN, across))
    return Head(Window(complex(*centre), face.side), points[:, :2], confidence, yaw, 0)


def _cross(a: Floats, b: Floats) -> Floats:
    """NumPy's own is slow over a single pair."""
    (x, y, z), (u, v, w) = a.tolist(), b.tolist()
    return np.array([y * w - z * v, z * u - x * w, x * v - y * u])


def _angles_degrees(forward: Floats) -> tuple[float, float]:
    """The yaw and pitch of a direction whose axes run right, down and away from the camera."""
    x, y, z = forward
    return math.degrees(math.atan2(x, -z)), math.degrees(math.atan2(-y, math.hypot(x, z)))
