import io

import pycmx

from shotcaller.timeline.plan import Mix
from tests.exporting.readers import otio_timeline
from tests.exporting.shoots import camera, microphone, shoot


def edits(text):
    return [edit for event in pycmx.parse_cmx3600(io.StringIO(text)).events for edit in event.edits]


def test_an_event_has_the_columns_of_resolves_own(data):
    theirs = (data / "timelines/resolve_simple.edl").read_text().splitlines()
    ours = shoot([("a", 0, 106)], a=camera("pingout_v2.mov")).text(".edl").splitlines()
    assert ours[1:5] == [line.rstrip().replace("AX      ", "PINGOUTV") for line in theirs[1:5]]


def test_1200_cuts_fill_lists_that_a_classic_reader_takes():
    shots = [("ab"[number % 2], 25 * number, 25 * number + 25) for number in range(1200)]
    sources = {"a": camera("a.mov", 1200), "b": camera("b.mov", 1200)}
    files = shoot(shots, **sources, m=microphone("m.wav", 1200)).files(".edl")
    assert list(files) == ["edit.edl", "edit.part02.edl"]
    parts = [edits(text) for text in files.values()]
    assert [len(part) for part in parts] == [999, 202]
    cuts = [edit for part in parts for edit in part if edit.channels.video]
    assert [cut.record_in for cut in cuts[1:]] == [cut.record_out for cut in cuts[:-1]]
    assert (cuts[0].record_in, cuts[-1].record_out) == ("01:00:00:00", "01:20:00:00")
    last = files["edit.part02.edl"]
    assert "\n001  " in last
    assert len(otio_timeline(last, ".edl").tracks[0]) == 202


def test_reels_are_unique_short_and_never_black():
    names = ["interview_a", "interview_b", "1/C0001", "2/C0001", "会议", "カメラ", "bl", "Émile"]
    sources = {name: camera(f"{name}.mov") for name in names}
    text = shoot([(name, n, n + 1) for n, name in enumerate(names)], **sources).text(".edl")
    assert [edit.source for edit in edits(text)] == [
        *("INTERVIE", "INTERV_2", "C0001", "C0001_2", "REEL", "REEL_2", "BL_2", "EMILE")
    ]
    assert edits(text)[4].clip_name == "会议.mov"


def test_each_source_keeps_its_counting_mode():
    rate = "60000/1001"
    text = shoot(
        [("a", 0, 3600), ("b", 3600, 3660), ("a", 3660, 3700)],
        rate,
        a=camera("a.mov", 99, rate, timecode="01:00:00;00"),
        b=camera("b.mov", 99, rate, timecode="01:00:00:00"),
    ).text(".edl")
    assert [(edit.source_in, edit.record_in) for edit in edits(text)[:2]] == [
        ("01:00:00;00", "01:00:00;00"),
        ("01:01:00:00", "01:01:00;04"),
    ]
    modes = [line for line in text.splitlines() if line.startswith("FCM")]
    assert modes == ["FCM: DROP FRAME", "FCM: NON-DROP FRAME", "FCM: DROP FRAME"]


def test_a_faster_source_is_counted_at_the_lists_rate():
    text = shoot([("a", 5, 30)], a=camera("a.mov", rate=50, timecode="10:00:00:30")).text(".edl")
    assert edits(text)[0].source_in == "10:00:00:20"
    assert "* SOURCE IN AT 50 FPS: 10:00:00:40" in text


def test_sound_fills_one_track_for_each_channel():
    mix = Mix(tracks=[{"source": "a"}, {"source": "m", "channels": [3]}, {"source": "s"}])
    text = shoot(
        [("a", 0, 50)],
        sound=mix,
        a=camera("a.mov", channels=[2]),
        m=microphone("m.wav", channels=[4]),
        s=microphone("s.wav", channels=[2]),
    ).text(".edl")
    tracks = [(edit.source, sorted(edit.channels.channels)) for edit in edits(text)[1:]]
    assert tracks == [("A", [1, 2]), ("M", [3]), ("S", [4]), ("S", [5])]
    assert "* SOURCE CHANNELS: 4" in text
