"""What the observer makes of simulated clips, with the real detector."""

import numpy as np
import pytest

from shotcaller.geometry import sphere
from shotcaller.piloting.job import PilotJob
from shotcaller.piloting.observe import pieces
from shotcaller.piloting.observe.objects import ATTENDED_OBJECTS, Kind
from shotcaller.piloting.recording import open_recording
from shotcaller.progress import silent
from shotcaller_inference.backend import default_backend
from tests.support.programs import ffmpeg, write_pictures
from tests.support.spheres import film, scene


def job_for(clip):
    return PilotJob(open_recording([clip]), default_backend(), silent)


def rows_on(observations, skater, reach=6):
    objects = observations.objects
    places = np.array([skater(f / 15) for f in observations.tick_frames[objects["tick"]]])
    apart = sphere.separation(objects["direction"], sphere.direction(*places[:, :2].T))
    return objects[(apart < reach) & (objects["size"][:, 1] > 0.5 * places[:, 2])]


def across_the_seam(seconds):
    return 150 + 20 * seconds, -8, 30


@pytest.fixture(scope="module")
def seam_clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("observe") / "seam.mp4"
    return film(path, 3, across_the_seam, still=[(20, -10, 50)])


def test_a_person_keeps_one_identity_across_the_seam(seam_clip):
    observations = job_for(seam_clip).observations
    rows = rows_on(observations, across_the_seam)
    assert len(set(rows["track"])) == 1 and len(rows) >= 27
    assert rows["kind"][-1] == Kind.PERSON
    assert np.median(rows["velocity"][:, 0]) == pytest.approx(20, abs=3)
    assert rows["flow"].astype(float).sum(axis=0).argmax() == 0
    assert observations.appearances[rows["appearance"][-1]].any()
    assert not observations.turns.any()


def test_pieces_join_with_no_break_in_ticks_or_identity(seam_clip, monkeypatch):
    whole = job_for(seam_clip).observations
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 1.6)
    monkeypatch.setattr(pieces, "LEAD_IN_SECONDS", 0.6)
    job = job_for(seam_clip)
    assert len(job.pieces) == 2
    for name in ("tick_frames", "scene_starts", "turns", "still_frames"):
        assert np.array_equal(getattr(job.observations, name), getattr(whole, name))
    rows = rows_on(job.observations, across_the_seam)
    assert len(set(rows["track"])) == len(set(rows["slot"])) == 1 and len(rows) >= 27


def test_an_identity_survives_passing_behind_someone(tmp_path):
    def skater(seconds):
        return -36 + 18 * seconds, -8, 26

    observations = job_for(film(tmp_path / "a.mp4", 4, skater, front=[(0, -8, 60)])).observations
    rows = rows_on(observations, skater, reach=4)
    before, after = (set(rows["track"][part]) for part in (rows["tick"] < 10, rows["tick"] > 32))
    assert len(before) == 1 and before == after


def test_the_cameras_turn_is_measured_and_not_taken_for_action(tmp_path):
    def heading(seconds):
        return 15 * seconds + 3 * np.sin(8 * seconds)

    clip = film(tmp_path / "a.mp4", 2, still=[(20, -10, 40)], heading=heading)
    observations = job_for(clip).observations
    measured = np.degrees(np.cumsum(observations.turns[:, 1]))
    assert np.abs(measured - heading(np.arange(30) / 15)).max() < 0.5
    assert set(observations.objects["kind"]) == {Kind.PERSON}
    assert np.median(observations.objects["pace"]) < 1.5


def test_a_scene_cut_is_found_and_a_flash_is_not(tmp_path):
    first, second = scene(1.2), np.roll(scene(0.6, seed=5), 200, axis=2)[:, ::-1]
    first[9] = np.minimum(first[9] * 1.3 + 30, 255)
    clip = write_pictures(tmp_path / "a.mp4", np.concatenate([first, second]), rate=15)
    assert job_for(clip).observations.scene_starts.tolist() == [0, 18]


def test_a_real_scene_cut_is_found_in_a_crowded_street(data, tmp_path):
    around = "trim=start_frame=314:end_frame=340,setpts=PTS-STARTPTS"
    street = data / "sphere/clips/times_square.mp4"
    ffmpeg("-i", street, "-vf", around, "-an", "-preset", "ultrafast", tmp_path / "a.mp4")
    observations = job_for(tmp_path / "a.mp4").observations
    assert observations.scene_starts.tolist() == [0, 15]
    attended = observations.objects[observations.objects["attended"]]
    assert 3 < np.bincount(attended["tick"]).max() <= ATTENDED_OBJECTS
