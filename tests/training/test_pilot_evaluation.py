import json

import numpy as np
import pytest

from shotcaller.geometry import sphere
from shotcaller_training.pilot.evaluation.metrics import overlap, true_iou, velocity_difference
from shotcaller_training.pilot.evaluation.report import METHODS
from shotcaller_training.pilot.evaluation.saliency import saliency
from tests.support.programs import shotcaller
from tests.support.spheres import film

NO_CUTS = np.zeros(0, int)


def test_mo_is_the_authors_formula_with_yaw_wrapped():
    measured = overlap(sphere.direction(175, 10), sphere.direction(-165, -3))
    assert measured == pytest.approx((1 - 20 / 65.625) * (1 - 13 / 65.625))


def test_iou_is_by_area_on_the_sphere():
    ahead = sphere.direction([0, 0, 0], 0)
    same, half, apart = true_iou(ahead, sphere.direction([0, 32.75, 70], 0))
    assert (same, apart) == (pytest.approx(1), 0) and half == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("rate", [24, 30, 60])
def test_mvd_is_the_acceleration_at_30_frames_a_second(rate):
    frames_at_30 = np.arange(rate) / rate * 30
    centres = sphere.direction(170 + 0.05 * frames_at_30**2, 0)
    assert velocity_difference(centres, NO_CUTS, rate) == pytest.approx(0.1)


def test_mvd_leaves_out_cuts():
    centres = sphere.direction(np.repeat([0, 90], 10), 0)
    assert velocity_difference(centres, np.array([10]), 30) == pytest.approx(0)
    assert velocity_difference(centres, NO_CUTS, 30) == pytest.approx(10)


def test_bms_finds_what_is_surrounded():
    image = np.full((180, 360, 3), 90, np.uint8)
    image[:50], image[100:120, 200:215] = 220, (200, 40, 40)
    row, column = np.unravel_index(saliency(image).argmax(), (180, 360))
    assert 100 <= row < 120 and 200 <= column < 215


def test_every_method_is_scored_on_labels_as_a_spreadsheet_saves_them(tmp_path):
    film(tmp_path / "Run.MP4", 2, lambda t: (100 + 20 * t, -8, 26), still=[(-40, -10, 55)])
    rows = "".join(f"{f};{100 + 20 * f / 15:.2f};-8;14;26\r\n" for f in range(0, 30, 2))
    text = "Frame;Yaw;Pitch;Width;Height\r\n" + rows.replace(".", ",")
    (tmp_path / "run.csv").write_text(text, "utf-8-sig")
    mean = json.loads(shotcaller("evaluate", "pilot", tmp_path, "--json").stdout)["mean"]
    assert set(mean) == set(METHODS)
    assert mean["default"]["mo"] > 0.9 and mean["default"]["in_view"] == 1
    assert mean["largest_person"]["mo"] == 0 and mean["motion"]["mo"] > 0.7
    assert mean["default"]["mvd"] < mean["no_regressor"]["mvd"]


def test_a_folder_with_no_labels_is_named(tmp_path):
    assert str(tmp_path) in shotcaller("evaluate", "pilot", tmp_path, status=2).stderr
