import numpy as np
import pytest

from shotcaller.media.probe import probe
from shotcaller.multicam.observe.heads import observer
from shotcaller.multicam.observe.heads.follow import HeadFollower
from shotcaller.multicam.observe.heads.observer import observe_heads
from shotcaller.multicam.observe.heads.orientation import ORIENTATIONS
from shotcaller_inference.backend import default_backend
from tests.support.closeups import canvas_of, closeup_frames, heads_in
from tests.support.programs import ffmpeg

# Model-labelled: the range of yaw in the middle frame of each strip.
YAWS = {
    "ES2005d-C-1142.25-1146.29": (30, 75),
    "ES2006b-C-2148.70-2151.95": (-20, 20),
    "ES2013c-C-2185.78-2189.33": (-20, 20),
    "ES2013c-D-747.50-750.60": (-110, -65),
}
EMPTY = "ES2009a-D-416.81-420.40", "IS1000d-A-1355.46-1360.22", "TS3008d-A-1053.78-1057.39"


def watched(path):
    return observe_heads(probe(path), default_backend())


@pytest.mark.parametrize("name", YAWS)
def test_yaw_follows_a_real_head_into_profile_and_through_a_mirror(data, name):
    picture, (low, high) = closeup_frames(data)[name][1], YAWS[name]
    (head,), (mirrored,) = heads_in(picture), heads_in(picture[:, ::-1])
    assert low < head.yaw_degrees < high
    assert low < -mirrored.yaw_degrees < high


@pytest.mark.parametrize(
    ("name", "side"), [("IS1008d-B-105.76-109.92", 1), ("TS3008b-D-1390.31-1395.23", -1)]
)
def test_a_profile_that_the_mesh_misses_is_still_measured(data, name, side):
    (head,) = heads_in(closeup_frames(data)[name][1])
    assert head.lips is None
    assert side * head.yaw_degrees > 30


def test_pitch_grows_upward(data):
    frames = closeup_frames(data)
    (up,) = heads_in(frames["ES2010b-B-1041.20-1045.82"][1])
    (down,) = heads_in(frames["TS3012c-A-689.65-693.40"][1])
    assert up.pitch_degrees > 10 > -10 > down.pitch_degrees


@pytest.mark.parametrize("name", EMPTY)
def test_an_empty_seat_has_no_head(data, name):
    assert heads_in(closeup_frames(data)[name][1]) == []


def test_people_keep_their_numbers_when_one_leaves_and_returns(data):
    frames = closeup_frames(data)
    left, right = frames["ES2006b-C-2148.70-2151.95"][1], frames["TS3012c-A-689.65-693.40"][1]
    both, one = (canvas_of(np.hstack([each, right])) for each in (left, 0 * left))
    follower, sides = HeadFollower(both.aspect, default_backend()), []
    for seconds, canvas in enumerate([both] * 2 + [one] * 14 + [both] * 4):
        heads = follower.step(canvas, seconds)
        sides.append([head and head.window.centre.real > both.aspect / 2 for head in heads])
    assert sorted(sides[0]) == [False, True]
    assert sides[3] == sides[15] == [side or None for side in sides[0]]
    assert sides[-1] == sides[0]


def test_everyone_in_a_real_group_is_turned_to_its_middle(data):
    tracks = watched(data / "people" / "group_wide.mp4")
    assert tracks.people_count == 5
    assert tracks.present.mean() > 0.8
    assert (np.diff(np.nanmedian(tracks.box[..., 0], axis=0)) > 0).all()
    usual = [ORIENTATIONS[index] for index in np.nanmean(tracks.orientations, axis=0).argmax(1)]
    assert (usual[0], usual[3], usual[4]) == ("R", "L", "L")


@pytest.mark.parametrize(
    "options",
    [
        ("-pix_fmt", "yuv422p10le"),
        ("-vf", "scale=240:288,setsar=3/2"),
        ("-vf", "pad=360:640:0:0", "-r", "60000/1001"),
    ],
    ids=["deep", "anamorphic", "tall"],
)
def test_a_talking_head_is_measured_alike_in_any_format(data, tmp_path, options):
    original = data / "meetings" / "faces" / "bbaf2n.mpg"
    ffmpeg("-i", original, "-an", *options, "-preset", "ultrafast", tmp_path / "face.mp4")
    tracks, expected = watched(tmp_path / "face.mp4"), watched(original)
    assert tracks.people_count == 1
    assert np.abs(tracks.angles_degrees[:14] - expected.angles_degrees[:14]).mean() < 3
    assert tracks.mouth[5:10].mean() > 2 * tracks.mouth[12:15].mean()


def test_a_screen_feed_has_no_people(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=320x180:d=6", "-preset", "ultrafast", tmp_path / "s.mp4")
    assert watched(tmp_path / "s.mp4").angles_degrees.shape == (30, 0, 2)


def test_a_real_group_is_the_same_people_when_it_is_watched_in_pieces(data, tmp_path, monkeypatch):
    whole = watched(data / "people" / "group_wide.mp4")
    monkeypatch.setenv("SHOTCALLER_CACHE", str(tmp_path))
    monkeypatch.setattr(observer, "PIECE_SECONDS", 4)
    pieces = watched(data / "people" / "group_wide.mp4")
    assert pieces.people_count == whole.people_count
    assert np.nanmedian(np.abs(pieces.box - whole.box), axis=0).max() < 0.01
    assert pieces.present.mean() > 0.8
