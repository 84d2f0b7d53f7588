"""The operator's manners, on exact tracks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.geometry import lens, sphere
from tests.support.stages import RATE, both, path_of, person, stage_of, takes_of


def test_the_view_is_locked_off_while_the_subject_only_sways():
    path = path_of(stage_of(10, person(lambda t: 40 + np.sin(2 * t)), jitter=0.4))
    assert np.ptp(path, axis=0).max() == 0
    assert path[0, 0] == pytest.approx(40, abs=1)


def test_a_pan_eases_in_and_out_between_two_holds():
    yaw = path_of(stage_of(14, person(lambda t: np.interp(t, [5, 9], [0, 80]))))[:, 0]
    speed = np.diff(yaw)
    assert np.abs(speed[np.r_[: 2 * RATE, -2 * RATE : 0]]).max() < 0.003
    assert np.abs(np.diff(speed)).max() < 0.05 and speed.min() > -0.02
    assert yaw[[0, -1]] == pytest.approx([0, 80], abs=2.5)


@pytest.mark.parametrize("speed", [-25, 25])
def test_the_view_leads_the_motion(speed):
    yaw = path_of(stage_of(8, person(lambda t: speed * t)))[4 * RATE, 0]
    assert 1 < sphere.wrap(yaw - 4 * speed) * np.sign(speed) < 6


@pytest.mark.parametrize("aspect", [16 / 9, 1, 9 / 16])
@pytest.mark.parametrize("height", [12, 45, 100])
def test_the_head_is_in_frame_in_any_shape(aspect, height):
    yaw, pitch, fov = path_of(stage_of(3, person(0, -20, height)), aspect=aspect)[30]
    crown = sphere.direction(0, -20 + height / 2)
    assert lens.sees(sphere.orientation(yaw, pitch), fov, aspect, crown)


def test_the_zoom_suits_the_subject_and_moves_slowly():
    stage = stage_of(20, person(0, 0, lambda t: np.interp(t, [9, 11], [10, 50])))
    fov = path_of(stage)[:, 2]
    assert fov[-1] > fov[0] + 25 and np.abs(np.diff(fov)).max() * RATE < 14
    assert set(path_of(stage, fov=65)[:, 2]) == {65}


@both
def test_a_distant_new_subject_gets_a_cut_and_not_a_whip(causal):
    first, second = (lambda t: float(t < 5)), (lambda t: float(t >= 5))
    stage = stage_of(10, person(0, attention=first), person(150, attention=second))
    one, two = takes_of(stage, causal)
    assert 4.5 * RATE <= two.frames.start <= 6.5 * RATE
    assert np.abs(one.path[:, 0]).max() < 1 and np.abs(two.path[:, 0] - 150).max() < 1


@both
def test_a_moment_of_doubt_changes_nothing(causal):
    def blip(seconds):
        return 0.9 if 5 < seconds < 5.5 else 0.1

    stage = stage_of(10, person(0, attention=lambda t: 1 - blip(t)), person(150, attention=blip))
    assert np.abs(path_of(stage, causal)[:, 0]).max() < 1


@both
def test_a_subject_underfoot_does_not_spin_the_picture(causal):
    def crossing(seconds):
        return sphere.angles(sphere.unit(np.array([0.05, -1, 0.04 * (seconds - 5)])))

    path = path_of(stage_of(10, person(lambda t: crossing(t)[0], lambda t: crossing(t)[1])), causal)
    assert np.abs(np.diff(path[:, 0])).max() * RATE < 35 and path[:, 1].max() < -70


@both
def test_with_no_subject_a_calm_view_is_held_and_says_so(causal):
    (take,) = takes_of(stage_of(4), causal)
    assert np.ptp(take.path, axis=0).max() == 0 and take.path[0, :2] == pytest.approx([50, 0])
    assert "No subject" in take.reason and take.confidence < 0.5


@both
@settings(max_examples=12)
@given(st.floats(-180, 180), st.floats(-60, 60), st.floats(-40, 40), st.integers(1, 5))
def test_any_subject_stays_in_view_and_every_frame_has_one_view(causal, yaw, pitch, speed, seconds):
    path = path_of(stage_of(seconds, person(lambda t: yaw + speed * t, pitch), jitter=0.5), causal)
    assert len(path) == seconds * RATE
    subject = sphere.direction(yaw + speed * np.arange(len(path)) / RATE, pitch)
    assert lens.sees(sphere.orientation(*path[:, :2].T), path[:, 2], 16 / 9, subject).all()
