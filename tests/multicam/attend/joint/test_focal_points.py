import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.geometry.sphere import wrap
from shotcaller.multicam.attend.joint.focal_points import focal_point_matrix, focal_point_scores
from shotcaller.multicam.observe.heads.orientation import ORIENTATIONS
from shotcaller.multicam.setup.seating import PRESETS, Seating

AMI, SEATS = PRESETS["ami"], list("ABCD")


def test_a_neighbour_on_ones_left_turns_the_face_to_the_right_of_the_picture():
    row = Seating({"ana": (0, 0), "ben": (-1, 0)}, cameras={"ana": (-0.5, 30), "ben": (-0.5, 30)})
    yaws = row.head_yaws_degrees(["ana", "ben"], head_share=1)
    assert (yaws[0, 1], yaws[1, 0]) == pytest.approx((90, -90), abs=2)
    assert np.isnan(yaws[[0, 1, 0, 0], [0, 1, 2, 3]]).all()


@given(st.floats(0, 6.28), st.complex_numbers(max_magnitude=50), st.floats(0.5, 3))
def test_a_floor_plan_may_have_any_origin_bearing_and_scale(angle, shift, scale):
    def moved(place):
        point = complex(*place) * scale * np.exp(1j * angle) + shift
        return point.real, point.imag

    places = ({name: moved(at) for name, at in each.items()} for each in (AMI.seats, AMI.cameras))
    room = Seating(*places, moved(AMI.slides), moved(AMI.whiteboard))
    apart = wrap(room.head_yaws_degrees(SEATS) - AMI.head_yaws_degrees(SEATS))
    assert np.nanmax(np.abs(apart)) < 1e-6


def test_the_ami_preset_agrees_with_the_head_pose_estimated_there(data):
    targets, yaws = ["P1", "P2", "P3", "P4", "whiteboard", "screen"], AMI.head_yaws_degrees(SEATS)
    rows = csv.DictReader((data / "meetings" / "head_pose_given_gaze.csv").read_text().splitlines())
    errors = [
        yaws[int(row["camera"][-1]) - 1, targets.index(row["target"])] - float(row["yaw_mean"])
        for row in rows
        if row["target"] in targets and float(row["prior"]) > 0.02
    ]
    assert len(errors) == 18
    assert np.abs(errors).max() < 15


def test_an_orientation_means_the_targets_that_lie_its_way():
    matrix = focal_point_matrix(np.array([[np.nan, 0, 22, -90]]))[0]
    meant = {
        name: np.flatnonzero(row).tolist() for name, row in zip(ORIENTATIONS, matrix, strict=True)
    }
    assert {name: row for name, row in meant.items() if row} == {"B": [1, 2], "RB": [2], "L": [3]}


def test_scores_average_over_orientations_and_add_over_heads():
    matrix = focal_point_matrix(np.array([[0.0, 22], [45, np.nan]]))
    orientations = np.zeros((2, 2, 8))
    orientations[:, 0, :2], orientations[0, 1, 1], orientations[1, 1] = (1, 0.6), 0.9, np.nan
    np.testing.assert_allclose(
        focal_point_scores(orientations, matrix), [[1.9, 0.8], [1, 0.8]], 1e-6
    )
