"""A pin is kept exactly, and what is far from it is left alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotcaller.geometry import sphere
from shotcaller.piloting.direct.unchanged import kept_where_alike
from shotcaller.timeline.pins import Cut, Follow, Join, View
from tests.support.stages import RATE, both, path_of, person, stage_of, takes_of

WANDERER = person(lambda t: 30 * np.sin(t / 3), lambda t: 5 * np.sin(t))


def rivals(yaw):
    return person(0, attention=lambda t: float(t < 5)), person(
        yaw, attention=lambda t: float(t >= 5)
    )


def whole_path(stage, causal=False):
    return np.concatenate([take.path for take in takes_of(stage, causal)])


@both
def test_a_pin_overrules_the_attention_from_its_moment_on(causal):
    people = person(0), person(lambda t: 120 + 5 * t, attention=0)
    one, two = takes_of(stage_of(10, *people, pins=[Follow(frame=91, yaw=137, pitch=3)]), causal)
    assert two.frames.start == 91 and np.abs(one.path[:, 0]).max() < 1
    assert two.path[-1, 0] == pytest.approx(170, abs=5) and "pinned" in two.reason


def test_a_pin_leaves_what_comes_before_it_alone_however_close_the_call():
    people = person(0, attention=0.51), person(120, attention=0.49)
    path = whole_path(stage_of(30, *people, pins=[Follow(frame=20 * RATE, yaw=120, pitch=0)]))
    assert np.abs(path[: 20 * RATE, 0]).max() < 1 and path[20 * RATE, 0] == pytest.approx(
        120, abs=1
    )


@both
def test_a_pin_on_nobody_holds_its_direction_for_a_while(causal):
    stage = stage_of(12, person(0), pins=[Follow(frame=60, yaw=-100, pitch=10)])
    _, held, after = takes_of(stage, causal)
    assert held.frames.start == 60 and held.path[0, :2] == pytest.approx([-100, 10])
    assert after.path[-1, 0] == pytest.approx(0, abs=1)


@both
def test_a_cut_pin_turns_a_pan_into_a_cut_on_its_own_frame(causal):
    assert len(takes_of(stage_of(10, *rivals(40)), causal)) == 1
    one, two = takes_of(stage_of(10, *rivals(40), pins=[Cut(frame=176)]), causal)
    assert two.frames.start == 176 and np.ptp(two.path[:, 0]) < 1
    assert two.path[0, 0] == pytest.approx(40, abs=1) and one.path[0, 0] == pytest.approx(0, abs=1)


def test_a_join_pin_turns_a_cut_into_a_pan_that_is_no_whip():
    yaw = path_of(stage_of(10, *rivals(140), pins=[Join(frame=150)]))[:, 0]
    assert yaw[[0, -1]] == pytest.approx([0, 140], abs=4) and np.diff(yaw).max() * RATE < 70


def test_a_near_view_is_eased_through():
    plain = path_of(stage_of(20, WANDERER))
    path = path_of(stage_of(20, WANDERER, pins=[View(frame=301, yaw=10, pitch=12, fov=70)]))
    assert path[301] == pytest.approx([10, 12, 70])
    assert np.abs(np.diff(path, 2, axis=0)).max() < 0.1
    assert np.array_equal(path[np.r_[:190, 410:600]], plain[np.r_[:190, 410:600]])


def test_two_equal_views_hold_the_picture_between_them():
    pins = [View(frame=frame, yaw=5, pitch=0, fov=80) for frame in (200, 380)]
    assert path_of(stage_of(20, WANDERER, pins=pins))[200:381] == pytest.approx(
        np.tile([5, 0, 80], (181, 1))
    )


def test_a_far_view_gets_a_shot_of_its_own():
    _, own, _ = takes_of(stage_of(20, WANDERER, pins=[View(frame=100, yaw=170, pitch=0)]))
    assert own.frames == range(100, 220) and np.ptp(own.path, axis=0).max() == 0


@both
@settings(max_examples=15)
@given(
    st.dictionaries(
        st.integers(0, 599),
        st.tuples(st.floats(-180, 180), st.floats(-80, 80), st.floats(20, 130)),
        max_size=5,
    )
)
def test_any_views_are_kept_exactly(causal, views):
    pins = [View(frame=f, yaw=yaw, pitch=pitch, fov=fov) for f, (yaw, pitch, fov) in views.items()]
    path = whole_path(stage_of(20, WANDERER, pins=pins), causal)
    assert len(path) == 600
    for frame, view in views.items():
        assert np.abs(sphere.wrap(path[frame] - view)).max() < 1e-6


def test_a_correction_leaves_the_distant_path_as_it_was():
    people = WANDERER, person(lambda t: 100 + 9 * np.sin(t), attention=0)
    pins = [Follow(frame=1800, yaw=97, pitch=0), Follow(frame=1900, yaw=23, pitch=0)]
    plain, pinned = (whole_path(stage_of(120, *people, pins=p, jitter=0.5)) for p in ([], pins))
    result = kept_where_alike(pinned, plain, np.zeros(len(plain), bool))
    assert np.abs(result - plain)[np.r_[:1500, 2200:3600]].max() < 1e-9
    assert result[1800:1900] == pytest.approx(pinned[1800:1900]) and result[1850, 0] > 80
