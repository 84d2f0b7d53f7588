"""Corrections change a plan's pins and settings, whatever version they meet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotcaller.errors import InputError
from shotcaller.timeline.gestures import pinned
from shotcaller.timeline.pins import Cut, Follow, Join, Remove, Take, View
from shotcaller.timeline.plan import Plan
from shotcaller.timeline.plan_file import outline_of, plan_json
from shotcaller.timeline.undoing import reverted
from shotcaller.verbs.corrections import Correction, corrected, described

MEETING = Plan.model_validate(
    {
        "job": "cut",
        "rate": "10",
        "sources": [{"id": name, "path": f"{name}.mov", "camera": name} for name in ("Ana", "Ben")],
        "shots": [
            {"source": name, "start": 50 * n, "end": 50 * n + 50, "reason": '\n  ]\n  "shots": [\n'}
            for n, name in enumerate(["Ana", "Ben", "Ana"])
        ],
        "cast": {
            "people": [{"name": n, "microphone": [{"source": n}]} for n in ("Ana", "Ben")],
            "cameras": [{"name": n, "shows": [n]} for n in ("Ana", "Ben")],
        },
    }
)
SPHERE = Plan.model_validate(
    {
        "job": "pilot",
        "rate": "10",
        "sources": [{"id": "a", "path": "a.mp4", "camera": "a"}],
        "shots": [
            {"source": "a", "start": at, "end": at + 50, "view": [key]}
            for at in (0, 50)
            for key in [{"frame": at, "yaw": 2 * at, "pitch": 0, "fov": 80}]
        ],
    }
)


def after(plan, *pins, **changes):
    return corrected(plan, Correction(pins=list(pins), **changes))


def takes(plan):
    return [(pin.start, pin.end, pin.camera) for pin in plan.pins]


def test_locking_a_range_pins_the_cameras_in_it():
    assert takes(after(MEETING, "lock=3-12")) == [
        (30, 50, "Ana"),
        (50, 100, "Ben"),
        (100, 120, "Ana"),
    ]


def test_moving_a_cut_pins_the_shots_on_either_side_and_replaces_the_pins_they_cover():
    moved = after(MEETING, "camera=6-7:Ana", "move=5:3.5")
    assert takes(moved) == [(0, 35, "Ana"), (35, 100, "Ben")]


def test_a_moved_cut_of_a_sphere_takes_its_subject_along():
    plan = after(SPHERE, "cut=5", "move=5:4")
    assert plan.pins == [Join(frame=50), Cut(frame=40), Follow(frame=40, yaw=100, pitch=0)]


def test_a_new_in_or_out_point_replaces_the_old_one():
    plan = after(MEETING, "in=4", "out=9", "remove=5-6", "in=2", "out=12")
    assert [(pin.start, min(pin.end, 150)) for pin in plan.pins] == [(50, 60), (0, 20), (120, 150)]
    assert after(MEETING, "in=4", "in=0").pins == []


def test_a_pin_replaces_its_like_and_its_opposite_on_one_frame():
    plan = after(SPHERE, "view=1:5,5", "cut=1", "view=1:9,9", "join=1")
    assert plan.pins == [View(frame=10, yaw=9, pitch=9), Join(frame=10)]


@pytest.mark.parametrize(
    ("unpin", "left"),
    [
        ("camera=1-4:Ben", [(60, 80)]),
        ("7", [(10, 40)]),
        ("2-3", [(10, 20), (30, 40), (60, 80)]),
        ({"start": 30, "end": 70}, [(10, 30), (70, 80)]),
        ({"kind": "remove", "start": 60, "end": 80}, [(10, 40)]),
        (Remove(start=1, end=2), [(10, 40), (60, 80)]),
        ("all", []),
    ],
)
def test_pins_are_removed_by_value_by_time_or_by_range(unpin, left):
    plan = after(after(MEETING, "camera=1-4:Ben", "remove=6-8"), unpin=[unpin])
    assert [(pin.start, pin.end) for pin in plan.pins] == left


def test_giving_someone_anothers_microphone_swaps_the_two():
    cast = after(MEETING, microphones={"Ana": [{"source": "Ben"}]}).cast
    assert [person.microphone[0].source for person in cast.people] == ["Ben", "Ana"]


def test_a_new_name_reaches_the_camera_its_sources_and_its_pins():
    plan = after(after(MEETING, "camera=1-4:Ben"), names={"Ben": "Bo"})
    assert (plan.cast.names[1], plan.cast.cameras[1].name, plan.cast.cameras[1].shows) == (
        "Bo",
        "Bo",
        ["Bo"],
    )
    assert plan.source("Ben").camera == plan.pins[0].camera == "Bo"


def test_a_new_style_drops_the_old_ones_controls():
    adjusted = after(MEETING, controls={"wide": 0.9, "shortest_shot": 4})
    assert after(adjusted, controls={"wide": None}).style.shortest_shot == 4
    assert after(adjusted, style="calm").style.shortest_shot is None


@pytest.mark.parametrize(
    ("plan", "changes", "cause"),
    [
        (MEETING, {"pins": ["move=7:8"]}, "no cut at 7.00 s"),
        (MEETING, {"pins": ["move=5:10"]}, "only between 0.00 and 10.00 s"),
        (MEETING, {"unpin": ["4"]}, "no such pin"),
        (MEETING, {"unpin": ["soon"]}, "write a pin"),
        (MEETING, {"names": {"Ana": "Ben"}}, "'Ben' is taken"),
        (MEETING, {"shows": {"Ana": ["Zed"]}}, "'Zed', who is not among the people"),
        (MEETING, {"offsets": {"Zed": 1}}, "no source 'Zed'"),
        (MEETING, {"microphones": {"Ana": [{"source": "Zed"}]}}, "no source with the id 'Zed'"),
        (SPHERE, {"pins": ["lock=1-2"]}, "no cameras to lock"),
        (SPHERE, {"controls": {"wide": 1}}, "control of a multi-camera edit"),
        (SPHERE, {"controls": {"fov": 500}}, "fov"),
        (SPHERE, {"offsets": {"a": 1}}, "only a multi-camera edit"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(plan, changes, cause):
    with pytest.raises(InputError, match=cause):
        corrected(plan, Correction(**changes))


def test_undoing_one_change_keeps_those_that_came_after_it():
    first = after(MEETING, "camera=1-2:Ben")
    mine = after(first, "camera=0-3:Ana", seats={"Ana": (1, 1)}, controls={"wide": 1})
    theirs = after(mine, "remove=8-9", seats={"Ben": (2, 2)}, controls={"wide": 0.5})
    undone = reverted(theirs, first, mine)
    assert undone.pins == [Take(start=10, end=20, camera="Ben"), Remove(start=80, end=90)]
    assert [person.seat for person in undone.cast.people] == [None, (2, 2)]
    assert undone.style.wide == 0.5


def test_an_outline_is_the_plan_but_for_its_shots():
    plan = after(MEETING, "remove=1-2")
    assert outline_of(plan_json(plan)).with_settings(shots=plan.shots) == plan


def test_a_correction_is_described_for_the_list_of_versions():
    assert (
        described(Correction(pins=["camera=3725-3730:Ana"]), MEETING.rate) == "Took Ana at 1:02:05"
    )
    assert described(Correction(pins=["in=4"], size="1:1"), MEETING.rate).endswith(
        "0:04, and 1 more"
    )


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6)), max_size=12))
def test_a_take_stays_unless_a_later_one_covers_it(spans):
    made = [Take(start=start, end=start + length, camera="Ana") for start, length in spans]
    assert pinned(MEETING, [], *made) == [
        take
        for index, take in enumerate(made, 1)
        if not any(later.start <= take.start and take.end <= later.end for later in made[index:])
    ]
