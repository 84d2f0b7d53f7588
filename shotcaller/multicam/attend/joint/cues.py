"""What the attention network is given. Training and editing both make it here."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from shotcaller.arrays import Floats
from shotcaller.geometry.sphere import wrap
from shotcaller.multicam.attend.joint.habits import infer_habits
from shotcaller.timeline.cast import SCREENS

YAW_UNIT_DEGREES, PITCH_UNIT_DEGREES = 30.0, 12.0
UNITS_DEGREES = np.array([YAW_UNIT_DEGREES, PITCH_UNIT_DEGREES], np.float32)
PERSON_CUES, PAIR_CUES = 14, 5
MOMENTS_PER_STEP = 2
"""The network reads and scores two moments at a time, which halves its cost."""
PAIR_UNITS, TARGET_UNITS, TARGET_LAYERS = 64, 100, 3
LATELY_MOMENTS = 75
"""The time constant of the slow cues, which tell a presentation from a discussion."""


@dataclass(frozen=True)
class Cues:
    people: Floats
    """Moments by people by `PERSON_CUES`: speech, whether the head is seen, its yaw and pitch from
    rest, the same in its own spreads, its pitch and (with a seating) yaw at rest, its swing since
    the moment before, the speech, yaw and pitch of late, and the yaw that faces the group."""
    pairs: Floats
    """Moments by people by targets by `PAIR_CUES`: the turn from rest that the seating gives and
    whether it gives one, the turn that was inferred and its certainty, and the seating's yaw."""
    exists: Floats
    """For each target, 1 if the room has it."""

    def inputs(self, start: int, end: int) -> dict[str, Floats]:
        """These moments as the network takes them, lengthened to a whole number of steps."""
        moments = np.arange(start, end + (start - end) % MOMENTS_PER_STEP)
        moments = moments.clip(0, len(self.people) - 1)
        return {"people": self.people[moments], "pairs": self.pairs[moments], "exists": self.exists}


def make_cues(
    speech: Floats,
    heads: Floats | None,
    seated_yaws_degrees: Floats | None,
    screens: Collection[str],
    *,
    online: bool,
) -> Cues:
    """`seated_yaws_degrees` is from `Seating.head_yaws_degrees`; see `attention_scores`."""
    speech = np.nan_to_num(np.asarray(speech, np.float32)).clip(0, 1)
    moments, count = speech.shape
    shape = moments, count, count + len(SCREENS), PAIR_CUES
    heads = np.full((moments, count, 2), np.nan) if heads is None else heads
    heads = np.asarray(heads, np.float32)
    seated = np.full(shape[1:3], np.nan) if seated_yaws_degrees is None else seated_yaws_degrees
    habits = infer_habits(speech, heads, online=online)

    seen, placed = ~np.isnan(heads).any(-1, keepdims=True), ~np.isnan(seated)
    offsets = seen * np.nan_to_num(wrap(heads - habits.rest_degrees))
    rest_yaw, rest_pitch = np.split(habits.rest_degrees, 2, axis=-1)
    swings = np.nan_to_num(wrap(np.diff(heads, axis=0, prepend=heads[:1])))
    seated_or_0 = np.nan_to_num(seated)
    ahead = seated_or_0.sum(-1, keepdims=True) / placed.sum(-1, keepdims=True).clip(1)
    people = [
        speech[..., None],
        seen,
        offsets / UNITS_DEGREES,
        offsets / habits.spread_degrees,
        seen * rest_pitch / PITCH_UNIT_DEGREES,
        seen * placed.any(-1, keepdims=True) * rest_yaw.clip(-60, 60) / YAW_UNIT_DEGREES,
        2 * np.tanh(1.5 * swings / UNITS_DEGREES),
        2 * _lately(np.concatenate([speech[..., None], offsets / UNITS_DEGREES], -1), online),
        2 * seen * ahead.clip(-60, 60) / YAW_UNIT_DEGREES,
    ]
    pairs = np.empty((len(rest_yaw), *shape[1:]), np.float32)
    pairs[..., 0] = np.nan_to_num(wrap(seated - rest_yaw)) / YAW_UNIT_DEGREES
    pairs[..., 1] = placed
    pairs[..., 2] = habits.turn_degrees / YAW_UNIT_DEGREES
    pairs[..., 3] = habits.certainty
    pairs[..., 4] = seated_or_0 / YAW_UNIT_DEGREES
    exists = np.array([True] * count + [name in screens for name in SCREENS], np.float32)
    return Cues(np.concatenate(people, -1, dtype=np.float32), np.broadcast_to(pairs, shape), exists)


def _lately(values: Floats, online: bool) -> Floats:
    """An exponential mean over the past and, unless `online`, the future."""
    if not online:
        return (_lately(values, True) + _lately(values[::-1], True)[::-1]) / 2
    # In closed form, a block at a time: importing SciPy's filters would double a re-plan's time.
    fade = np.exp(-np.arange(1, 10 * LATELY_MOMENTS) / LATELY_MOMENTS)[:, None, None]
    means = np.zeros_like(values)
    for start in range(0, len(values), len(fade)):
        block = values[start : start + len(fade)]
        faded = fade[: len(block)]
        gathered = (1 - fade[0]) * np.cumsum(block / faded, axis=0)
        means[start : start + len(block)] = faded * (gathered + (means[start - 1] if start else 0))
    return means


def lead_moments(*, online: bool) -> int:
    """How far the network's scores run ahead of its inputs.

    Online, the first moment of a step must not see the second, so a step reads the moment before
    and this one, and scores this one and the next.
    """
    return MOMENTS_PER_STEP - 1 if online else 0


def cold_state(people_count: int, batch: int = 1) -> dict[str, Floats]:
    targets = people_count + len(SCREENS)
    return {
        "pair_state": np.zeros((batch, people_count, targets, 2, PAIR_UNITS), np.float32),
        "target_state": np.zeros((batch, targets, 2, TARGET_LAYERS, TARGET_UNITS), np.float32),
    }
