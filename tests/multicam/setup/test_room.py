import pytest

import shotcaller
from shotcaller.multicam.setup.room import load_room

ROOM = """
preset = "ami"
[people.Ana]
camera = "cam_ana.mov"
microphone = "ZOOM0001.WAV"
channel = 1
seat = "C"
[people.Ben]
camera = "cam_ben.mov"
microphone = "ZOOM0001.WAV"
channel = 2
[people.Cleo]
microphone = "mic_cleo.wav"
seat = [0.0, -1.5]
[[cameras]]
file = "cam_wide.mov"
[[cameras]]
file = "cam_cleo.mov"
shows = ["cleo", "whiteboard"]
name = "board"
[timing."cam_ben.mov"]
offset = 2.25
[style]
name = "calm"
"""


@pytest.fixture(scope="module")
def room(shoot):
    (shoot.folder / "room.toml").write_text(ROOM)
    return shoot.folder / "room.toml"


def test_a_room_says_who_and_what_is_where(room):
    plan = shotcaller.cut(room=room, heads=False)
    ana, ben, cleo = plan.cast.people
    assert (ana.microphone[0].channel, ben.microphone[0].channel) == (0, 1)
    assert (ana.seat, ben.seat, cleo.seat) == ((0.8, -0.5), (0.8, 0.5), (0, -1.5))
    assert {camera.name: camera.shows for camera in plan.cast.cameras} == {
        "Ana": ["Ana"],
        "Ben": ["Ben"],
        "wide": ["Ana", "Ben", "Cleo"],
        "board": ["Cleo", "whiteboard"],
    }
    assert (plan.source("cam_ben").offset, plan.style.name) == (2.25, "calm")


def test_flags_override_the_room(room, shoot):
    plan = shotcaller.cut(
        room=room, closeups={"ana": shoot.closeups["Cleo"]}, style="lively", heads=False
    )
    assert (plan.source("cam_cleo").camera, plan.style.name) == ("Ana", "lively")
    assert "cam_ana" not in [source.id for source in plan.sources]


def test_a_room_saved_on_windows_reads_the_same(room):
    windows = room.with_name("windows.toml")
    text = ROOM.replace("camera =", "Camera =").replace('"mic_cleo.wav"', r"'.\mic_cleo.wav'")
    windows.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load_room(windows) == load_room(room)


def test_people_who_share_a_recorder_take_its_channels_in_the_order_given(shoot):
    closeups = dict(reversed(shoot.closeups.items()))
    plan = shotcaller.cut(
        closeups=closeups, mics=dict.fromkeys(shoot.mics, shoot.recorder), heads=False
    )
    assert {p.name: p.microphone[0].channel for p in plan.cast.people} == {
        "Ana": 0,
        "Ben": 1,
        "Cleo": 2,
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[people.Ana]\ncamra = 'a.mov'", "people.Ana.camra"),
        ("[people.slides]", "'slides' cannot name a person"),
        ("people = ", "not valid TOML"),
        ("".join(f"[people.P{n}]\n" for n in range(11)), "limit of 10 people"),
    ],
)
def test_a_faulty_room_is_named_with_its_fault(tmp_path, text, problem):
    (tmp_path / "room.toml").write_text(text)
    with pytest.raises(shotcaller.InputError, match=f"room.toml: .*{problem}"):
        shotcaller.cut(room=tmp_path / "room.toml")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"closeups": ["cam_ana.mov"]}, "write NAME=FILE"),
        ({"closeups": ["Ana=mic_ana.wav"]}, "mic_ana.wav: given as a camera, but it has no video"),
        ({"wide": "cam_wide.mov", "mics": ["Ana=ZOOM0001.WAV:4"]}, "has 3 channels"),
        ({"files": "mic_ana.wav"}, "no camera among the files"),
        ({"files": "lost.mov"}, "lost.mov: no such file"),
        ({"files": "cam_ana.mov", "style": "wild"}, "style 'wild': use one of default"),
        ({"files": "cam_ana.mov", "seating": "pub"}, "preset 'pub': use one of ami"),
        ({"files": "cam_ana.mov", "shortest_shot": 5, "longest_shot": 6}, "at least twice"),
        ({"files": "cam_ana.mov", "offsets": ["cam_ben.mov=2"]}, "not among the footage"),
        ({}, "give the cameras"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused(shoot, monkeypatch, options, problem):
    monkeypatch.chdir(shoot.folder)
    with pytest.raises(shotcaller.InputError, match=problem):
        shotcaller.cut(**options)
