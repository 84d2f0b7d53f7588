import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.geometry import lens, sphere
from shotcaller.multicam.attend.people import Presence
from shotcaller.multicam.direct.virtual.following import aim
from shotcaller.multicam.direct.virtual.framing import Optics, Subject, framed
from shotcaller.timeline.cast import Spot

FACES = st.tuples(st.floats(-180, 180), st.floats(-20, 20), st.floats(4, 20))


@given(st.lists(FACES, min_size=1, max_size=10), st.sampled_from([16 / 9, 1, 9 / 16]))
def test_every_face_of_a_group_is_in_its_picture(faces, aspect):
    faces.sort()
    paths = [np.array([[yaw, pitch, size, size]]) for yaw, pitch, size in faces]
    subjects = [Subject(lambda _, path=path: path) for path in paths]
    directions, seen = sphere.direction(*np.array(faces).T[:2]), np.zeros(len(faces), bool)
    for area, ((yaw, pitch, fov),) in framed(subjects, aspect, Optics(None, 10)):
        shape = aspect * (area.right - area.left) / (area.bottom - area.top) if area else aspect
        seen |= lens.sees(sphere.orientation(yaw, pitch), fov, shape, directions)
    assert seen.all()


def walking(yaws):
    rows = np.zeros((len(yaws), 6), np.float32)
    rows[:, 0], rows[:, 2] = sphere.wrap(yaws), 10
    return Presence(rows, Spot(yaw=170, pitch=0, width=10, height=10))


def test_a_sway_or_a_brief_lean_moves_nothing():
    yaws = 170 + 4 * np.sin(np.arange(300) / 10)
    yaws[100:104] += 15
    assert (aim(walking(yaws), tight=False, online=False) == [170, 0, 10]).all()


def test_a_walk_round_the_table_is_followed_across_the_seam_and_comes_to_rest():
    yaws = 170 + np.interp(np.arange(500), [100, 350], [0, 360])
    for online in (False, True):
        path = aim(walking(yaws), tight=False, online=online)
        assert np.abs(path[:, 0] - yaws).max() < 14
        assert np.abs(np.diff(path[:, 0])).max() < 4
        assert np.allclose(path[-50:, 0], 530)
