import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from shotcaller.geometry import lens, sphere
from shotcaller.geometry.maps import panorama_map, pixel_rays

yaws, pitches = st.floats(-180, 180), st.floats(-90, 90)
fovs, aspects = st.floats(10, 140), st.floats(0.5, 2.4)


def test_yaw_grows_to_the_right_and_pitch_upward():
    assert sphere.angles(sphere.pixel_direction(269.5, 44.5, 360)) == pytest.approx((90, 45))


@given(st.floats(-1e4, 1e4))
def test_wrapping_keeps_the_direction(yaw):
    assert -180 <= sphere.wrap(yaw) <= 180
    assert sphere.direction(sphere.wrap(yaw), 0) == pytest.approx(
        sphere.direction(yaw, 0), abs=1e-9
    )


@given(yaws, pitches, yaws)
def test_a_view_survives_the_trip_through_its_angles_even_at_a_pole(yaw, pitch, roll):
    view = sphere.orientation(yaw, pitch, roll)
    assert sphere.orientation(*sphere.orientation_angles(view)) == pytest.approx(view, abs=1e-6)
    assert view.T @ view == pytest.approx(np.eye(3), abs=1e-9)


@given(st.lists(st.floats(-3, 3), min_size=3, max_size=3))
def test_rotations_agree_with_scipy(axis):
    expected = Rotation.from_rotvec(axis).as_matrix()
    assert sphere.about(np.array(axis)) == pytest.approx(expected, abs=1e-9)


@given(yaws, pitches, st.floats(-100, 100), st.floats(-100, 100))
def test_an_offset_is_undone_and_measures_the_angle(yaw, pitch, right, up):
    view = sphere.orientation(yaw, pitch)
    moved = sphere.offset_by(view, np.array([right, up]))
    assert sphere.offsets(view, moved) == pytest.approx([right, up], abs=1e-5)
    assert sphere.separation(view[:, 2], moved) == pytest.approx(np.hypot(right, up), abs=1e-5)


@given(yaws, pitches, yaws, fovs, aspects)
def test_a_view_sees_what_is_inside_its_outline_and_no_more(yaw, pitch, roll, fov, aspect):
    view = sphere.orientation(yaw, pitch, roll)
    edge = lens.outline(view, fov, aspect)
    assert lens.sees(view, fov + 0.1, aspect, edge).all()
    assert not lens.sees(view, fov - 0.1, aspect, edge).any()


@given(yaws, pitches, yaws, fovs)
def test_the_fast_map_is_exact_at_the_seam_and_the_poles(yaw, pitch, roll, fov):
    view, half = sphere.orientation(yaw, pitch, roll), float(lens.half_width(fov))
    across, down = panorama_map(pixel_rays(view, half, half / 2, (40, 20)), (40, 20), (4096, 2048))
    points = np.stack(np.meshgrid(np.arange(-39, 40, 2) / 40, np.arange(19, -20, -2) / 20), -1)
    exact = lens.rays(view, fov, 2, points)
    assert sphere.separation(sphere.pixel_direction(across, down, 4096), exact).max() < 0.005
