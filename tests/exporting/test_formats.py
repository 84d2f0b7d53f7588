"""What holds in all four formats."""

from fractions import Fraction

import pytest

from shotcaller import InputError
from shotcaller.timeline.plan import Mix
from tests.exporting.readers import by_frame, read
from tests.exporting.shoots import SUFFIXES, camera, microphone, shoot

pytestmark = pytest.mark.parametrize("suffix", SUFFIXES)
VIEW = {"view": [{"frame": 0, "yaw": 10, "pitch": 0, "fov": 70}]}


def test_source_times_include_the_timecode_and_record_times_do_not(suffix):
    edit = shoot(
        [("a", 0, 125), ("b", 125, 200)],
        a=camera("a.mov", timecode="07:12:33:10"),
        b=(camera("b.mov"), {"offset": 2.0}),
    )
    first = ((7 * 60 + 12) * 60 + 33) * 25 + 10
    assert read(edit.text(suffix), suffix).picture == [
        ("a.mov", 0, 125, first),
        ("b.mov", 125, 75, 75),
    ]


@pytest.mark.parametrize(
    ("rate", "label", "first"),
    [
        ("30000/1001", "01:00:00;00", 107892),
        ("60000/1001", "01:00:00;00", 215784),
        ("60000/1001", "01:00:00:00", 216000),
        ("24000/1001", "00:00:00:00", 0),
    ],
)
def test_ntsc_rates_count_exactly(suffix, rate, label, first):
    only = camera("a.mov", 4000, rate, timecode=label)
    edit = shoot([("a", 0, 86400), ("a", 86400, 86500)], rate, a=only)
    assert read(edit.text(suffix), suffix, rate).picture == [
        ("a.mov", 0, 86400, first),
        ("a.mov", 86400, 100, first + 86400),
    ]


def test_a_removed_range_leaves_picture_and_sound_together(suffix):
    voice = microphone("m.wav", time_reference_seconds=Fraction(36000))
    edit = shoot([("a", 10, 50), ("a", 100, 130)], a=camera("a.mov"), m=(voice, {"offset": 1.0}))
    picture, (sound,) = read(edit.text(suffix), suffix)
    assert picture == [("a.mov", 0, 40, 10), ("a.mov", 40, 30, 100)]
    assert sound == [("m.wav", 15, 25, 900_000), ("m.wav", 40, 30, 900_075)]


def test_a_camera_that_restarts_has_each_piece_in_its_place(suffix):
    edit = shoot(
        [("a1", 0, 100), ("b", 100, 160), ("a2", 160, 200)],
        a1=(camera("a1.mov", 4, channels=[1]), {"camera": "A"}),
        a2=(camera("a2.mov", 9, channels=[1]), {"camera": "A", "offset": 6.0}),
        b=camera("b.mov"),
    )
    picture, (sound,) = read(edit.text(suffix), suffix)
    assert picture == [("a1.mov", 0, 100, 0), ("b.mov", 100, 60, 100), ("a2.mov", 160, 40, 10)]
    assert by_frame(sound) == by_frame(
        [picture[0], picture[2]._replace(record=150, length=50, source=0)]
    )


def test_a_file_with_a_dropout_is_one_reel_in_two_places(suffix):
    file = camera("a.mov", 8, channels=[1])
    edit = shoot(
        [("a1", 0, 100), ("b", 100, 105), ("a2", 105, 150)],
        a1=(file, {"camera": "A", "span": (0, 4)}),
        a2=(file, {"camera": "A", "span": (4, 8), "offset": 0.2}),
        b=camera("b.mov"),
    )
    picture, (sound,) = read(edit.text(suffix), suffix)
    assert sound == picture[::2] == [("a.mov", 0, 100, 0), ("a.mov", 105, 45, 100)]


def test_where_pieces_overlap_a_shot_gets_the_one_it_names(suffix):
    edit = shoot(
        [("a1", 0, 60), ("a2", 60, 80), ("a1", 80, 90)],
        a1=(camera("a1.mov", 4), {"camera": "A"}),
        a2=(camera("a2.mov", 4), {"camera": "A", "offset": 2.0}),
    )
    shown = [(clip.file, clip.source) for clip in read(edit.text(suffix), suffix).picture]
    assert shown == [("a1.mov", 0), ("a2.mov", 10), ("a1.mov", 80)]


@pytest.mark.parametrize("drift_ppm", [200, -145])
def test_drifting_sources_stay_within_half_a_frame_for_three_hours(suffix, drift_ppm):
    clock = {"offset": -12.345, "drift_ppm": drift_ppm}
    edit = shoot(
        [("a", 0, 100_000), ("a", 100_500, 270_000)],
        a=(camera("a.mov", 11_000), clock),
        m=(microphone("m.wav", 11_000), clock),
    )
    picture, (sound,) = read(edit.text(suffix), suffix)
    for clips in (picture, sound):
        assert sum(clip.length for clip in clips) == 269_500
        assert len(clips) < 60
        for clip in clips:
            for step in (0, clip.length - 1):
                frame = clip.record + step + 500 * (clip.record >= 100_000)
                true = (frame + 12.345 * 25) * (1 + drift_ppm / 1e6)
                assert abs(clip.source + step - true) <= 0.502


@pytest.mark.parametrize("rate", [50, 24, "30000/1001"])
def test_a_source_at_another_rate_keeps_real_time(suffix, rate):
    other = camera("b.mov", 600, rate, (1280, 720))
    edit = shoot([("a", 0, 1000), ("b", 1000, 9000)], a=camera("a.mov"), b=(other, {"offset": 3.0}))
    clip = read(edit.text(suffix), suffix).picture[1]
    assert clip[:3] == ("b.mov", 1000, 8000)
    assert clip.source == pytest.approx(925, abs=0.5)


def test_a_shot_that_overhangs_its_file_holds_the_last_frame(suffix):
    edit = shoot([("a", 0, 51)], a=camera("a.mov", 2))
    assert read(edit.text(suffix), suffix).picture == [("a.mov", 0, 50, 0), ("a.mov", 50, 1, 49)]


def test_a_shot_where_its_camera_has_no_picture_is_refused(suffix):
    with pytest.raises(InputError, match=r"a\.mov: the shot at frame 0 needs -5\.00"):
        shoot([("a", 0, 50)], a=(camera("a.mov"), {"offset": 5.0})).text(suffix)


def test_a_channel_that_the_file_lacks_is_refused(suffix):
    mix = Mix(tracks=[{"source": "m", "channels": [2]}])
    with pytest.raises(InputError, match=r"m\.wav: has 1 sound channels, and 3 are needed"):
        shoot([("a", 0, 50)], sound=mix, a=camera("a.mov"), m=microphone("m.wav")).text(suffix)


def test_each_of_ten_microphones_gets_a_track(suffix):
    voices = {f"m{number}": microphone(f"m{number}.wav") for number in range(10)}
    sound = read(shoot([("a", 0, 50)], a=camera("a.mov"), **voices).text(suffix), suffix).sound
    assert sound == [[(f"{name}.wav", 0, 50, 0)] for name in voices]


@pytest.mark.parametrize(
    "more",
    [
        VIEW,
        {"crop": [{"frame": 0, "x": 0.5, "y": 0.5, "width": 0.5}]},
        {"panes": [{"source": "a"}]},
    ],
)
def test_views_crops_and_panes_refer_to_the_render(suffix, more):
    sphere = camera("sphere.mp4", size=(3840, 1920), channels=[4], timecode="09:00:00:00")
    text = shoot([("a", 20, 50, more), ("a", 90, 100)], a=sphere).text(suffix)
    picture, sound = read(text, suffix)
    assert picture == sound[0] == [("video.mp4", 0, 30, 0), ("video.mp4", 30, 10, 30)]
    assert "sphere.mp4" not in text


def test_users_text_stays_text(suffix):
    forged = "002  EVIL     V     C        00:00:00:00 00:00:01:00 01:00:09:00 01:00:10:00"
    nasty = f'Zoë & <李> "q" ]]>\x00\x1b\x85\u2028\uffff\r\n{forged}'
    edit = shoot(
        [("a", 0, 50, {"reason": nasty})],
        a=(camera("R&D\n001 é\udcff.mov", channels=[1]), {"camera": nasty}),
    )
    text = edit.text(suffix).encode().decode()
    assert [clip[1:] for clip in read(text, suffix).picture] == [(0, 50, 0)]
    assert "Zoë" in text
    assert "李" in text
    assert all(character.isprintable() or character in "\n\t" for character in text)


def test_the_same_plan_gives_the_same_text(suffix):
    def text():
        sources = {name: camera(f"{name}.mov", channels=[2]) for name in "abc"}
        return shoot([("b", 0, 5), ("a", 5, 9)], **sources).text(suffix)

    assert text() == text()
