"""A tilted camera: its pose, a user's level, and the sound that goes with them."""

import shutil
import struct

import numpy as np
import pytest
from scipy.io import wavfile

import shotcaller
from shotcaller.geometry import sphere
from shotcaller.media.warp import turned
from shotcaller.piloting.recording import open_recording
from shotcaller.rendering.mix import programme_sound
from shotcaller.timeline.keyframes import programme_path
from shotcaller.timeline.plan import Plan, Shot, ViewKey
from shotcaller.verbs.arguments import as_level
from tests.support.cameras import box, psnr, reprojected, tagged, views_of, with_box
from tests.support.programs import ffmpeg, write_pictures
from tests.support.spheres import misses, scene

VIEWS = [(0, 0, 0, 70), (120, 30, 0, 70)]


@pytest.mark.parametrize("projection", ["e:w=1024:h=512", "c3x2:out_frot=002200:w=864:h=576"])
def test_a_pose_stands_a_tilted_camera_upright(tmp_path, panorama, projection):
    clip = reprojected(panorama, tmp_path / "a.mp4", f"{projection}:yaw=40:pitch=12.5:roll=-20")
    kind = (b"equi", (0, 0, 0, 0)) if projection[0] == "e" else (b"cbmp", (0, 0))
    tagged(clip, *kind, pose=(40, 12.5, -20))
    assert psnr(views_of(clip, VIEWS), views_of(panorama, VIEWS)) > 33
    (ours,), (theirs,) = (open_recording([each]).panoramas([0]) for each in (clip, panorama))
    assert psnr(ours.unrolled(0, 512), theirs.unrolled(0, 512)) > 33


def test_a_level_does_the_same_for_a_path(tmp_path, panorama):
    clip = reprojected(panorama, tmp_path / "a.mp4", "e:pitch=-15:roll=90")
    assert psnr(views_of(clip, VIEWS, level="-15,90"), views_of(panorama, VIEWS)) > 33


@pytest.mark.parametrize("level", ["5", "a,b", "100,0", "nan,0", "1,2,3"])
def test_a_level_that_is_not_two_angles_is_refused(level):
    with pytest.raises(shotcaller.InputError, match="PITCH,ROLL"):
        as_level(level)


def test_a_levelled_pilot_is_upright_and_takes_its_pins_as_a_player_shows_them(tmp_path):
    def skater(now):
        return 80 + 8 * now, -5, 35

    tilt = sphere.orientation(0, 10, 60)
    frames = [turned(image, tilt.T) for image in scene(1.5, skater, width=640, rate=10)]
    clip = write_pictures(tmp_path / "a.mp4", frames, rate=10)
    yaw, pitch = map(float, sphere.angles(tilt.T @ sphere.direction(80, -5)))
    plan = shotcaller.pilot(
        clip, tmp_path / "out", level="10,60", follow=[(0, yaw, pitch)], render=False
    )
    level = sphere.turned_path(tilt, programme_path(plan))
    assert np.abs(level[:, 2]).max() < 1 and misses(level, skater, rate=10).max() < 20
    pinned = shotcaller.replan(tmp_path / "out", pins=["view=1:-30,20"])
    assert programme_path(pinned)[10, :2] == pytest.approx([-30, 20], abs=0.01)


def field(yaw, pitch=0):
    """W, Y, Z and X of a tone from one direction. AmbiX counts its azimuth to the left."""
    azimuth, elevation = np.radians([-yaw, pitch])
    level = np.cos(elevation)
    gains = [1, np.sin(azimuth) * level, np.sin(elevation), np.cos(azimuth) * level]
    return tone(1000) * gains


def tone(hertz):
    return 0.2 * np.sin(2 * np.pi * hertz * np.arange(9600)[:, None] / 48_000)


def sounding(path, panorama, *streams):
    arguments = []
    for number, channels in enumerate(streams):
        wavfile.write(path.with_name(f"{number}.wav"), 48_000, channels.astype(np.float32))
        arguments += ["-i", path.with_name(f"{number}.wav")]
    maps = [part for number in range(len(streams) + 1) for part in ("-map", number)]
    ffmpeg("-i", panorama, *arguments, *maps, "-c:v", "copy", "-c:a", "pcm_s32le", path)
    return path


def heard(clip, yaw, pitch=0, roll=0, hertz=1000):
    """How loud a tone is on the left and on the right."""
    recording = open_recording([clip], "equirectangular")
    view = ViewKey(frame=0, yaw=yaw, pitch=pitch, roll=roll, fov=70)
    shot = Shot(source=recording.sources[0].id, start=0, end=3, view=[view])
    plan = Plan(rate=recording.rate, sources=recording.sources, shots=[shot])
    sound = np.concatenate(list(programme_sound(plan, recording.footage, recording.mix)))
    return np.abs(np.fft.rfft(sound, axis=0)[hertz // 10]) / (0.1 * len(sound))


def test_a_sound_is_heard_on_the_side_of_the_view_where_it_is_seen(tmp_path, panorama):
    clip = sounding(tmp_path / "a.mov", panorama, field(60))
    assert heard(clip, -5) == pytest.approx([0.18, 1], abs=0.02)
    assert heard(clip, 125) == pytest.approx([1, 0.18], abs=0.02)
    assert heard(clip, 60) == pytest.approx([0.71, 0.71], abs=0.02)
    above = sounding(tmp_path / "b.mov", panorama, field(0, 90))
    assert heard(above, 0, roll=90) == pytest.approx([0.95, 0.05], abs=0.02)


def test_the_sound_turns_with_the_pose(tmp_path, panorama):
    clip = tagged(sounding(tmp_path / "a.mov", panorama, field(0)), pose=(65, 0, 0))
    assert heard(clip, 0) == pytest.approx([0.18, 1], abs=0.02)


def test_the_sound_field_beside_a_stereo_track_is_the_one_heard(tmp_path, panorama):
    clip = sounding(tmp_path / "a.mov", panorama, tone(500) * [1, 1], field(65))
    assert heard(clip, 0) == pytest.approx([0.18, 1], abs=0.02)
    assert heard(clip, 0, hertz=500).max() < 0.01


@pytest.mark.parametrize(("yaw", "has_tag"), [(90, True), (30, False)])
def test_head_locked_channels_stay_where_they_are(tmp_path, panorama, yaw, has_tag):
    clip = sounding(tmp_path / "a.mov", panorama, np.hstack([field(yaw), tone(500) * [1, 0]]))
    if has_tag:
        with_box(clip, box(b"SA3D", struct.pack(">2BI2B7I", 0, 0, 1, 0, 0, 6, *range(6))), track=1)
    assert heard(clip, yaw + 65) == pytest.approx([1, 0.18], abs=0.02)
    assert heard(clip, 180, hertz=500) == pytest.approx([1, 0], abs=0.02)


def test_true_surround_sound_is_not_taken_for_a_sound_field(tmp_path, panorama):
    surround = tone(1000) * [1, 1, 1, 0, 1, 1] + tone(60) * [0, 0, 0, 1, 0, 0]
    clip = sounding(tmp_path / "a.mov", panorama, surround)
    assert not any(track.ambisonic for track in open_recording([clip]).mix.tracks)


@pytest.mark.parametrize(
    "names",
    [
        ["GS010007.mp4", "gs020007.MP4", "GS100007.mp4", "GS010008.mp4", "GS020008.mp4"],
        ["GOPR0007.MP4", "GP010007.MP4", "GOPR0008.MP4"],
        [
            f"VID_20240501_{at}_00_{n}.mp4"
            for at, n in [("091500", "011"), ("091500", "012"), ("100200", "001")]
        ],
    ],
)
def test_chapters_are_ordered_by_recording_first(tmp_path, panorama, names):
    given = [shutil.copy(panorama, tmp_path / name) for name in sorted(names, reverse=True)]
    sources = open_recording(given, "equirectangular").sources
    assert [source.path.name for source in sources] == names
    assert [source.offset for source in sources] == pytest.approx(0.2 * np.arange(len(names)))
