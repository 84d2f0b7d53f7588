"""One 360° camera on a table, from its file to the timelines."""

import shutil

import numpy as np
import pytest

import shotcaller
from shotcaller.errors import InputError
from shotcaller.geometry import sphere
from shotcaller.multicam.attend import conversation
from shotcaller.timeline.angles import camera_of
from shotcaller.timeline.keyframes import view_path
from shotcaller.verbs.cut import propose
from tests.support.meetings import write_camera
from tests.support.programs import ffmpeg, pictures
from tests.support.tables import faces_shown, four_at_a_table, score_table

SIZE = 160, 90


@pytest.fixture(scope="module")
def table(tmp_path_factory, data):
    return four_at_a_table(tmp_path_factory.mktemp("table"), data)


@pytest.fixture(scope="module")
def edit(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edit")
    return folder, shotcaller.cut(table.mics, folder, sphere=table.sphere, size=SIZE, angles=True)


def assert_follows_the_floor(plan, table):
    found = score_table(plan, table.meeting, table.seats, table.stands)
    assert found["off_screen"] <= 0.08
    assert found["close_up"] >= 0.7
    assert found["shortest"] >= 1


def test_each_microphone_is_matched_to_the_face_that_moves_with_it(table, edit):
    spots = edit[1].cast.spots
    assert spots.keys() == table.seats.keys()
    assert all(abs(sphere.wrap(spots[n].yaw - seat[0])) < 4 for n, seat in table.seats.items())
    assert_follows_the_floor(edit[1], table)


def test_there_are_close_ups_two_shots_and_a_split_screen(edit):
    panes = {name: len(panes) for name, panes in edit[1].angles.items()}
    assert {"Ana": 1, "Dev": 1, "Ana+Ben": 1, "Ben+Cleo": 2, "group": 4}.items() <= panes.items()
    assert "Ana+Cleo" not in panes


def test_seats_come_from_the_geometry(table, edit):
    for person in edit[1].cast.people:
        bearing = np.degrees(np.arctan2(*person.seat))
        assert abs(sphere.wrap(bearing - table.seats[person.name][0])) < 5
        assert 0.4 < np.hypot(*person.seat) < 1.5


def test_a_camera_is_still_until_its_person_stands_up(table, edit):
    plan = edit[1]
    assert len(plan.angles["Ana"][0].view) == 1
    path = view_path(plan.angles["Cleo"][0].view, 0, plan.frame_count)
    assert np.ptp(path[: 19 * 5], axis=0).max() < 0.1
    assert path[-1, :2] - path[0, :2] == pytest.approx([24, 14], abs=5)
    assert all(
        faces_shown(plan, table.seats, t, table.stands)[0] == ["Cleo"] for t in range(22, 28)
    )


def test_the_path_gives_the_main_view_in_every_frame(edit):
    folder, plan = edit
    rows = np.loadtxt(folder / "path.csv", delimiter=",", skiprows=1)
    assert len(rows) == plan.frame_count
    assert rows[8 * 5, 2] == plan.cast.spots["Ana"].yaw


@pytest.mark.parametrize("suffix", [".edl", ".xml"])
def test_the_timelines_cut_between_rendered_cameras(edit, suffix):
    folder, plan = edit
    text = (folder / f"edit{suffix}").read_text()
    assert all(f"{camera_of(plan, shot)}.mp4" in text for shot in plan.shots)
    assert "video.mp4" not in text


def test_a_cameras_file_shows_what_the_render_does(edit):
    folder, plan = edit
    rendered = pictures(folder / "video.mp4").astype(float)
    for shot in plan.shots:
        filmed = pictures(folder / "angles" / f"{shot.camera}.mp4")
        assert len(filmed) == plan.frame_count
        assert np.abs(filmed - rendered)[shot.start : shot.end].mean() < 4


def test_a_correction_pins_renames_and_reshapes(table, edit):
    pins, names = ["camera=6-9:Ana+Ben"], {"Cleo": "Chloé"}
    plan = shotcaller.replan(edit[0], pins=pins, names=names, size="9:16")
    assert camera_of(plan, plan.shots[0]) == "Chloé"
    assert faces_shown(plan, table.seats, 7) == (["Ana", "Ben"], 2)
    assert faces_shown(plan, table.seats, 27, table.stands) == (["Cleo"], 1)


@pytest.mark.parametrize("online", [False, True])
def test_a_bare_360_file_is_cut_by_its_own_sound(table, online):
    plan = shotcaller.cut(table.sphere, online=online)
    assert [feed.channel for feed in plan.cast.mixed] == [0]
    found = score_table(plan, table.meeting, table.seats, table.stands)
    assert found["off_screen"] <= (0.35 if online else 0.15)


def test_direction_finds_a_speaker_whose_lips_are_hidden(table, monkeypatch):
    lip_activity = conversation.lip_activity

    def two_hidden(mouth, online):
        return lip_activity(np.where([True, True, False, False], np.nan, mouth), online=online)

    monkeypatch.setattr(conversation, "lip_activity", two_hidden)
    plan = shotcaller.cut(sphere=table.sphere, people="Ana, Ben, Cleo, Dev")
    assert score_table(plan, table.meeting, table.seats, table.stands)["off_screen"] <= 0.15


def test_a_marked_board_gets_a_camera_and_a_place(table):
    marks, pins = ["Whiteboard=-10,5,40,20"], ["camera=2-4:whiteboard"]
    plan = shotcaller.cut(table.mics, sphere=table.sphere, marks=marks, pins=pins)
    (key,) = next(shot for shot in plan.shots if shot.camera == "whiteboard").view
    assert (key.yaw, key.pitch) == (-10, 5)
    assert 40 < key.fov < 70
    assert plan.cast.whiteboard[1] > 2


def test_a_proposal_lists_the_faces_in_order_and_can_be_given_back(table, edit):
    proposal = propose([table.sphere, *table.mics])
    assert (proposal.parts[0].role, proposal.parts[0].people) == ("sphere", [*table.seats])
    assert shotcaller.cut(room=proposal.as_room(), size=SIZE).shots == edit[1].shots


def test_chapters_are_one_camera(table, tmp_path):
    parts = [tmp_path / "GS020001.mov", tmp_path / "GS010001.mov"]
    ffmpeg("-ss", 10, "-i", table.sphere, "-t", 5, "-c", "copy", parts[0])
    ffmpeg("-i", table.sphere, "-t", 10, "-c", "copy", parts[1])
    plan = shotcaller.cut(sphere=parts)
    assert len(plan.cast.people) == 4
    assert [faces_shown(plan, table.seats, t)[0] for t in (3, 13)] == [["Cleo"], ["Dev"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"people": "Ana,Ben"}, "4 people were found in it, but 2 are named"),
        ({"people": "Ana,ana,Cleo,Dev"}, "cannot name a person"),
        ({"marks": ["door=1,2,3,4"]}, "write whiteboard or slides"),
        ({"marks": ["slides=0.5,0.5,0.2,0.2"]}, "in degrees"),
        ({"marks": ["slides=a,b,c,d"]}, "slides"),
        ({"projection": "round"}, "projection"),
        ({"heads": False}, "heads must be watched"),
    ],
)
def test_a_mistake_is_named(table, options, cause):
    with pytest.raises(InputError, match=cause):
        shotcaller.cut(sphere=table.sphere, **options)


def test_footage_that_cannot_serve_is_named(table, tmp_path):
    empty = write_camera(tmp_path / "empty.mov", table.meeting.room()[:32000], size="128x64")
    with pytest.raises(InputError, match=r"empty\.mov: no face was found"):
        shotcaller.cut(sphere=empty)
    again = shutil.copy(empty, tmp_path / "again.mov")
    with pytest.raises(InputError, match="this is a second"):
        shotcaller.cut(sphere=[empty, again], offsets={again: 0, empty: 0})
    with pytest.raises(InputError, match="need a sphere"):
        shotcaller.cut(wide=empty, marks=["slides=0,0,20,20"])


def test_people_who_walk_about_a_real_room_keep_their_cameras(data):
    plan = shotcaller.cut(sphere=data / "sphere/labelled/classroom.mp4")
    labels = np.loadtxt(data / "sphere/labelled/classroom.csv", delimiter=",", skiprows=1)[-90:]
    paths = [view_path(plan.angles[name][0].view, 0, plan.frame_count) for name in plan.cast.names]
    misses = [
        np.abs(sphere.wrap(p[labels[:, 0].astype(int), 0] - labels[:, 1])).mean() for p in paths
    ]
    assert len(paths) == 3
    assert min(misses) < 6
    assert all(np.abs(sphere.wrap(np.diff(path[:, 0]))).max() < 3 for path in paths)
