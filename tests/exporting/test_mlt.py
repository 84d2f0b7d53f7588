from xml.etree import ElementTree

import numpy as np
import pytest

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.timeline.keyframes import programme_path, view_keys
from shotcaller.timeline.plan import Plan, Shot, Source
from tests.support.cameras import tagged
from tests.support.programs import write_pictures

FRAMES = np.arange(300)
# A hold, an eased spin of two and a half turns, and a hold.
EASED = (1 - np.cos(np.pi * np.clip((FRAMES - 60) / 150, 0, 1))) / 2
PATH = np.c_[100 + 900 * EASED, -10 + 30 * EASED, 0 * EASED, 70 + 20 * EASED]


def plan_of(folder, projection=None, pose=(0, 0, 0), name="a & <b>.mp4"):
    clip = tagged(write_pictures(folder / name, np.zeros((300, 32, 64))), pose=pose)
    keys = view_keys(PATH, FRAMES)
    shots = [Shot(source="a", start=a, end=b, view=keys) for a, b in ((10, 250), (270, 300))]
    return Plan(rate=30, sources=[Source(id="a", path=clip, projection=projection)], shots=shots)


def properties(node):
    return {each.get("name"): each.text for each in node.findall("property")}


def played(project):
    """Each frame's place in the footage and its view, and the number of keyframes."""
    root = ElementTree.parse(project).getroot()
    producers = {node.get("id"): node for node in root.iter("producer")}
    rows, count = [], 0
    for entry in root.iter("entry"):
        for effect in [*entry.iter("filter"), *producers[entry.get("producer")].iter("filter")]:
            frames = np.arange(int(entry.get("in")), int(entry.get("out")) + 1)
            columns = [frames]
            for name in ("yaw", "pitch", "roll", "fov"):
                keys = [key.split("=") for key in properties(effect)[name].split(";")]
                columns.append(np.interp(frames - int(effect.get("in", 0)), *np.float64(keys).T))
            rows.append(np.transpose(columns))
            count += len(keys)
    return np.concatenate(rows), count


@pytest.mark.parametrize("name", ["edit.mlt", "edit.KDENLIVE"])
def test_few_keyframes_give_the_path_within_the_editors_dials(tmp_path, name):
    plan = plan_of(tmp_path)
    rows, count = played(shotcaller.export(plan, tmp_path / name))
    assert rows[:, 0].tolist() == [*range(10, 250), *range(270, 300)]
    assert np.abs(sphere.wrap(rows[:, 1:] - programme_path(plan))).max() < 0.26
    assert count < 70 and np.abs(rows[:, 1]).max() <= 360


def test_the_pose_is_in_the_keyframes_since_the_editors_ignore_it(tmp_path):
    plan = plan_of(tmp_path, pose=(30, 0, 0))
    rows, _ = played(shotcaller.export(plan, tmp_path / "edit.mlt"))
    assert rows[0, 1:] == pytest.approx([70, -10, 0, 70], abs=0.01)


def test_the_footage_is_relinked_and_stretched_to_the_projects_shape(tmp_path):
    project = shotcaller.export(plan_of(tmp_path), tmp_path / "edit.mlt", media_root="D:\\Shoot")
    clip = properties(ElementTree.parse(project).find("producer[@id='shot1']"))
    assert clip["resource"] == "D:/Shoot/a & <b>.mp4"
    assert 2 * float(clip["force_aspect_ratio"]) == pytest.approx(16 / 9)


def test_footage_that_the_editors_cannot_unroll_is_refused(tmp_path):
    with pytest.raises(shotcaller.InputError, match="is eac; direct an equirectangular export"):
        shotcaller.export(plan_of(tmp_path, "eac"), tmp_path / "edit.mlt")
