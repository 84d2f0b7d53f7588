"""Inferring the seating: each person's usual head pose, and where they turn for each target."""

from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry.sphere import wrap
from shotcaller.timeline.cast import SCREENS

GAZE_LAG_MOMENTS = 2
"""Gaze follows speech by about 0.4 s."""
PRIOR_MOMENTS = 25.0
"""How much evidence outweighs the assumption that a head is usual."""
USUAL_SPREAD_DEGREES = np.array([25.0, 10.0], np.float32)


@dataclass(frozen=True)
class Habits:
    """The first axis is the moments if each knows only its past, and otherwise has length 1."""

    rest_degrees: Floats
    """By people by 2: the mean yaw and pitch."""
    spread_degrees: Floats
    """Their standard deviations."""
    turn_degrees: Floats
    """By people by targets: the yaw, less that at rest, with which a head sees a target."""
    certainty: Floats
    """From 0 to 1, for each turn."""


def infer_habits(speech: Floats, heads: Floats, *, online: bool) -> Habits:
    """A listener whose head is up mostly faces the speaker. When all heads are higher than usual,
    they mostly face the slides or the board, which this cannot tell apart."""

    def total(values: Floats) -> Floats:
        return np.cumsum(values, axis=0) if online else values.sum(0, keepdims=True)

    seen = np.asarray(~np.isnan(heads).any(-1, keepdims=True), np.float32)
    count = total(seen)
    angles = np.radians(np.nan_to_num(heads))
    rest = np.degrees(np.arctan2(total(seen * np.sin(angles)), total(seen * np.cos(angles))))
    offsets = seen * np.nan_to_num(wrap(heads - rest))
    variance = total(offsets**2) + PRIOR_MOMENTS * USUAL_SPREAD_DEGREES**2
    spread = np.sqrt(variance / (count + PRIOR_MOMENTS))

    raised = seen * (1 + np.tanh(offsets[..., 1:] / spread[..., 1:])) / 2
    others_seen = np.maximum(seen.sum(1, keepdims=True) - seen, 1)
    others_raised = (raised.sum(1, keepdims=True) - raised) / others_seen
    alone = speech * (speech.sum(1, keepdims=True) - speech < 0.5)
    followed = np.pad(alone, ((GAZE_LAG_MOMENTS, 0), (0, 0)))[: len(alone), None, :]
    toward_screens = np.repeat((raised * others_raised) ** 3, len(SCREENS), axis=-1)
    weights = np.concatenate([raised * followed, toward_screens], axis=-1)
    evidence = total(weights)
    # Listeners look elsewhere much of the time, so the mean turn is about half the real one.
    turn = 2 * total(weights * offsets[..., :1]) / (evidence + PRIOR_MOMENTS)
    return Habits(rest, spread, turn, evidence / (evidence + 4 * PRIOR_MOMENTS))
