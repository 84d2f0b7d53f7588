"""Every projection gives the views that the equirectangular picture it was made from gives."""

import cv2
import numpy as np
import pytest

from shotcaller import InputError
from shotcaller.media.panorama import lenses_of, recognise_panorama
from shotcaller.media.probe import probe
from shotcaller.media.projections.calibration import calibrate
from shotcaller.media.projections.cube import Cube
from shotcaller.media.spheres import PanoramaReader, layout_of
from tests.support.cameras import from_stills, psnr, reprojected, tagged, textured, views_of
from tests.support.programs import ffmpeg, pictures, write_pictures

# Across edges, corners, poles and both seams.
VIEWS = [(45, 35, 0, 70), (-135, -35, 20, 70), (90, 0, 0, 60), (-90, 80, 0, 90), (170, -85, 0, 90)]
V360 = {
    "cubemap": "c3x2:w=864:h=576",
    "cubemap-turned": "c3x2:out_frot=002200:w=864:h=576",
    "eac": "eac:w=960:h=540",
    "dual-fisheye": "dfisheye:h_fov=195:v_fov=195:w=1200:h=600",
}


@pytest.fixture(scope="module")
def expected(panorama):
    return views_of(panorama, VIEWS)


def unrolled(clip, width):
    media = probe(clip)
    with PanoramaReader(media, layout_of(media, recognise_panorama(media))) as reader:
        return reader.at(0).unrolled(0, width)


@pytest.mark.parametrize("projection", V360)
def test_what_v360_projects_is_recognised_and_undone(tmp_path, panorama, expected, projection):
    clip = reprojected(panorama, tmp_path / "a.mp4", V360[projection])
    assert recognise_panorama(probe(clip)) == projection
    seen = views_of(clip, VIEWS)
    assert min(map(psnr, seen, expected)) > (28 if projection == "dual-fisheye" else 35)
    assert np.abs(seen - expected.astype(int)).max() < 60


def test_a_ten_bit_cube_map_far_sharper_than_the_output_is_filtered(tmp_path, panorama):
    clip = reprojected(panorama, tmp_path / "a.mp4", V360["eac"], "format=yuv420p10le")
    assert psnr(views_of(clip, VIEWS, "32x32"), views_of(panorama, VIEWS, "32x32")) > 27


def test_a_tagged_cube_maps_padding_is_left_out(tmp_path, panorama, expected):
    clip = reprojected(panorama, tmp_path / "a.mp4", "c3x2:fout_pad=32:w=864:h=576")
    assert psnr(views_of(clip, VIEWS, projection="cubemap"), expected) < 27
    # FFmpeg's padding is the sum of both sides, and the tag's is each side's.
    assert psnr(views_of(tagged(clip, b"cbmp", (0, 16)), VIEWS), expected) > 33


def test_an_equi_angular_download_is_read_despite_its_mesh_tag(tmp_path, panorama):
    clip = tagged(reprojected(panorama, tmp_path / "a.mp4", V360["eac"]), b"mshp")
    assert recognise_panorama(probe(clip)) == "eac"


def test_a_gopro_max_matches_its_stitched_reference_also_where_the_lenses_meet(data, tmp_path):
    folder = data / "sphere/formats/gopro_max"
    tracks = [folder / f"3k_track{n}_GS018423_1.jpg" for n in (0, 5)]
    clip = from_stills(tmp_path / "GS018423.360", *tracks)
    stitched = from_stills(tmp_path / "stitched.mp4", folder / "3k_STITCHED_GS018423_1.jpg")
    ours, theirs = unrolled(clip, 2272), unrolled(stitched, 2272)
    assert psnr(ours, theirs) > 31
    assert min(psnr(ours[:, x - 20 : x + 20], theirs[:, x - 20 : x + 20]) for x in (568, 1704)) > 30
    # The reference lies a quarter of a pixel off, which costs a sharp view about 4 dB.
    views = [(-90, 0, 0, 80), (170, -50, 0, 80)]
    assert min(map(psnr, *(views_of(c, views, "640x360") for c in (clip, stitched)))) > 28


def test_the_halves_of_a_56k_max_face_are_laid_exactly_over_each_other(data):
    tracks = sorted((data / "sphere/formats/gopro_max").glob("5_6k*.jpg"))
    parts = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in tracks]
    blended = Cube("gopro-max", 4096, 1344).sheet(parts)[4:1348, 4 + 624 : 4 + 688]
    # A doubled band would average the detail away.
    assert cv2.Laplacian(blended, 5).std() > 0.65 * cv2.Laplacian(parts[0][:, 624:752], 5).std()
    assert psnr(blended, parts[0][:, 624:688]) > 22


def test_misaligned_lenses_are_measured_and_put_right(tmp_path, panorama, expected):
    def lens(turn, x, y):
        view = f"v360=e:fisheye:cubic:h_fov=200:v_fov=200:w=576:h=576:{turn}"
        image = np.frombuffer(
            ffmpeg(
                "-i",
                panorama,
                "-vf",
                view,
                "-vframes",
                1,
                "-pix_fmt",
                "rgb24",
                "-f",
                "rawvideo",
                "-",
            ),
            np.uint8,
        ).reshape(576, 576, 3)
        lit = np.hypot(*(np.indices((576, 576)) - 287.5)) < 288
        return np.pad(image * lit[..., None], ((y, 24 - y), (x, 24 - x), (0, 0)))

    frame = np.hstack([lens("yaw=178.5:pitch=1:roll=2", 8, 15), lens("yaw=0", 14, 10)])
    clip = write_pictures(tmp_path / "a.mp4", [frame] * len(VIEWS))
    lenses = lenses_of(probe(clip))
    assert (lenses.front.x * 1200, lenses.front.y * 600) == pytest.approx((902, 298), abs=1)
    assert lenses.fov == pytest.approx(200, abs=1.5)
    assert (lenses.yaw, lenses.pitch, lenses.roll) == pytest.approx((-1.5, 1, 2), abs=0.3)
    assert psnr(views_of(clip, VIEWS), expected) > 28


@pytest.mark.parametrize("name", ["gear360", "insta360_air"])
def test_a_real_dual_fisheye_is_stitched_but_not_with_one_lens_upside_down(data, tmp_path, name):
    still = data / f"sphere/formats/{name}_dual_fisheye.jpg"
    clip = from_stills(tmp_path / "a.mp4", still, filters="scale=1280:640")
    whole = unrolled(clip, 720).astype(float)
    steps = np.abs(np.diff(whole[30:-30], axis=1)).mean(axis=0)
    assert max(steps[172:188].max(), steps[532:548].max()) < 2.5 * np.median(steps)
    image = pictures(clip)[0].astype(np.float32)
    assert not calibrate([np.hstack([image[:, :640], image[::-1, 640:]])], 2).is_sound


def test_fisheye_circles_that_do_not_meet_are_refused(tmp_path):
    lit = np.tile(np.hypot(*(np.indices((256, 256)) - 127.5)) < 126, 2)
    clip = write_pictures(tmp_path / "a.mp4", [textured(512) * lit[..., None]] * 2)
    for projection in (None, "dual-fisheye"):
        with pytest.raises(InputError, match=r"could not be matched.*camera's own app"):
            views_of(clip, VIEWS[:1], projection=projection)
