import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.multicam.observe.heads.head import full_yaw_degrees
from shotcaller.multicam.observe.heads.orientation import (
    ORIENTATION_YAWS_DEGREES,
    ORIENTATIONS,
    orientation_confidence,
    point_visibility,
)


def test_equation_1_adds_the_points_that_should_show_and_the_lack_of_the_others():
    nose, left_eye, right_eye, left_ear, right_ear = points = np.array([0.9, 0.2, 0.8, 0.1, 0.7])
    in_profile = nose + right_eye + right_ear + (1 - left_eye) + (1 - left_ear)
    assert orientation_confidence(points)[ORIENTATIONS.index("R")] == pytest.approx(in_profile / 5)


@given(st.integers(0, 7), st.floats(-18, 18))
def test_a_head_has_the_orientation_nearest_to_its_yaw(index, off_degrees):
    yaw = np.array(ORIENTATION_YAWS_DEGREES[index] + off_degrees)
    assert orientation_confidence(point_visibility(yaw)).argmax() == index


def test_an_unseen_head_has_no_orientation():
    assert np.isnan(orientation_confidence(point_visibility(np.array([np.nan])))).all()


def test_small_turns_are_kept_and_large_ones_restored():
    assert [round(full_yaw_degrees(read)) for read in (-65, -10, 0, 15, 65)] == [
        -90,
        -10,
        0,
        15,
        90,
    ]
