"""What the agent's networks read. Training and the engine share these, so they cannot differ."""

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.piloting.observe.objects import FLOW_BINS, Kind
from shotcaller.piloting.observe.observations import Objects

OBJECT_FEATURES = len(Kind) + FLOW_BINS + 16
MOTION_FEATURES = FLOW_BINS + 2
SELECTOR_STATE = 96
REGRESSOR_STATE = 18


def object_features(objects: Objects, age_seconds: Floats, travel: Floats) -> Floats:
    """Position, motion and kind. Yaw is left out: turning a clip must not change the choice.

    The first feature is always 1, which tells an object from an empty slot.
    """
    width, height = np.moveaxis(objects["size"].astype(np.float32), -1, 0)
    extent = np.maximum(np.maximum(width, height), 5)
    pitch = np.degrees(np.arcsin(objects["direction"][..., 1].clip(-1, 1)))
    speed = np.linalg.norm(objects["velocity"].astype(np.float32), axis=-1)
    plain = [
        np.ones_like(extent),
        age_seconds < 0.05,
        np.minimum(age_seconds, 2) / 2,
        objects["confidence"],
        np.minimum(objects["unseen"], 3) / 2,
        objects["gear"],
        np.log(np.maximum(height, 1) / 25),
        np.log(np.maximum(width, 1) / np.maximum(height, 1)),
        pitch / 45,
        (pitch - height / 2) / 45,
        _squashed(speed / extent),
        _squashed(objects["pace"] / extent),
        _squashed(3 * objects["articulation"] / extent),
        np.sqrt(objects["change"]),
        _squashed(travel / 10),
        _squashed(speed / 30),
    ]
    kinds = objects["kind"][..., None] == np.arange(len(Kind))
    flow = _squashed(objects["flow"] / extent[..., None])
    return np.concatenate([np.stack(plain, -1), kinds, flow], -1, dtype=np.float32)


def motion_features(objects: Objects) -> Floats:
    """The flow histogram and the velocity, in degrees a tick."""
    return np.concatenate([objects["flow"], objects["velocity"]], -1, dtype=np.float32) / 10


def _squashed(values: Floats) -> Floats:
    return np.log1p(6 * values) / 2
