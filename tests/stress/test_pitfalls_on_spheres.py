"""Faults that users of similar tools report, through the whole pilot with its real detector."""

import numpy as np
import pytest

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.recording import open_recording
from shotcaller.progress import silent
from shotcaller.timeline.keyframes import programme_path
from shotcaller_inference.backend import default_backend
from tests.support.programs import write_pictures
from tests.support.spheres import film, misses, scene


def steps(path):
    """Degrees by which the camera turns, about any axis, from each frame to the next."""
    views = sphere.orientation(*path[:, :3].T)
    cosines = (np.einsum("nij,nij->n", views[1:], views[:-1]) - 1) / 2
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


@pytest.mark.parametrize("pitch", [-8, -80])
def test_a_subject_from_yaw_170_to_minus_170_has_one_identity_and_a_short_pan(tmp_path, pitch):
    def skater(seconds):
        return 170 + 10 * seconds, pitch, 30

    clip = film(tmp_path / "a.mp4", 2, skater)
    plan = shotcaller.pilot(clip)
    path = programme_path(plan)
    assert len(plan.shots) == 1 and misses(path, skater).max() < 15
    assert steps(path).sum() < 30 and not path[:, 2].any()
    objects = PilotJob(open_recording([clip]), default_backend(), silent).observations.objects
    near = sphere.separation(objects["direction"], sphere.direction(180, pitch)) < 15
    assert len(set(objects["track"][near & (objects["size"][:, 1] > 15)])) == 1


def test_a_moving_person_is_followed_and_not_a_larger_one_on_a_poster(tmp_path):
    def skater(seconds):
        return 100 + 20 * seconds, -8, 26

    frames = scene(2, skater, still=[(0, 0, 70)])
    frames[:, 135:345, [*range(425, 431), *range(529, 535)]] = 250
    frames[:, [*range(135, 141), *range(339, 345)], 425:535] = 250
    path = programme_path(shotcaller.pilot(write_pictures(tmp_path / "a.mp4", frames, rate=15)))
    assert misses(path, skater).max() < 10


def test_a_scene_cut_is_crossed_in_one_frame_with_no_whip_pan(tmp_path):
    before = scene(1, lambda t: (90 + 15 * t, -8, 30))
    after = np.roll(scene(1, lambda t: (-150 + 15 * t, -8, 30), seed=4), 200, axis=2)[..., ::-1]
    clip = write_pictures(tmp_path / "a.mp4", np.concatenate([before, after]), rate=15)
    plan = shotcaller.pilot(clip)
    turns = steps(programme_path(plan))
    assert [shot.start for shot in plan.shots] == [0, 15]
    assert turns[14] > 90 and np.delete(turns, 14).max() < 3
