"""Files that are not plain panoramas, from upload to edit."""

import pytest

from shotcaller_web.edits.downloads import formats_of
from shotcaller_web.edits.plans import stored_plan
from shotcaller_web.jobs.creating import create_job
from shotcaller_web.jobs.models import Task
from tests.support.cameras import psnr, reprojected, tagged, textured
from tests.support.programs import ffmpeg, pictures, streams, write_pictures
from tests.workers.driving import drain, ended, stored, uploaded


@pytest.fixture(scope="module")
def panorama(tmp_path_factory):
    path = tmp_path_factory.mktemp("sphere") / "sphere.mp4"
    sound = path.with_name("sounding.mp4")
    write_pictures(path, [textured(512)] * 5, rate=10)
    ffmpeg("-i", path, "-f", "lavfi", "-i", "sine=d=0.5", "-c:v", "copy", sound)
    return sound


@pytest.mark.parametrize(
    ("v360", "after", "pose", "projection"),
    [
        ("eac:w=576:h=384", "null", None, "eac"),
        ("e:pitch=20:roll=10", "split[a][b];[a][b]vstack", (0, 20, 10), "top-bottom"),
        ("dfisheye:h_fov=195:v_fov=195:w=640:h=320", "null", None, "dual-fisheye"),
    ],
)
def test_every_proxy_is_the_sphere_as_a_player_shows_it(
    project, panorama, tmp_path, v360, after, pose, projection
):
    clip = reprojected(panorama, tmp_path / "a.mp4", v360, after)
    footage = uploaded(project, tagged(clip, pose=pose) if pose else clip)
    drain([Task.Queue.PREPARE])
    footage.refresh_from_db()
    video, sound = streams(proxy := stored(footage.proxy))
    assert (footage.projection, video["nb_frames"], sound["codec_name"]) == (projection, "5", "aac")
    assert video["width"] == 2 * video["height"] and footage.filmstrip
    ffmpeg("-i", proxy, "-s", "512x256", "-crf", 0, tmp_path / "resized.mp4")
    assert psnr(pictures(tmp_path / "resized.mp4"), pictures(panorama)) > 28


def test_a_job_takes_a_level_and_offers_no_mlt_of_a_cube_map(project, panorama, tmp_path):
    footage = uploaded(project, reprojected(panorama, tmp_path / "a.mp4", "eac:w=576:h=384"))
    options = {"level": [0, 30], "size": "64x36"}
    version = ended(create_job(project, "pilot", [footage], options=options)).version
    assert stored_plan(version).sources[0].level == (0, 30) and version.video
    assert "csv" in formats_of(version) and "mlt" not in formats_of(version)


def test_an_upload_that_cannot_be_stitched_fails_and_names_the_export(project, panorama, tmp_path):
    (clip := tmp_path / "VID_0001.INSV").write_bytes(panorama.read_bytes())
    footage = uploaded(project, clip)
    assert footage.state == "failed" and "Insta360 Studio" in footage.error
