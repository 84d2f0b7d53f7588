import re
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import shotcaller
from shotcaller.progress import silent
from shotcaller.samples.meeting import write_meeting
from tests.support import meetings, programs

LEVELS = {"Ana": (1, 0, 0), "Ben": (0, 1, 0), "Cleo": (0, 0, 1), "wide": (1, 1, 0)}


@pytest.fixture(scope="module")
def edit(shoot, tmp_path_factory):
    """The folder that the command wrote, and what it printed."""
    folder = tmp_path_factory.mktemp("edit")
    flags = [f"--closeup={name}={path}" for name, path in shoot.closeups.items()]
    result = programs.shotcaller("cut", *flags, *shoot.mics.values(), shoot.wide, "-o", folder)
    return folder, result.stdout


def cuts(plan):
    return [(plan.source(shot.source).camera, shot.start) for shot in plan.shots]


def test_the_command_fills_its_folder_and_shows_its_guess(edit):
    folder, printed = edit
    assert {path.name for path in folder.iterdir()} == {
        *("plan.json", "video.mp4", "overview.png"),
        *("edit.edl", "edit.xml", "edit.fcpxml", "edit.otio"),
    }
    assert re.search(r"mic_ben\.wav +Ben's microphone +guessed", printed)
    assert Image.open(folder / "overview.png").width == 1600


def test_every_rendered_frame_comes_from_the_planned_camera(edit):
    plan = shotcaller.load_plan(edit[0])
    seen = programs.pictures(edit[0] / "video.mp4", "rgb24")[:, 18, 32] > 80
    planned = [LEVELS[camera] for camera in meetings.on_screen(plan, plan.frame_count / 25)]
    assert np.array_equal(seen, planned)


def test_the_mix_is_at_minus_16_lufs_with_every_voice_as_loud(edit, shoot):
    command = ["ffmpeg", "-i", edit[0] / "video.mp4", "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True).stderr.split("Summary")[-1]
    assert float(re.search(r"I: +(\S+)", summary)[1]) == pytest.approx(-16, abs=0.7)
    assert float(re.search(r"Peak: +(-\S+)", summary)[1]) <= -1
    sound = programs.samples(edit[0] / "video.mp4")
    levels = [sound[48000 * start : 48000 * (start + 5)].std() for start in (2, 11, 19)]
    assert 20 * np.log10(max(levels) / min(levels)) < 2.5


def test_idle_microphones_are_ducked(edit):
    tracks = shotcaller.load_plan(edit[0]).sound.tracks
    for second, speaker in ((7, "mic_ana"), (13, "mic_ben"), (34, "mic_cleo")):
        opened = [t.source for t in tracks if any(a <= 25 * second < b for a, b in t.active)]
        assert opened == [speaker]


def test_bad_input_exits_with_status_2_and_one_message(tmp_path):
    (tmp_path / "notes.mov").write_text("not a film")
    result = programs.shotcaller("cut", tmp_path / "notes.mov", "-o", tmp_path / "out", status=2)
    assert result.stderr == f"Error: {tmp_path / 'notes.mov'}: not a video or sound file\n"


def test_replanning_keeps_the_edit_and_honours_pins(edit):
    plan = shotcaller.load_plan(edit[0])
    assert shotcaller.replan(plan) == plan
    pinned = shotcaller.replan(plan, pins=["camera=11-14:wide", "remove=20-22"])
    assert set(meetings.on_screen(pinned, 44)[275:350]) == {"wide"}
    assert pinned.ranges == [(0, 500), (550, plan.frame_count)]
    assert shotcaller.replan(pinned, style="calm").pins == pinned.pins


def test_correcting_who_is_who_moves_the_shots(edit):
    plan = shotcaller.load_plan(edit[0])
    swap = {"Ana": ["Cleo"], "Cleo": ["Ana"]}
    cameras = [c.model_copy(update={"shows": swap.get(c.name, c.shows)}) for c in plan.cast.cameras]
    cast = plan.cast.model_copy(update={"cameras": cameras})
    corrected = shotcaller.replan(plan.model_copy(update={"cast": cast}))
    assert [name for name, _ in cuts(corrected)] == ["Cleo", "Ben", "Ana", "Cleo", "Ana", "Ben"]


def test_correcting_an_offset_moves_the_cuts_and_the_ducking(edit):
    plan = shotcaller.load_plan(edit[0])
    sources = [s if s.camera else s.model_copy(update={"offset": -1.0}) for s in plan.sources]
    corrected = shotcaller.replan(plan.model_copy(update={"sources": sources}))
    assert corrected.shots[2].start == pytest.approx(plan.shots[2].start - 25, abs=1)
    before, after = (each.sound.tracks[2].active[-1][0] for each in (plan, corrected))
    assert after == pytest.approx(before - 25, abs=1)


def test_a_correction_that_cannot_work_says_why(edit):
    plan = shotcaller.load_plan(edit[0])
    feed = plan.cast.people[0].microphone[0].model_copy(update={"channel": 3})
    people = [plan.cast.people[0].model_copy(update={"microphone": [feed]}), *plan.cast.people[1:]]
    cast = plan.cast.model_copy(update={"people": people})
    with pytest.raises(shotcaller.InputError, match="has 1 sound channels, and 4 are needed"):
        shotcaller.replan(plan.model_copy(update={"cast": cast}))
    cast = plan.cast.model_copy(update={"people": plan.cast.people[1:]})
    with pytest.raises(shotcaller.InputError, match="shows 'Ana', who is not among the people"):
        shotcaller.replan(plan.model_copy(update={"cast": cast}))


def test_an_online_edit_does_not_depend_on_what_comes_later(shoot, tmp_path):
    short = {name: tmp_path / path.name for name, path in shoot.mics.items()}
    for name, path in short.items():
        programs.ffmpeg("-i", shoot.mics[name], "-t", 30, path)
    whole, start = (
        shotcaller.cut(**shoot.given | {"mics": mics}, online=True, synced=True)
        for mics in (shoot.mics, short)
    )
    assert len(cuts(start)) >= 4 and cuts(start) == cuts(whole)[: len(cuts(start))]


def test_mixed_sizes_and_rates_give_the_main_cameras_format(shoot, tmp_path):
    formats = {
        "Ana": ("96x54", "30000/1001"),
        "Ben": ("36x64", 60),
        "Cleo": ("64x48", "30000/1001"),
    }
    cameras = {
        name: meetings.write_camera(tmp_path / f"{name}.mp4", seconds=20, size=size, rate=rate)
        for name, (size, rate) in formats.items()
    }
    plan = shotcaller.cut(
        [], tmp_path / "out", closeups=cameras, mics=shoot.mics, synced=True, heads=False
    )
    assert (plan.rate, plan.size) == (Fraction(30000, 1001), (96, 54))
    assert len(programs.pictures(tmp_path / "out" / "video.mp4")) == plan.frame_count


def test_the_demos_meeting_is_cut_from_its_bare_files(tmp_path):
    plan = shotcaller.cut(write_meeting(tmp_path, silent))
    assert plan.cast.names == ["Ana", "Ben", "Cleo"]
    assert [name for name, _ in cuts(plan)] == ["Ana", "Ben", "wide", "Cleo", "Ana"]
