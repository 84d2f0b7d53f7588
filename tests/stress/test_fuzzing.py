"""A changed file gives a result or a message: never a traceback, a hang or a huge allocation.

`pytest tests/stress/test_fuzzing.py --fuzz 50` tries fifty times as many.
"""

import json
import shutil
from itertools import islice

import pytest

import shotcaller
from tests.exporting.shoots import camera, shoot
from tests.stress import readers
from tests.stress.mutations import of_boxes, of_values, of_words
from tests.support.cameras import box, tagged, textured, with_box
from tests.support.programs import ffmpeg, write_pictures

VIEW = [
    {"frame": 0, "yaw": 170, "pitch": 0, "roll": 0, "fov": 70},
    {"frame": 4, "yaw": -170, "pitch": -80, "roll": 5, "fov": 90},
]
CROP = [{"frame": 0, "x": 0.5, "y": 0.5, "width": 0.5}]
AREA = {"left": 0.5, "top": 0, "right": 1, "bottom": 1}
TRACK = {"source": "m", "channels": [0], "gain_db": 3, "active": [[1, 4]], "idle_db": -20}
PICTURES = {
    "flat": [{}, {"source": "b"}],
    "views": [{"view": VIEW}, {"view": VIEW}],
    "panes": [{"view": VIEW}, {"crop": CROP, "panes": [{"source": "b", "area": AREA}]}],
}
ROOM = """slides = [0.0, 2.6]
[people."Zoë"]
camera = ["a.mp4", 'card\\b.mp4']
microphone = "m.wav"
channel = 1
seat = [0.8, 0.5]
[[cameras]]
file = "b.mp4"
shows = "slides"
[table]
sphere = "a.mp4"
whiteboard = [10, 0, 40, 30]
[timing."b.mp4"]
offset = 12.5
drift_ppm = 20
[style]
longest_shot = 30
"""
PINS = (
    "camera=0-0.4:Ana\nremove=0.25-0.45\nlock=0-9\nin=0.1\nout=1\nview=0.2:10,-5,60\nmove=0.5:0.4\n"
)


@pytest.fixture
def survives(capped, request):
    def check(read, mutate, sample, count):
        count *= request.config.getoption("--fuzz", 1)
        tally, faults = capped(readers.fuzz, read, mutate, sample, count)
        assert not faults, "\n\n".join(faults)
        assert tally["result"], tally

    return check


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    silent = write_pictures(folder / "b.mp4", [textured(128)] * 10, rate=10)
    ffmpeg("-f", "lavfi", "-i", "sine=d=1:r=8000", folder / "m.wav")
    both = "-i", silent, "-i", folder / "m.wav", "-c:v", "copy", "-timecode", "07:12:33:05"
    ffmpeg(*both, "-movflags", "+write_colr", folder / "a.mp4")
    tagged(with_box(folder / "a.mp4", box(b"st3d", bytes(5))), pose=(10, 5, 0))
    return folder


def written(folder, picture):
    first, second = PICTURES[picture]
    piece = {"offset": 0, "drift_ppm": 145, "duration": 1, "span": [0, 1]}
    plan = {
        "version": 1,
        "job": "cut",
        "rate": 10,
        "size": [32, 16],
        "sources": [
            {"id": "a", "path": "a.mp4", "camera": "Ana", "projection": "equirectangular", **piece},
            {"id": "b", "path": "b.mp4", "camera": "Ben", **piece},
            {"id": "m", "path": "m.wav", **piece},
        ],
        "shots": [
            {"source": "a", "start": 3, "end": 5, "reason": "Ana talks", **first},
            {"source": "a", "start": 5, "end": 7, "confidence": 0.5, **second},
        ],
        "sound": {"tracks": [TRACK, {"source": "a"}], "gain_db": 0, "ceiling_db": -1},
        "cast": {
            "people": [
                {"name": "Ana", "microphone": [{"source": "m", "channel": 0}], "seat": [1, 0]},
                {"name": "Ben", "microphone": [{"source": "a"}], "seat": [-1, 0]},
            ],
            "cameras": [{"name": name, "shows": [name]} for name in ("Ana", "Ben")],
            "heads": False,
        },
        "pins": [{"kind": "camera", "start": 0, "end": 5, "camera": "Ana"}],
        "style": {"name": "default", "shortest_shot": 0.2, "longest_shot": 9, "wide": 0.5},
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    return folder / "plan.json"


@pytest.mark.parametrize("mutate", [of_values, of_words])
def test_a_plan(survives, footage, mutate):
    survives(readers.plan, mutate, written(footage, "panes"), 300)


@pytest.mark.parametrize("picture", PICTURES)
def test_exporting_a_plan(survives, footage, picture):
    survives(readers.exported, of_values, written(footage, picture), 100)


def test_rendering_a_plan(survives, footage):
    survives(readers.rendered, of_values, written(footage, "panes"), 100)


def test_solving_a_cut_again(survives, footage):
    survives(readers.replanned, of_values, written(footage, "flat"), 40)


def test_solving_a_pilots_plan_again(survives, footage):
    plan = {
        "job": "pilot",
        "rate": 2,
        "sources": [{"id": "a", "path": "a.mp4", "offset": 0, "level": [5, 0]}],
        "shots": [{"source": "a", "start": 0, "end": 2, "view": VIEW}],
        "pins": [{"kind": "follow", "frame": 1, "yaw": 10, "pitch": 0}],
        "style": {"fov": 70},
    }
    (footage / "pilot.json").write_text(json.dumps(plan))
    survives(readers.replanned, of_values, footage / "pilot.json", 15)


def test_pins(survives, footage):
    written(footage, "flat")
    (footage / "pins.txt").write_text(PINS)
    survives(readers.pins, of_words, footage / "pins.txt", 300)


def test_a_room(survives, footage):
    (footage / "room.toml").write_text(ROOM)
    survives(readers.room, of_words, footage / "room.toml", 300)


def test_a_camera_path(survives, footage):
    path = shotcaller.export(written(footage, "views"), footage / "path.csv")
    survives(readers.camera_path, of_words, path, 300)


def test_an_editors_shots(survives, tmp_path):
    (tmp_path / "shots.csv").write_text("start,end,camera\n0,4.5,Closeup1\n4.5,9,Zoë\n")
    survives(readers.shots, of_words, tmp_path / "shots.csv", 100)


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (readers.subject, "sphere/labelled/classroom.csv"),
        (readers.gaze, "meetings/gaze/IS1000a.csv"),
        (readers.turns, "meetings/turns/IS1000a.csv"),
        (readers.heads, "meetings/pose/IS1000a.csv"),
    ],
)
def test_real_labels(survives, data, tmp_path, read, name):
    with (data / name).open() as file:
        (tmp_path / "labels.csv").write_text("".join(islice(file, 8)))
    survives(read, of_words, tmp_path / "labels.csv", 150)


def test_an_edl_of_ours(survives, tmp_path):
    edit = shoot([("a", 0, 50), ("b", 50, 99)], a=camera("a.mov", channels=[2]), b=camera("b.mov"))
    (tmp_path / "edit.edl").write_text(edit.text(".edl"))
    survives(readers.edl, of_words, tmp_path / "edit.edl", 150)


@pytest.mark.parametrize("name", ["avid_example", "premiere_example"])
def test_an_editors_edl(survives, data, tmp_path, name):
    sample = shutil.copyfile(data / f"timelines/{name}.edl", tmp_path / "cut.edl")
    survives(readers.edl, of_words, sample, 100)


def test_a_tagged_sphere(survives, footage):
    survives(readers.sphere, of_boxes, footage / "a.mp4", 100)


def test_a_real_tagged_sphere(survives, data, tmp_path):
    real = data / "sphere/formats/gvr/testRoom1_1080Stereo.mp4"
    survives(readers.recognised_sphere, of_boxes, shutil.copyfile(real, tmp_path / "real.mp4"), 8)
