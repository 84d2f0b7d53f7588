"""A screen feed, where no head is seen to turn to it."""

import pytest

import shotcaller
from shotcaller.media.probe import probe
from shotcaller.multicam.observe.slides import changes_in
from tests.support import meetings


def write_slides(path, *options):
    """A new slide at 12 s and a new line at 27 s. A pointer wanders, and a film starts at 38 s."""
    drawn = [
        "drawbox=20:20:200:60:blue:fill:enable='gte(t,12)'",
        "drawbox=20:120:160:8:black:fill:enable='gte(t,27)'",
        "drawbox=290:150:5:5:red:fill:enable='lt(mod(t,7),3)'",
        "hue=H=9*t:enable='gte(t,38)'",
    ]
    picture = {"seconds": 44, "colour": "white", "size": "320x180", "rate": 10}
    return meetings.write_camera(path, None, "-vf", ",".join([*drawn, *options]), **picture)


def test_a_slide_or_a_line_is_new_but_a_pointer_is_not_and_a_film_only_once(tmp_path):
    found = changes_in(probe(write_slides(tmp_path / "slides.mp4"))).seconds
    assert found == pytest.approx([12, 27, 38], abs=0.3)


@pytest.mark.parametrize("online", [False, True])
def test_a_new_slide_is_shown_and_then_the_speaker_again(shoot, tmp_path, online):
    slides = write_slides(tmp_path / "slides.mp4")
    plan = shotcaller.cut(**shoot.given, slides=slides, synced=True, online=online)
    shown = meetings.on_screen(plan, 44)
    assert [shown[25 * at] for at in (7, 14, 21, 29, 35)] == [
        "Ana",
        "slides",
        "Cleo",
        "slides",
        "Cleo",
    ]
    assert "A new slide" in [shot.reason for shot in plan.shots]


def test_a_bare_screen_recording_has_a_picture_while_it_writes_no_frames(shoot, tmp_path):
    path, still = tmp_path / "screen.mkv", ("-vf", "select='not(between(t,5,20))'", "-vsync", "vfr")
    meetings.write_camera(path, None, *still, seconds=44)
    plan = shotcaller.cut([path], **shoot.given, synced=True)
    assert [source.span for source in plan.sources if source.camera == "slides"] == [None]
