"""Views of a sphere, against the exact geometry and against FFmpeg's own projection."""

import numpy as np
import pytest

import shotcaller
from shotcaller.geometry import lens, sphere
from shotcaller.media.warp import look
from tests.support.programs import ffmpeg, pictures, streams, write_pictures
from tests.support.spheres import compass, read_compass, scene

VIEWS = [(0, 0, 0, 70), (180, 0, 0, 90), (-179, 40, 20, 60), (30, 90, 0, 80), (75, -88, -40, 110)]


def render(clip, views, size="160x90", **options):
    rows = "".join(f"{frame},{','.join(map(str, view))}\n" for frame, view in enumerate(views))
    path = clip.with_suffix(".csv")
    path.write_text("frame,yaw,pitch,roll,fov\n" + rows)
    return shotcaller.render(
        clip, clip.with_name("out.mp4"), path=path, size=size, crf=0, **options
    )


@pytest.mark.parametrize("interpolation", ["linear", "cubic"])
@pytest.mark.parametrize("size", [(160, 90), (90, 160), (120, 120)])
def test_every_pixel_looks_the_right_way_at_the_seam_and_the_poles(tmp_path, size, interpolation):
    clip = write_pictures(tmp_path / "compass.mp4", [compass(720)] * len(VIEWS))
    video = render(clip, VIEWS, size, interpolation=interpolation)
    across, down = ((np.arange(side) + 0.5) / side * 2 - 1 for side in size)
    points = np.stack(np.meshgrid(across, -down), -1)
    for image, view in zip(pictures(video, "rgb24"), VIEWS, strict=True):
        exact = lens.rays(sphere.orientation(*view[:3]), view[3], size[0] / size[1], points)
        # One level of colour is 0.6°.
        errors = sphere.separation(read_compass(image), exact)
        assert errors.max() < 4 and errors.mean() < 1.2


def test_a_view_matches_ffmpeg_v360(tmp_path):
    clip = write_pictures(tmp_path / "park.mp4", scene(0.1, rate=10))
    ours = pictures(render(clip, [(170, 15, 10, 90)], "240x240"))[0]
    v360 = "v360=e:flat:cubic:yaw=170:pitch=15:roll=10:h_fov=90:v_fov=90:w=240:h=240"
    ffmpeg("-i", clip, "-vf", v360, "-crf", 0, tmp_path / "theirs.mp4")
    assert np.abs(ours - pictures(tmp_path / "theirs.mp4")[0].astype(float)).mean() < 2


@pytest.mark.parametrize("pitch", [0, 60])
def test_detail_too_fine_for_the_output_does_not_alias(pitch):
    stripes = np.zeros((3840, 7680, 3), np.uint8)
    stripes[:, ::2] = 200
    seen = look(stripes, np.array([0, pitch, 0, 100]), (640, 360))
    assert seen.std() < 2 and seen.mean() == pytest.approx(100, abs=2)


def test_detail_that_the_output_can_hold_stays_sharp():
    stripes = np.zeros((960, 1920, 3), np.uint8)
    stripes[:, np.arange(1920) % 4 < 2] = 200
    assert look(stripes, np.array([0, 0, 0, 70]), (1280, 720))[300:400].std() > 70


@pytest.mark.parametrize("axis", [1, 2])
def test_a_stereo_pair_is_rendered_from_its_left_eye(tmp_path, axis):
    left = scene(0.2, still=[(0, -10, 50)], rate=10, width=640)
    mono = pictures(render(write_pictures(tmp_path / "mono.mp4", left), VIEWS[:1]))
    pair = write_pictures(tmp_path / "pair.mp4", np.concatenate([left, np.roll(left, 2, 2)], axis))
    assert np.abs(pictures(render(pair, VIEWS[:1])) - mono.astype(float)).mean() < 1.5


def test_the_result_carries_no_spherical_tag(data, tmp_path):
    tagged = next(
        path
        for path in sorted((data / "sphere/formats").rglob("*.mp4"))
        if "equirectangular" in str(streams(path)[0]) and "mesh" not in path.name
    )
    clip = tmp_path / "tagged.mp4"
    clip.write_bytes(tagged.read_bytes())
    video = render(clip, VIEWS[:2], projection="equirectangular")
    assert "side_data_list" not in streams(video)[0]
    assert b"sv3d" not in video.read_bytes() and b"GSpherical" not in video.read_bytes()
