"""The pilot says where something out of view mattered, and which pin would follow it."""

import numpy as np
import pytest

from shotcaller.piloting.direct.doubts import doubts_of
from shotcaller.timeline.pins import Follow
from shotcaller.timeline.plan import Shot
from tests.support.stages import RATE, person, stage_of


def doubts(*people, pins=()):
    stage, path = stage_of(30, *people, pins=pins), np.tile([0.0, 0, 0, 80], (30 * RATE, 1))
    shots = [Shot(source="a", start=0, end=len(path))]
    return doubts_of(stage, shots, path, 16 / 9, np.tile(np.eye(3), (300, 1, 1)))


def rival(t):
    return 0.45 * (5 <= t < 8) + 0.9 * (20 <= t < 24)


RIVALS = person(0, attention=lambda t: 1 - rival(t)), person(150, -5, attention=rival)


def test_doubts_are_finer_than_the_shot_and_the_worst_comes_first():
    worst, other = doubts(*RIVALS)
    assert worst.confidence < other.confidence < 0.5
    assert [worst.start / RATE, worst.end / RATE] == pytest.approx([20, 24], abs=0.5)
    assert (worst.fix.yaw, worst.fix.pitch) == pytest.approx((150, -5))


def test_a_clear_subject_and_a_pinned_one_raise_no_doubt():
    assert doubts(person(0), person(150, attention=0)) == []
    assert len(doubts(*RIVALS, pins=[Follow(frame=15 * RATE, yaw=0, pitch=0)])) == 1
