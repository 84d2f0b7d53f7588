from fractions import Fraction

import pytest
from lxml import etree

from tests.exporting.readers import otio_timeline, read, seconds, tree
from tests.exporting.shoots import camera, shoot


@pytest.fixture(scope="module")
def root(panel):
    return tree(panel.text(".fcpxml"))


def piloted(rate):
    view = {"view": [{"frame": 0, "yaw": 0, "pitch": 0, "fov": 70}], "reason": "Follows"}
    sphere = camera("sphere.mp4", rate=rate, channels=[2])
    return shoot([("a", 0, 30, view), ("a", 60, 75, view)], rate, a=sphere).text(".fcpxml")


def test_exports_are_valid_against_the_dtd(root, data):
    dtd = etree.DTD(str(data / "timelines/fcpxml-1.10.dtd"))
    odd_rate = shoot([("a", 0, 9)], a=camera("9 é.mov", rate=15)).text(".fcpxml")
    for document in (root, tree(piloted("30000/1001")), tree(odd_rate)):
        dtd.assertValid(document)


def test_the_tests_reader_understands_final_cuts_own_multicam(data):
    text = (data / "timelines/MulticamSampleWithCuts.fcpxml").read_text()
    picture, (sound,) = read(text, ".fcpxml", "24000/1001")
    assert picture[:2] == [
        ("Day2_InterviewOwners_02_A.mov", 260, 877, 0),
        ("Day2_InterviewOwners_02_B.mov", 1137, 810, 833),
    ]
    assert sound[0][:3] == ("4CH001I.wav", 0, 1137)


def test_opentimelineio_reads_a_pilots_timeline():
    (timeline,) = otio_timeline(piloted(25), ".fcpxml")
    ranges = [clip.source_range for clip in timeline.find_clips()]
    assert [(span.start_time.value, span.duration.value) for span in ranges] == [(0, 30), (30, 15)]


def test_the_cut_is_made_of_one_multicam_clip(root):
    names = root.xpath("resources/media/multicam/mc-angle/@name")
    assert names == ["wide", "close", "side", "lapel", "wide sound", "close sound 3"]
    assert [item.tag for item in root.find(".//spine")] == ["mc-clip"] * 3
    assert not root.xpath("//@modDate")


def test_an_angle_runs_unbroken_on_frame_boundaries_and_inside_its_files(root):
    assets = {asset.get("id"): asset for asset in root.iter("asset")}
    for angle in root.iter("mc-angle"):
        done = 0
        for item in angle:
            assert seconds(item, "offset") == done
            assert (seconds(item, "duration") * 25).denominator == 1
            done += seconds(item, "duration")
            if item.tag != "gap":
                asset = assets[item.get("ref")]
                into = seconds(item, "start") - seconds(asset, "start")
                assert 0 <= into <= seconds(asset, "duration") - seconds(item, "duration")


def test_an_asset_is_the_whole_file_with_its_true_channels(root):
    facts = {
        asset.get("name"): (
            seconds(asset, "duration"),
            *map(asset.get, ("audioSources", "audioChannels")),
        )
        for asset in root.iter("asset")
    }
    assert facts["lapel.wav"] == (70, "1", "1")
    assert facts["wide.mov"] == (60, "1", "2")
    assert facts["close.mov"] == (30, "3", "3")
    assert facts["side1.mov"] == (2, None, None)


def test_sound_is_placed_to_the_sample_and_ducked(root):
    clip = root.find(".//mc-angle[@name='lapel']/asset-clip")
    assert seconds(clip, "start") == Fraction("0.5125")
    keys = [
        ((seconds(key, "time") - seconds(clip, "start")) * 25, key.get("value"))
        for key in clip.iter("keyframe")
    ]
    assert keys[1:5] == [(48, "-16.00dB"), (50, "4.00dB"), (150, "4.00dB"), (152, "-16.00dB")]


def test_only_the_mixs_channel_of_a_recorder_plays(root):
    sources = root.xpath("//mc-angle[@name='close sound 3']//audio-channel-source")
    assert {node.get("srcCh"): node.get("active", "1") for node in sources} == {
        "1": "0",
        "2": "0",
        "3": "1",
    }


def test_another_rate_is_conformed_without_a_change_of_speed(root):
    conform = root.find(".//mc-angle[@name='close']/asset-clip/conform-rate")
    assert dict(conform.attrib) == {"scaleEnabled": "0", "srcFrameRate": "50"}
