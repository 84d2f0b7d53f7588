import json
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller import InputError
from shotcaller.geometry import sphere
from shotcaller.timeline.edits import without_removed
from shotcaller.timeline.keyframes import programme_path, view_keys, view_path
from shotcaller.timeline.pins import Remove, parse_pin
from shotcaller.timeline.plan import Plan, Shot, Source, ViewKey
from shotcaller.timeline.plan_file import load_plan, plan_json

LEAST = {
    "version": 1,
    "rate": "30000/1001",
    "sources": [{"id": "ana", "path": "cam_a.mov", "offset": 12.345, "drift_ppm": 145.0}],
    "shots": [{"source": "ana", "start": 0, "end": 125, "reason": "Ana", "confidence": 0.93}],
}
views = st.tuples(st.floats(-180, 180), st.floats(-90, 90), st.floats(-180, 180), st.floats(5, 160))


@st.composite
def plans(draw):
    edges = sorted(draw(st.sets(st.integers(0, 200), min_size=2, max_size=8)))
    shots = []
    for start, end in pairwise(edges):
        frames = sorted(draw(st.sets(st.integers(start, end - 1), min_size=1, max_size=4)))
        keys = view_keys(np.array([draw(views) for _ in frames]), np.array(frames))
        shots.append(Shot(source="a", start=start, end=end, view=keys, reason=draw(st.text())))
    rate = draw(st.sampled_from([Fraction(25), Fraction(30000, 1001), Fraction(24000, 1001)]))
    return Plan(rate=rate, sources=[Source(id="a", path="/footage/é & a.mp4")], shots=shots)


def written(folder, document):
    (folder / "plan.json").write_text(json.dumps(document))
    return folder / "plan.json"


def test_the_least_plan_opens_with_paths_beside_it(tmp_path):
    plan = load_plan(written(tmp_path, LEAST))
    assert plan.rate == Fraction(30000, 1001)
    assert plan.sources[0].path == tmp_path / "cam_a.mov"
    assert plan.sources[0].seconds_at(30000, plan.rate) == pytest.approx((1001 - 12.345) * 1.000145)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plan_saved_by_a_windows_editor_opens(tmp_path, encoding):
    clean = load_plan(written(tmp_path, LEAST))
    (tmp_path / "plan.json").write_text(json.dumps(LEAST, indent=1), encoding, newline="\r\n")
    assert load_plan(tmp_path) == clean


def test_a_path_that_was_typed_on_windows_is_found(tmp_path):
    (tmp_path / "card").mkdir()
    (tmp_path / "card/a.mov").touch()
    plan = load_plan(written(tmp_path, LEAST | {"sources": [{"id": "ana", "path": "card\\a.mov"}]}))
    assert plan.sources[0].path == tmp_path / "card/a.mov"


@given(plans())
def test_the_programmes_path_is_that_of_its_shots(plan):
    each = np.concatenate([view_path(shot.view, shot.start, shot.end) for shot in plan.shots])
    assert np.abs(sphere.wrap(programme_path(plan) - each)).max() < 1e-6


@given(plans())
def test_a_plan_reads_back_as_it_was_written(plan):
    assert Plan.model_validate_json(plan_json(plan)) == plan


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 1"),
        ({"rate": "0/1"}, "rate"),
        ({"sources": [{"id": "ana", "path": "a" * 300}]}, "too long"),
        ({"sources": [{"id": "ana", "path": "a", "span": [2, 1]}]}, "ends before"),
        ({"shot": []}, "shot"),
        ({"shots": [{"source": "ben", "start": 0, "end": 9}]}, "'ben'"),
        ({"shots": [{"source": "ana", "start": 9, "end": 9}]}, "must come after"),
        ({"shots": 2 * LEAST["shots"]}, "overlaps"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=f"plan.json.*{cause}"):
        load_plan(written(tmp_path, LEAST | change))


def test_deep_nesting_is_refused(tmp_path):
    (tmp_path / "plan.json").write_text("[" * 100_000)
    with pytest.raises(InputError, match="not a valid plan"):
        load_plan(tmp_path)


@given(plans(), st.integers(0, 200), st.integers(1, 60))
def test_removing_a_range_leaves_every_other_frame_as_it_was(plan, start, length):
    frames = np.concatenate([np.arange(*kept) for kept in plan.ranges])
    kept = (frames < start) | (frames >= start + length)
    if kept.any():
        shots = without_removed(plan.shots, [Remove(start=start, end=start + length)])
        change = (
            programme_path(plan.model_copy(update={"shots": shots})) - programme_path(plan)[kept]
        )
        assert np.abs(sphere.wrap(change)).max() < 1e-6


@given(st.lists(st.tuples(views, st.integers(1, 5)), min_size=1, max_size=8))
def test_keyframes_give_back_the_path(holds):
    path = np.array([view for view, length in holds for _ in range(length)])
    keys = view_keys(path, np.arange(len(path)))
    assert np.abs(sphere.wrap(view_path(keys, 0, len(path)) - path)).max() < 0.001


def test_a_pan_between_keyframes_crosses_the_seam_the_short_way():
    keys = [ViewKey(frame=f, yaw=yaw, pitch=0, fov=70) for f, yaw in ((0, 170), (4, -170))]
    assert view_path(keys, 0, 5)[:, 0].tolist() == [170, 175, -180, -175, -170]


@pytest.mark.parametrize(
    "text", ["follow=2", "follow=1:0,95", "remove=5-4", "zoom=3", "follow=x:1,1"]
)
def test_a_mistyped_pin_is_named(text):
    with pytest.raises(InputError, match=text.partition("=")[2]):
        parse_pin(text, Fraction(30))


def test_the_reference_names_every_key():
    reference = (Path(__file__).parents[2] / "docs/plan.md").read_text()
    schema = Plan.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    assert {key for key in keys if f"`{key}`" not in reference} == set()
