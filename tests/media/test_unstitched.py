import shutil

import numpy as np
import pytest

from shotcaller import InputError
from shotcaller.piloting.recording import open_recording
from tests.support.cameras import reprojected, tagged
from tests.support.programs import ffmpeg, write_pictures


def refusal(clip, projection=None):
    with pytest.raises(InputError) as caught:
        open_recording([clip], projection, trust_shape=True)
    assert clip.name in str(caught.value)
    return str(caught.value)


def blank(path, size, tracks):
    coding = "-vframes", 1, "-preset", "ultrafast", "-f", "mp4"
    ffmpeg("-f", "lavfi", "-i", f"color=s={size}", *["-map", 0] * tracks, *coding, path)
    return path


@pytest.mark.parametrize("name", ["a.insv", "A.INSV", "renamed.mp4"])
def test_an_insta360_file_is_known_under_any_name(data, tmp_path, name):
    shutil.copy(data / "sphere/formats/insvtools/sample.insv", tmp_path / name)
    assert "Insta360 Studio" in refusal(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "size", "tracks", "advice"),
    [
        ("GS010001.360", "744x240", 2, "MAX 2. Export it from GoPro Player"),
        ("renamed.MP4", "744x240", 2, "MAX 2. Export it from GoPro Player"),
        ("remuxed.mp4", "2272x736", 1, "one of a GoPro MAX's two video tracks"),
        ("CAM_0001.OSV", "128x128", 2, "each unstitched lens"),
    ],
)
def test_a_camera_file_that_cannot_be_stitched_names_its_export(
    tmp_path, name, size, tracks, advice
):
    assert advice in refusal(blank(tmp_path / name, size, tracks))


def test_a_mesh_is_refused(data):
    assert "mesh projection" in refusal(data / "sphere/formats/gvr/sphericalv2.mp4")


def test_vr180_is_refused_with_or_without_its_bounds(tmp_path, panorama):
    pair = "split[left][right];[left][right]hstack"
    clip = reprojected(panorama, tmp_path / "a.mp4", "hequirect:w=256:h=256", pair)
    assert "VR180" in refusal(clip)
    assert "VR180" in refusal(tagged(clip, fields=(0, 0, 1 << 30, 1 << 30)))


def test_a_wrong_projection_is_not_taken_on_trust_where_it_cannot_be(panorama):
    assert "two video tracks" in refusal(panorama, "gopro-max")


def test_a_flat_room_with_the_same_plain_wall_at_both_edges_is_no_sphere(tmp_path):
    room = np.full((180, 320), 190)
    room[120:], room[60:130, 100:150] = 80, 30
    assert "not a 360° video" in refusal(write_pictures(tmp_path / "a.mp4", [room] * 2))
