import pytest

from shotcaller.timeline.plan import Mix
from tests.exporting.readers import tree
from tests.exporting.shoots import camera, microphone, shoot


@pytest.fixture(scope="module")
def root(panel):
    return tree(panel.text(".xml"))


def values(node, *paths):
    return tuple(node.findtext(path) for path in paths)


def test_angles_are_stacked_with_the_unused_parts_disabled(root):
    tracks = [
        [values(item, "start", "end", "enabled") for item in track.iterfind("clipitem")]
        for track in root.iterfind("sequence/media/video/track")
    ]
    assert tracks == [
        [("0", "100", "TRUE"), ("100", "160", "FALSE"), ("160", "210", "FALSE")],
        [("0", "100", "FALSE"), ("100", "160", "TRUE"), ("160", "210", "FALSE")],
        [("0", "50", "FALSE"), ("125", "160", "FALSE"), ("160", "210", "TRUE")],
    ]


def test_each_file_is_described_once_with_its_own_facts(root):
    facts = "name", "rate/timebase", "duration", ".//width", ".//channelcount", "timecode/string"
    assert [values(file, *facts) for file in root.iter("file") if len(file)] == [
        ("wide.mov", "25", "1500", "1920", "2", "07:12:33:10"),
        ("close.mov", "50", "1500", "1280", "3", "00:00:00:00"),
        ("side1.mov", "25", "50", "1920", None, "00:00:00:00"),
        ("side2.mov", "25", "500", "1920", None, "00:00:00:00"),
        ("lapel.wav", "25", "1750", None, "1", "00:00:00:00"),
    ]


def test_a_smaller_picture_is_scaled_to_fit(root):
    scaled = root.xpath("//clipitem[.//parameterid='scale']")
    assert {values(item, "name", ".//value") for item in scaled} == {("close.mov", "150.0")}


def test_sound_tracks_take_the_channels_of_the_mix(root):
    tracks = root.iterfind("sequence/media/audio/track")
    assert [values(track, ".//name", ".//sourcetrack/trackindex") for track in tracks] == [
        *(("lapel.wav", "1"), ("wide.mov", "1"), ("wide.mov", "2"), ("close.mov", "3"))
    ]


def test_an_idle_microphone_is_ducked(root):
    item = root.find("sequence/media/audio/track/clipitem")
    keys = [values(key, "when", "value") for key in item.iter("keyframe")]
    frames = [int(when) - int(item.findtext("in")) for when, _ in keys]
    assert frames == [0, 48, 50, 150, 152, 160]
    gains = [10 ** (decibels / 20) for decibels in (-16, -16, 4, 4, -16, -16)]
    assert [float(value) for _, value in keys] == pytest.approx(gains, abs=1e-4)


def test_a_mix_louder_than_the_faders_reach_keeps_its_balance():
    mix = Mix(
        tracks=[{"source": "far", "gain_db": 20}, {"source": "near", "gain_db": 8}], gain_db=6
    )
    sounds = {name: microphone(f"{name}.wav") for name in ("far", "near")}
    root = tree(shoot([("a", 0, 9)], sound=mix, a=camera("a.mov"), **sounds).text(".xml"))
    items = root.iterfind("sequence/media/audio/track/clipitem")
    assert [item.findtext(".//value") for item in items] == ["3.98107", None]


def test_ids_are_unique_and_links_lead_to_their_clips(root):
    ids = root.xpath("//*[*]/@id")
    assert len(ids) == len(set(ids))
    assert set(root.xpath("//file/@id")) <= set(ids)
    links = list(root.iter("link"))
    assert links
    for link in links:
        name, kind, track, index = (part.text for part in link)
        assert root.xpath(f"sequence/media/{kind}/track[{track}]/clipitem[{index}]/@id") == [name]


def test_an_ntsc_rate_is_a_whole_timebase_with_the_flag():
    rate = "30000/1001"
    edit = shoot([("a", 0, 9)], rate, a=camera("a.mov", rate=rate, timecode="02:00:00;00"))
    facts = "rate/timebase", "rate/ntsc", "timecode/displayformat", "timecode/frame"
    assert values(tree(edit.text(".xml"))[0], *facts) == ("30", "TRUE", "DF", "107892")


def test_elements_nest_as_in_premieres_own_exports(root, data):
    def nestings(document):
        # Neither sample has a filter on a clip, or a comment.
        nodes = document.xpath("/*//*[not(ancestor-or-self::filter | ancestor-or-self::comments)]")
        return {(node.getparent().tag, node.tag) for node in nodes}

    known = set()
    for path in (data / "timelines").glob("premiere_*.xml"):
        known |= nestings(tree(path.read_text()))
    assert nestings(root) - known == set()
