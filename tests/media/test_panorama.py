import numpy as np
import pytest

from shotcaller import InputError
from shotcaller.media.panorama import recognise_panorama
from shotcaller.media.probe import probe
from tests.support.programs import ffmpeg, write_pictures
from tests.support.spheres import scene


def test_every_real_panorama_is_recognised_with_or_without_a_tag(data):
    clips = sorted((data / "sphere/clips").iterdir())[::2]
    assert {recognise_panorama(probe(clip)) for clip in clips} == {"equirectangular"}


def test_real_flat_footage_is_refused(data):
    for clip in sorted((data / "people").glob("*.mp4")):
        with pytest.raises(InputError, match="not a 360° video"):
            recognise_panorama(probe(clip))


def test_a_sphere_need_not_be_twice_as_wide_as_it_is_tall(tmp_path):
    clip = write_pictures(tmp_path / "a.mp4", scene(0.2, width=640), "-s", "640x360")
    assert recognise_panorama(probe(clip)) == "equirectangular"


@pytest.mark.parametrize(("axis", "layout"), [(1, "top-bottom"), (2, "side-by-side")])
def test_an_untagged_stereo_pair_is_recognised(tmp_path, axis, layout):
    eye = scene(0.2, width=640)
    clip = write_pictures(tmp_path / "a.mp4", np.concatenate([eye, np.roll(eye, 1, 2)], axis))
    assert recognise_panorama(probe(clip)) == layout


def test_flat_footage_is_refused_even_in_the_shape_of_a_panorama(data, tmp_path):
    flat = next((data / "people").glob("jugg*"))
    ffmpeg("-i", flat, "-t", 0.3, "-vf", "scale=640:320,setsar=1", tmp_path / "a.mp4")
    with pytest.raises(InputError, match="not a 360° video"):
        recognise_panorama(probe(tmp_path / "a.mp4"))


def test_an_avi_is_read_from_its_first_frame(tmp_path):
    clip = write_pictures(tmp_path / "a.avi", scene(0.2, width=320), "-c:v", "libx264")
    assert recognise_panorama(probe(clip)) == "equirectangular"
