import numpy as np
import pytest

import shotcaller
from shotcaller.multicam.setup.room import Room
from shotcaller.samples.meeting_sound import SAMPLE_RATE
from shotcaller.verbs.cut import propose
from tests.support.meetings import clocked, simulate, write_camera, write_sound
from tests.support.programs import ffmpeg

SECONDS = 200
HALF_FRAME = 0.02


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """The recorder's file, and the room's sound."""
    turns = [("AB"[turn % 2], 8 * turn + 0.3, 8 * turn + 8) for turn in range(SECONDS // 8)]
    meeting = simulate(turns, seconds=SECONDS)
    path = tmp_path_factory.mktemp("talk") / "recorder.wav"
    return write_sound(path, *map(meeting.microphone, "AB")), meeting.room()


def cut(talk, *files, **options):
    return shotcaller.cut(files, mics={"A": talk[0], "B": talk[0]}, heads=False, **options)


def covered(source):
    return [source.recording_seconds(own) for own in source.span or (0, source.duration)]


def assert_no_shot_lacks_a_picture(plan):
    for shot in plan.shots:
        start, end = covered(plan.source(shot.source))
        assert (
            start - HALF_FRAME <= shot.start / plan.rate < shot.end / plan.rate <= end + HALF_FRAME
        )


@pytest.mark.parametrize(("offset", "drift_ppm"), [(90, 145), (-7.31, -200)])
def test_a_late_and_drifting_copy_is_placed_within_10_ms_at_both_ends(
    talk, tmp_path, offset, drift_ppm
):
    camera = write_camera(tmp_path / "a.mp4", clocked(talk[1], offset, drift_ppm), "-c:a", "aac")
    source = cut(talk, closeups={"A": camera}).source("a")
    for own in (0, source.duration):
        truth = offset + own / (1 + drift_ppm / 1e6)
        assert source.recording_seconds(own) == pytest.approx(truth, abs=0.01)


def test_a_camera_that_restarts_is_one_camera_and_is_not_shown_in_its_gap(talk, tmp_path):
    files = [
        write_camera(tmp_path / name, clocked(talk[1], start, seconds=60), colour="red")
        for name, start in (("C0002.mov", 100.0), ("C0001.mov", 5.0))
    ]
    plan = cut(talk, *files, wide=write_camera(tmp_path / "wide.mov", talk[1]))
    first, second = plan.source("C0001"), plan.source("C0002")
    assert first.camera == second.camera != "wide"
    assert (first.offset, second.offset) == pytest.approx((5, 100), abs=0.01)
    assert plan.frame_count == SECONDS * 25
    assert_no_shot_lacks_a_picture(plan)


def test_each_side_of_a_200_ms_dropout_is_placed(talk, tmp_path):
    lost = slice(100 * SAMPLE_RATE, round(100.2 * SAMPLE_RATE))
    camera = write_camera(tmp_path / "a.mov", np.delete(talk[1], lost))
    plan = cut(talk, closeups={"A": camera}, wide=write_camera(tmp_path / "wide.mov", talk[1]))
    before, after = (source for source in plan.sources if source.camera == "A")
    assert (before.offset, after.offset) == pytest.approx((0, 0.2), abs=0.01)
    assert 99 < covered(before)[1] < 100.05 and 100.15 < covered(after)[0] < 101.2
    assert_no_shot_lacks_a_picture(plan)


def test_frames_missing_from_a_file_are_never_shown(talk, tmp_path):
    missing = "-vf", "select='not(between(t,18,22))'", "-vsync", "vfr"
    camera = write_camera(tmp_path / "a.mkv", clocked(talk[1], seconds=40), *missing)
    plan = cut(talk, closeups={"A": camera}, wide=write_camera(tmp_path / "wide.mov", talk[1]))
    during = [shot for shot in plan.shots if shot.start < 22 * 25 and shot.end > 18 * 25]
    assert {shot.source for shot in during} == {"wide"}


def test_files_that_overlap_only_in_a_chain_are_all_placed(talk, tmp_path):
    files = [
        write_camera(tmp_path / f"{start}.mov", clocked(talk[1], start, seconds=50), colour=colour)
        for start, colour in ((0, "red"), (70, "green"), (35, "blue"))
    ]
    offsets = {part.file.stem: part.offset for part in propose(files, heads=False).parts}
    assert offsets == pytest.approx({"0": 0, "35": 35, "70": 70}, abs=0.01)


def test_a_clip_of_two_turns_is_enough(tmp_path):
    meeting = simulate([("A", 0.5, 5), ("B", 5.5, 10)])
    microphone = write_sound(tmp_path / "a.wav", meeting.microphone("A"))
    cameras = [
        write_camera(tmp_path / f"{name}.mov", clocked(meeting.microphone("B"), start))
        for name, start in (("early", -1.5), ("late", 2))
    ]
    offsets = {p.file.stem: p.offset for p in propose([microphone, *cameras], heads=False).parts}
    assert offsets == pytest.approx({"a": 0, "early": -1.5, "late": 2}, abs=0.01)


def test_a_change_of_talker_in_a_short_clip_is_not_taken_for_drift(data, tmp_path):
    meeting = simulate([("A", 1, 9), ("B", 9.5, 19)], data)
    recorder = write_sound(tmp_path / "recorder.wav", *map(meeting.microphone, "AB"))
    cameras = [write_camera(tmp_path / f"{n}.mov", meeting.room(n)) for n in "AB"]
    assert {part.drift_ppm for part in propose([recorder, *cameras], heads=False).parts} == {0}


def test_steady_tones_place_nothing(tmp_path):
    seconds = np.arange(10 * SAMPLE_RATE) / SAMPLE_RATE
    tones = [0.3 * np.sin(2 * np.pi * hertz * seconds) for hertz in (440, 1000)]
    files = write_sound(tmp_path / "a.wav", tones[0]), write_camera(tmp_path / "b.mov", tones[1])
    with pytest.raises(shotcaller.InputError, match=r"b\.mov: cannot be synced"):
        propose(files, heads=False)


def test_one_recorders_tracks_keep_exactly_one_clock(shoot):
    plan = shotcaller.cut(**shoot.given)
    assert {(s.offset, s.drift_ppm) for s in plan.sources if not s.camera} == {(0, 0)}
    found = {source.camera: source.offset for source in plan.sources if source.camera}
    assert found == pytest.approx(shoot.starts, abs=0.01)


def test_a_far_camera_that_hears_30_ms_late_is_put_right_by_a_trim(shoot, tmp_path):
    far = write_camera(tmp_path / "far.mov", clocked(shoot.meeting.room(), 2 - 0.03))
    plain, trimmed = (
        shotcaller.cut(**shoot.given | {"wide": far}, trims=trims).source("far").offset
        for trims in ((), [f"{far}=0.03"])
    )
    assert (plain, trimmed) == pytest.approx((1.97, 2), abs=0.01)


def test_a_silent_camera_is_placed_by_timecode_or_a_given_offset(shoot, tmp_path):
    wide = tmp_path / "wide.mov"
    ffmpeg("-i", shoot.wide, "-c", "copy", "-timecode", "07:12:33:10", wide)
    stamped = write_camera(tmp_path / "a.mov", None, "-timecode", "07:12:43:20", seconds=20)
    plain = write_camera(tmp_path / "b.mov", seconds=20)
    options = shoot.given | {"wide": wide, "closeups": {"Ana": stamped, "Ben": plain}}
    with pytest.raises(shotcaller.InputError, match=r"b\.mov: .*no sound.*an offset"):
        shotcaller.cut(**options)
    plan = shotcaller.cut(**options, offsets={plain: 12.5})
    assert [plan.source(name).placed_by for name in "ab"] == ["timecode", "given"]
    assert [plan.source(name).offset for name in "ab"] == pytest.approx([8.4, 12.5], abs=0.01)


def test_a_broadcast_wav_places_silent_cameras_by_timecode(shoot, tmp_path):
    recorder, stamp = tmp_path / "recorder.wav", f"time_reference={10 * 3600 * SAMPLE_RATE}"
    ffmpeg("-i", shoot.recorder, "-write_bext", 1, "-metadata", stamp, recorder)
    camera = write_camera(tmp_path / "a.mov", None, "-timecode", "09:59:57:00", seconds=40)
    assert shotcaller.cut([recorder, camera], heads=False).source("a").offset == -3


def test_a_file_that_matches_nothing_is_named(shoot, tmp_path, caplog):
    other = simulate(shoot.meeting.turns, seed=7)
    stray = write_camera(tmp_path / "stray.mov", other.room())
    plan = shotcaller.cut([stray], **shoot.given)
    assert stray not in [source.path for source in plan.sources]
    assert "stray.mov: cannot be synced" in caplog.text
    with pytest.raises(shotcaller.InputError, match=r"stray\.mov: cannot be synced"):
        shotcaller.cut(**shoot.given | {"wide": stray})
    room = Room(files=[stray, shoot.wide, shoot.recorder])
    assert [p.file for p in propose(room, heads=False).parts if p.role == "unused"] == [stray]


def test_synced_files_are_taken_as_they_are(shoot):
    plan = shotcaller.cut(**shoot.given, synced=True)
    assert {(source.offset, source.drift_ppm) for source in plan.sources} == {(0, 0)}
